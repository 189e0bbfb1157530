from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice.audio import SAMPLE_RATE
from stillvoice.recognizers.parakeet.pace import HOP, HURRIED, NATURAL
from tests.support.windows_of_speech import window_of


@settings(max_examples=40)
@given(st.integers(0, 5 * SAMPLE_RATE), st.lists(st.floats(0, 1), max_size=8))
def test_frames_are_in_order_and_only_pauses_are_passed_quickly(length, shares):
    edges = np.sort(shares) * length / SAMPLE_RATE
    window = replace(
        window_of(np.zeros(length, "f")), speech=tuple(zip(edges[::2], edges[1::2], strict=False))
    )
    assert NATURAL.places(window).tolist() == list(range(0, length - HOP + 1, HOP))

    places = HURRIED.places(window)
    steps, times = np.diff(places), places[:-1] / SAMPLE_RATE
    assert (places < length).all() and (steps > HOP).all()
    for start, end in window.speech or [(0, window.seconds)]:
        assert (steps[(start <= times) & (times <= end)] <= HURRIED.speech * HOP + 1).all()


def test_a_pause_takes_far_fewer_frames_than_speech():
    window = replace(window_of(np.zeros(3 * SAMPLE_RATE, "f")), speech=((0, 1), (2, 3)))
    before, pause, after = np.bincount(HURRIED.places(window) // SAMPLE_RATE)
    assert 0 < pause < min(before, after) / 2
