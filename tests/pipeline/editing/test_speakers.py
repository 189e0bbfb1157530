from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice import Transcript
from stillvoice.doubts import places_to_check
from stillvoice.editing import operations, speakers
from stillvoice.editing.checklist import Checklist
from stillvoice.editing.draft import Draft
from stillvoice.editing.text import word_spans
from tests.support.transcripts_to_edit import spoken, timings


def found(text, start, speaker, sureness=0.95, **fields):
    return spoken(text, start, speaker=speaker, speaker_probability=sureness, **fields)


def said(draft):
    return [(segment.speaker, segment.text.strip()) for segment in draft.segments]


@pytest.fixture
def draft():
    return Draft(
        [
            found("good morning to you", 0, "A"),
            found("how are you", 2, "A"),
            found("fine thanks", 10, "B", 0.4),
            found("glad to hear it", 20, "A", flags=("overlap",)),
        ]
    )


def test_turns_and_shares(draft):
    assert [tuple(turn) for turn in speakers.turns(draft.segments)] == [
        ("A", range(2), 0, 3.4),
        ("B", range(2, 3), 10, 10.9),
        ("A", range(3, 4), 20, 21.9),
    ]
    assert speakers.shares(draft.segments) == pytest.approx({"A": 5.2 / 6.1, "B": 0.9 / 6.1})
    assert (speakers.turns([]), speakers.shares([]), speakers.turn_at([], 1)) == ([], {}, None)


def test_the_turn_that_is_playing_outlasts_a_reply_within_it():
    segments = [found("a b c d e f g h i j", 1, "A"), found("yes", 2, "B"), found("well", 9, "C")]
    assert [speakers.turn_at(segments, time).speaker for time in (0, 1.5, 2.2, 4, 9, 99)] == list("AABACC")


def test_a_sample_is_sure_and_alone_and_ends_with_a_word(draft):
    draft.segments.append(found("word " * 40, 30, "A", flags=("overlap",)))
    assert speakers.sample(draft.segments, "A") == (0, 1.9)
    draft.segments.append(found("word " * 40, 60, "A"))
    assert speakers.sample(draft.segments, "A") == (60, 66.4)
    assert speakers.sample(draft.segments, "B") == (10, 10.9)
    assert speakers.sample(draft.segments, "nobody") is None


def test_renaming_and_merging_are_one_step_each_and_keep_doubts(draft):
    before = list(draft.segments)
    draft.apply(speakers.rename_speaker(draft.segments, "A", " The\nchair "))
    assert speakers.speakers(draft.segments) == ["The chair", "B"]
    draft.apply(speakers.rename_speaker(draft.segments, "B", "The chair"))
    assert len(speakers.turns(draft.segments)) == 1
    assert draft.segments[2].speaker_probability == 0.4
    draft.undo()
    draft.undo()
    assert draft.segments == before


@pytest.mark.parametrize("timed", [True, False])
def test_a_selection_is_cut_out_for_its_speaker(draft, timed):
    draft = Draft([segment if timed else replace(segment, words=()) for segment in draft.segments])
    draft.apply(speakers.give_text(draft.segments, (0, 14), (1, 3), "B"))
    assert said(draft)[:4] == [("A", "good morning"), ("B", "to you"), ("B", "how"), ("A", "are you")]
    assert [segment.speaker_is_given for segment in draft.segments[:4]] == [False, True, True, False]


PLACES = st.tuples(st.integers(0, 2), st.integers(0, 11))


@given(PLACES, PLACES, st.sampled_from(["A", "C", None]))
def test_giving_text_away_keeps_every_word_and_can_be_undone(one, other, name):
    segments = [found("a b c d e f", 0, "A"), found("我|在|北京", 9, "B"), spoken("g h i", 20)]
    draft, (first, last) = Draft(segments), sorted([one, other])
    draft.apply(speakers.give_text(segments, first, last, name))
    assert timings(*draft.segments) == timings(*segments)
    speaker_of = {word: segment.speaker for segment in draft.segments for word in segment.words}
    for index, segment in enumerate(segments):
        for span in word_spans(segment):
            touched = first < (index, span.last) and (index, span.first) < last
            assert speaker_of[span.word] == (name if touched else segment.speaker)
    draft.undo()
    assert draft.segments == segments


def test_a_speaker_has_the_number_in_its_name_or_keeps_its_earlier_one():
    assert list(speakers.numbered(["Speaker 2", "Ann", "Bo", "Cy"], {"Bo": 1, "Cy": 2}).items()) == [
        ("Bo", 1),
        ("Speaker 2", 2),
        ("Ann", 3),
        ("Cy", 4),
    ]


def test_found_speakers_are_taken_in_one_step_that_spares_corrections_made_meanwhile():
    draft = Draft([spoken("hello there hi back"), spoken("bye now", 10), spoken("mine", 20)])
    result = [
        found("hello there", 0, "Speaker 1"),
        found("hi back", 1, "Speaker 2", 0.5, flags=("overlap",)),
        found("bye now", 10, "Speaker 1"),
        found("mine", 20, "Speaker 2"),
    ]
    draft.retype(0, 1, ["hello there hi Beck"])
    draft.apply(speakers.set_speaker(draft.segments, [2], "Ann"))
    before = list(draft.segments)
    draft.apply(speakers.take_speakers(draft.segments, result))
    assert said(draft) == [
        ("Speaker 1", "hello there"),
        ("Speaker 2", "hi Beck"),
        ("Speaker 1", "bye now"),
        ("Ann", "mine"),
    ]
    assert (draft.segments[1].speaker_probability, draft.segments[1].flags) == (0.5, ("overlap",))
    assert speakers.take_speakers(draft.segments, result) == []
    assert speakers.take_speakers(draft.segments, result, afresh=True)[0].new[-1].speaker == "Speaker 2"
    draft.undo()
    assert draft.segments == before


def test_a_doubt_about_a_speaker_is_open_until_somebody_settles_it(draft):
    checklist = Checklist(places_to_check(Transcript(tuple(draft.segments))))

    def reasons():
        return [spot.place.reason for spot in checklist.spots(draft.segments)]

    assert reasons() == ["Unsure who speaks", "People talk at once"]
    draft.apply(operations.confirm(draft.segments, 3, 0, 4))
    draft.apply(speakers.set_speaker(draft.segments, [2], "B"))
    assert reasons() == ["People talk at once"]
    draft.apply(operations.confirm(draft.segments, *next(checklist.spots(draft.segments))[:3]))
    assert reasons() == places_to_check(Transcript(tuple(draft.segments))) == []
    draft.undo()
    assert reasons() == ["People talk at once"]
