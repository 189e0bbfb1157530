"""With no option, the command writes what is said on every channel and track."""

import numpy as np
import pytest

from stillvoice.audio import SAMPLE_RATE
from tests.support.command_line import run
from tests.support.conversations import conversation
from tests.support.media import write_media

pytestmark = pytest.mark.thorough


def assert_each_is_heard_once(*arguments):
    result = run("transcribe", *arguments, "--model", "tiny", "-f", "srt")
    assert result.status == 0 and "Speaker" not in result.out
    assert [result.out.count(word) for word in ("elephant", "umbrella", "garage")] == [1, 1, 1]
    return result


def test_a_call_in_two_files_whose_sides_talk_at_once(tmp_path):
    halves = np.array_split(conversation("ABAB", pause=-1.5)[0], 2, axis=1)
    files = [write_media(tmp_path / f"{number}.flac", half) for number, half in enumerate(halves)]
    assert "Channels 1 and 2 differ" in assert_each_is_heard_once(*files, "--join").err


def test_a_remark_on_the_first_track_does_not_hide_the_talk_on_the_second(tmp_path):
    (talk, remark), _ = conversation("AAAAB")
    assert_each_is_heard_once(write_media(tmp_path / "talk.mkv", np.roll(remark, 6 * SAMPLE_RATE), talk))


@pytest.mark.slow
def test_one_sentence_in_seven_minutes_on_a_second_track(tmp_path):
    (question, talk), _ = conversation("BAA")
    tracks = np.zeros((2, 420 * SAMPLE_RATE), np.float32)
    tracks[0, : len(talk)] = talk
    tracks[1, 250 * SAMPLE_RATE :][: len(question)] = question
    assert "00:04:10," in assert_each_is_heard_once(write_media(tmp_path / "lecture.mkv", *tracks)).out
