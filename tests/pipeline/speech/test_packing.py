from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice.speech.detection import FRAME_SECONDS, Frame, detect
from stillvoice.speech.packing import Packer
from stillvoice.speech.window import Window, windows_after
from tests.support.clips import clip_samples

STRETCHES = st.lists(st.tuples(st.booleans(), st.integers(1, 1200)), max_size=10)


def numbered_frames(stretches):
    """Each frame's samples hold its number, so that it can be recognised in a window."""
    marks = [speech for speech, length in stretches for _ in range(length)]
    return [
        Frame(index, np.full(512, index + 1, np.float32), 0.1, speech) for index, speech in enumerate(marks)
    ]


@settings(max_examples=40)
@given(STRETCHES, st.booleans())
def test_all_speech_is_packed_once_and_keeps_its_time(stretches, keep_all):
    frames = numbered_frames(stretches)
    packed = []
    for window in Packer(5.0, keep_all=keep_all).windows(frames):
        assert 0 < window.seconds <= 30
        for place, index in enumerate((window.samples[::512] - 1).astype(int).tolist()):
            start, _ = window.in_recording(place * FRAME_SECONDS, (place + 1) * FRAME_SECONDS)
            assert abs(start - 5.0 - index * FRAME_SECONDS) < 1e-6
            packed.append(index)
    assert all(a < b for a, b in pairwise(packed))
    assert {frame.index for frame in frames if frame.speech or keep_all} <= set(packed)


def test_a_window_ends_in_a_pause():
    first, second = Packer().windows(numbered_frames([(True, 800), (False, 10), (True, 400)]))
    assert first.end == pytest.approx(805 * FRAME_SECONDS) == second.start


def test_long_pauses_are_cut_out():
    [window] = Packer().windows(numbered_frames([(True, 300), (False, 3000), (True, 300)]))
    assert window.seconds < 21
    assert window.end == pytest.approx(3600 * FRAME_SECONDS)


def test_a_part_keeps_the_recordings_clock():
    window = Window(np.zeros(160_000, np.float32), ((0.0, 10.0), (5.0, 100.0)), ((1.0, 4.0), (6.0, 9.0)))
    part = window.part(3.0, 7.0)
    assert (part.start, part.end, part.speech) == (13.0, 102.0, ((0.0, 1.0), (3.0, 4.0)))


def test_detection_does_not_depend_on_block_sizes():
    samples = clip_samples("timed")
    whole, split = ([f.speech for f in detect(blocks)] for blocks in ([samples], np.array_split(samples, 37)))
    assert whole == split
    assert 0.3 < np.mean(whole) < 0.7


@settings(max_examples=30)
@given(STRETCHES, st.integers(0, 3000))
def test_a_job_resumes_at_any_time_without_gap_or_repeat(stretches, done):
    frames = numbered_frames(stretches)
    windows = windows_after(done * FRAME_SECONDS, Packer().windows(frames))
    rest = [index for window in windows for index in (window.samples[::512] - 1).astype(int).tolist()]
    assert all(a < b for a, b in pairwise([done - 1, *rest]))
    assert {frame.index for frame in frames[done:] if frame.speech} <= set(rest)
