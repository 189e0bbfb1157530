import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from stillvoice.audio.reading import mute
from stillvoice.speakers.bleed import levels, own_sound
from tests.support.clips import clip_samples
from tests.support.conversations import conversation


@pytest.fixture(scope="module")
def voices():
    return conversation("ABABAB")[0]


def own(*feeds):
    return own_sound({number: levels([feed.astype(np.float32)]) for number, feed in enumerate(feeds, 1)})


@pytest.mark.parametrize(
    ("share", "delay", "imbalance"), [(0.4, 0, 1), (0.1, 80, 0.2), (0.02, 80, 1), (0.2, 4000, 1)]
)
def test_bleed_is_muted_and_the_own_voice_is_kept(voices, share, delay, imbalance):
    feeds = (voices + share * np.roll(voices[::-1], delay, axis=1)) * [[1], [imbalance]]
    found = own(*feeds)
    for number, (voice, other) in enumerate((voices, voices[::-1]), 1):
        assert np.square(mute(voice, 0, found[number])).sum() > 0.99 * np.square(voice).sum()
        assert np.square(mute(other, 0, found[number])).sum() < 0.05 * np.square(other).sum()


@pytest.mark.parametrize("softer", [1, 0.02])
def test_two_who_talk_throughout_on_clean_lines_lose_nothing(softer):
    assert own(clip_samples("nonstop")[:200_000], softer * clip_samples("talk")[:200_000]) == {
        1: None,
        2: None,
    }


def test_silence_and_copies_are_skipped(voices):
    both = voices.sum(0)
    assert own(0 * both, both, both) == {2: None}
    assert own(-0.3 * both, np.roll(both, 40)) == {2: None}


def test_a_mix_of_the_others_is_skipped(voices):
    assert own(voices.sum(0), *voices) == {2: None, 3: None}


@settings(max_examples=30)
@given(
    st.lists(arrays(np.float32, st.integers(0, 80), elements=st.integers(-100, 0)), min_size=1, max_size=3)
)
def test_any_levels_leave_a_feed_if_one_has_sound(feeds):
    found = own_sound(dict(enumerate(feeds)))
    assert bool(found) == any(feed.max(initial=-100) > -80 for feed in feeds)
