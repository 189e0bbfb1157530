from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice.doubts import speaker_doubt
from stillvoice.speakers.diarization import Diarization
from stillvoice.speakers.labels import label, timed_words
from stillvoice.transcript import FixedCue
from tests.support.transcripts_to_edit import spoken, timings

#: Each takes 4 s.
SENTENCES = "One two three four five six seven eight.", "Nine ten one two three four five six."


@pytest.fixture(scope="module")
def labelled(analysed):
    def run(segments, turns):
        words = np.array([(word.start, word.end) for segment in segments for word in timed_words(segment)])
        return label(segments, 0.0, Diarization(analysed(turns), words), lambda: None)

    return run


def said(segments):
    return [(segment.speaker, len(segment.text.split())) for segment in segments]


@pytest.mark.parametrize("change", [3.6, 4.0, 4.4])
def test_a_change_near_the_end_of_a_sentence_is_put_there(labelled, change):
    segments = labelled([spoken(" ".join(SENTENCES))], [(0, change, 7), (change, 8, 3)])
    assert said(segments) == [("Speaker 1", 8), ("Speaker 2", 8)]
    assert not any(map(speaker_doubt, segments))


def test_a_clear_change_cuts_a_sentence(labelled):
    segments = labelled([spoken("word " * 16)], [(0, 3, 0), (3, 8, 1)])
    assert said(segments) == [("Speaker 1", 6), ("Speaker 2", 10)]


def test_words_said_over_another_stay_with_their_sentence_and_are_a_place_to_check(labelled):
    segments = [spoken(SENTENCES[0], start) for start in (0, 4, 8)]
    found = labelled(segments, [(0, 4, 0), (4, 12, 1), (9, 11, 0)])
    assert said(found) == [("Speaker 1", 8), ("Speaker 2", 8), ("Speaker 2", 8)]
    assert [segment.flags for segment in found] == [(), (), ("overlap",)]


def test_words_where_no_voice_is_heard_are_doubted(labelled):
    found = labelled([spoken(SENTENCES[0], start) for start in (0, 4, 30)], [(0, 4, 0), (4, 8, 1)])
    assert [bool(speaker_doubt(segment)) for segment in found] == [False, False, True]


@pytest.mark.parametrize("whole", [{"words": ()}, {"cue": FixedCue("One")}])
def test_a_cue_or_a_segment_without_word_times_goes_whole_to_who_speaks_most(labelled, whole):
    segments = [replace(spoken(SENTENCES[0], start), **whole) for start in (0, 4)]
    assert said(labelled(segments, [(0, 5, 0), (5, 8, 1)])) == [("Speaker 1", 8), ("Speaker 2", 8)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        # Renamed, when two voices had been taken for one.
        (["Ann?", "Ann?", "Ann?", "Ann?"], ["Ann", "Speaker 1", "Ann", "Ann"]),
        # One line named by hand names its voice.
        ([None, None, None, "Ann"], ["Ann", "Speaker 1", "Ann", "Ann"]),
        # A line that was given to somebody else stays theirs, and takes no more.
        (
            ["Speaker 2?", "Speaker 5?", "Speaker 2?", "Waiter"],
            ["Speaker 1", "Speaker 2", "Speaker 1", "Waiter"],
        ),
        ([None, "Speaker 1", None, None], ["Speaker 2", "Speaker 1", "Speaker 2", "Speaker 2"]),
    ],
)
def test_names_that_people_chose_carry_over(labelled, before, after):
    """A name that ends in ? was found, and any other was given."""
    segments = [
        spoken(
            SENTENCES[0],
            4 * n,
            speaker=name and name.rstrip("?"),
            speaker_probability=1 - 0.1 * ("?" in f"{name}"),
        )
        for n, name in enumerate(before)
    ]
    assert [s.speaker for s in labelled(segments, [(0, 4, 0), (4, 8, 1), (8, 16, 0)])] == after


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.floats(-1, 200), st.integers(1, 9)), min_size=1, max_size=5),
    st.lists(st.tuples(st.integers(0, 40), st.integers(1, 9), st.integers(0, 3)), min_size=1, max_size=5),
)
def test_every_word_stays_as_it_was_and_gets_a_speaker(labelled, texts, turns):
    segments = [spoken("word " * count, start) for start, count in texts]
    found = labelled(segments, [(start, start + length, who) for start, length, who in turns])
    assert timings(*found) == timings(*segments)
    names = list(dict.fromkeys(segment.speaker for segment in found))
    assert names == [f"Speaker {number + 1}" for number in range(len(names))]
    assert all(0 <= segment.speaker_probability < 1 for segment in found)
