from dataclasses import replace
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from stillvoice.editing.draft import Draft
from stillvoice.editing.rewrite import rewrite
from stillvoice.editing.text import from_utf16, line_of, to_utf16
from stillvoice.transcript import Segment
from tests.support.transcripts_to_edit import spoken, timings

PIECES = [" the", " cat", " sat.", " well", "-known", " 😀", "東京", "都", "。", " שלום", " a b", " "]
sentences = st.lists(st.sampled_from(PIECES), min_size=2, max_size=6).map("|".join)
transcripts = st.lists(sentences, min_size=1, max_size=4).map(
    lambda texts: [spoken(text, 10.0 * n) for n, text in enumerate(texts)]
)
edits = st.tuples(st.integers(0, 99), st.integers(0, 30), st.text("ab the\n 京😀.", max_size=6))


def edit(draft, at, removed, typed):
    """Change the whole text as an editor would, telling the draft of the touched lines only."""
    text = "\n".join(map(line_of, draft.segments))
    at %= len(text) + 1
    wanted = (text[:at] + typed + text[at + removed :]).split("\n")
    first = text.count("\n", 0, at)
    count = text.count("\n", at, at + removed) + 1
    draft.retype(first, count, wanted[first : first + typed.count("\n") + 1])
    return wanted


@given(transcripts, st.lists(edits, max_size=8))
def test_any_edits_leave_a_sound_transcript_and_can_be_undone(segments, steps):
    draft = Draft(segments)
    for step in steps:
        assert edit(draft, *step) == [line_of(segment) for segment in draft.segments]
        for segment in draft.segments:
            assert 0 <= segment.start <= segment.end
            if segment.words:
                assert "".join(word.word for word in segment.words) == segment.text
                assert all(segment.start <= w.start <= w.end <= segment.end for w in segment.words)
        assert all(a.start <= b.start for a, b in pairwise(draft.segments))
        assert all(a[2] <= b[1] for a, b in pairwise(timings(*draft.segments)))
    edited = list(draft.segments)
    while draft.undo():
        pass
    assert draft.segments == segments
    while draft.redo():
        pass
    assert draft.segments == edited


@given(st.lists(st.sampled_from(["a", "bb", "the", "😀"]), min_size=2, max_size=9), st.data())
def test_splitting_then_merging_restores_the_segment(words, data):
    segment = spoken(" ".join(words), 3.0, speaker="Host", flags=("repetition",))
    cut = data.draw(st.integers(1, len(words) - 1))
    halves = rewrite([segment], [" ".join(words[:cut]), " ".join(words[cut:])])
    assert halves[0].words + halves[1].words == segment.words
    assert (halves[0].end, halves[1].start) == (segment.words[cut - 1].end, segment.words[cut].start)
    assert rewrite(halves, [" ".join(words)]) == [segment]


@given(st.integers(0, 4), st.text("xyz", min_size=1, max_size=5))
def test_a_corrected_word_keeps_its_time_and_becomes_certain(place, typed):
    segment = spoken("one two three four five")
    words = line_of(segment).split()
    words[place] = typed
    (new,) = rewrite([segment], [" ".join(words)])
    expected = list(segment.words)
    expected[place] = replace(expected[place], word=" " + typed, probability=1.0)
    assert new.words == tuple(expected)


@given(st.text(max_size=12), st.integers(0, 12))
def test_utf16_offsets_round_trip(text, offset):
    offset = min(offset, len(text))
    assert from_utf16(text, to_utf16(text, offset)) == offset


def test_two_words_joined_into_one_span_both():
    (new,) = rewrite([spoken("ask shiv on today")], ["ask Siobhan today"])
    assert timings(new) == [("ask", 0, 0.4), ("Siobhan", 0.5, 1.4), ("today", 1.5, 1.9)]


def test_an_inserted_word_takes_the_pause_and_moves_nothing():
    (new,) = rewrite([spoken("we left")], ["we never left"])
    assert timings(new) == [("we", 0, 0.4), ("never", 0.4, 0.5), ("left", 0.5, 0.9)]


def test_a_word_erased_letter_by_letter_hands_its_time_to_the_new_one():
    draft = Draft([spoken("ask Ann now")])
    for line in ["ask An now", "ask A now", "ask  now", "ask J now", "ask Jo now"]:
        draft.retype(0, 1, [line])
    assert timings(*draft.segments)[1] == ("Jo", 0.5, 0.9)
    draft.undo()
    assert draft.segments == [spoken("ask Ann now")]


def test_correcting_japanese_leaves_the_other_words_alone():
    segment = spoken("今日|は|東京|に|行きます。")
    (new,) = rewrite([segment], ["今日は京都に行きます。"])
    assert new.text == "今日は京都に行きます。"
    assert new.words[:2] + new.words[-2:] == segment.words[:2] + segment.words[-2:]
    assert (new.words[2].start, new.words[-3].end) == (1.0, 1.4)


def test_deleting_a_whole_segment_leaves_the_next_untouched():
    first, second = spoken("one two", speaker="A"), spoken("three four", 10, speaker="B")
    assert rewrite([first, second], ["three four"]) == [second]


def test_a_new_line_takes_the_pause_after_its_segment():
    draft = Draft([spoken("one two"), spoken("five", 3)])
    draft.retype(0, 1, ["one two", ""])
    draft.retype(1, 1, ["three four"])
    added = draft.segments[1]
    assert (added.start, added.end, added.text, len(added.words)) == (0.9, 3, " three four", 2)


def test_a_segment_without_word_times_splits_by_length_and_invents_none():
    assert rewrite([Segment(0, 4, " aaa b")], ["aaa", "b"]) == [Segment(0, 3, " aaa"), Segment(3, 4, " b")]
