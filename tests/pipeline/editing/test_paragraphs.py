from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from stillvoice import Transcript
from stillvoice.editing import speakers
from stillvoice.editing.draft import Draft, Splice
from stillvoice.editing.paragraphs import LONG_CHARACTERS, TOO_LONG_CHARACTERS, Paragraphs
from stillvoice.editing.text import line_of
from stillvoice.exports import render
from stillvoice.transcript.serialization import transcript_from_dict, transcript_to_dict
from tests.support.transcripts_to_edit import spoken


class Page:
    """A text that is kept in step with a draft, as the window's is."""

    def __init__(self, *said):
        segments = [spoken(text, 5 * n, speaker=speaker) for n, (speaker, text) in enumerate(said)]
        self.draft, self.paragraphs, self.text = Draft(segments), Paragraphs(), ""
        self.follow([Splice(0, [], segments)])

    def follow(self, change):
        number, was, now = self.paragraphs.follow(self.draft.segments, change)
        start = sum(len(line) + 1 for line in self.text.split("\n")[:number])
        assert self.text[start : start + len(was)] == was
        self.text = self.text[:start] + now + self.text[start + len(was) :]

    def type(self, first, last, typed):
        count, self.text = len(self.paragraphs), self.text[:first] + typed + self.text[last:]
        if typing := self.paragraphs.take_typing(0, count, self.text, first, first + len(typed)):
            self.draft.retype(*typing)
            self.draft.apply(self.paragraphs.settle(typing, self.draft.segments))

    def said(self):
        return [(segment.speaker, line_of(segment)) for segment in self.draft.segments]


TALK = ("A", "One two."), ("A", "Three."), ("B", "東京|です"), ("B", "はい|。"), (None, "x"), (None, "y")


def test_a_turn_is_a_paragraph():
    assert Page(*TALK).text == "One two. Three.\n東京ですはい。\nx y"


def test_a_monologue_has_the_paragraphs_of_its_export_and_keeps_a_typed_break():
    segments = [spoken(f"This is sentence {n}.", 2.2 * n + 3 * (n // 50)) for n in range(100)]
    text = Paragraphs().follow(segments, [Splice(0, [], segments)]).now
    assert text.split("\n") == render(Transcript(tuple(segments)), "txt").decode("utf-8-sig").strip().split(
        "\n\n"
    )
    assert 2 < text.count("\n") < 8
    page = Page((None, "x"), (None, "y"))
    page.type(1, 2, "\n")
    assert Paragraphs().follow(page.draft.segments, [Splice(0, [], page.draft.segments)]).now == "x\ny"


def test_unnamed_channels_are_different_people_as_in_the_export():
    said = ("Are you", 1), ("there?", 1), ("Yes", 2), ("good", 1)
    segments = [replace(spoken(text, n), feed=feed) for n, (text, feed) in enumerate(said)]
    text = Paragraphs().follow(segments, [Splice(0, [], segments)]).now
    exported = render(Transcript(tuple(segments)), "txt").decode("utf-8-sig").strip()
    assert text.split("\n") == exported.split("\n\n") == ["Are you there?", "Yes", "good"]


def test_a_long_turn_is_divided_between_sentences_if_it_has_any():
    for text, limit in (("Some words end.", LONG_CHARACTERS), ("and so on", TOO_LONG_CHARACTERS)):
        *whole, _ = Page(*[("A", text)] * 500).text.split("\n")
        assert whole and all(limit < len(paragraph) <= limit + len(text) + 1 for paragraph in whole)


def test_a_long_pause_ends_a_paragraph():
    segments = [spoken("a", start, speaker="A") for start in (0, 20, 60)]
    assert Paragraphs().follow(segments, [Splice(0, [], segments)]).now == "a a\na"


def test_typing_beside_the_space_between_two_segments_changes_only_one():
    page = Page(*TALK)
    page.type(9, 9, "So ")
    page.type(8, 8, " So")
    assert page.said()[:2] == [("A", "One two. So"), ("A", "So Three.")]


def test_a_typed_break_cuts_no_segment_needlessly_and_reaches_json_and_exports():
    page = Page(*TALK)
    page.type(20, 20, "\n")
    page.type(8, 9, "\n")
    assert page.said() == Page(*TALK).said()
    stored = transcript_from_dict(transcript_to_dict(Transcript(tuple(page.draft.segments))))
    assert Paragraphs().follow(stored.segments, [Splice(0, [], stored.segments)]).now == page.text
    close = Page(("A", "a b c d e f g h i j"), ("A", "k"))
    close.type(19, 20, "\n")
    assert b"j k" not in render(Transcript(tuple(close.draft.segments)), "txt")


def test_joining_two_turns_gives_the_whole_of_the_second_to_the_first_speaker():
    page = Page(*TALK)
    page.type(15, 16, " ")
    assert page.said()[1:3] == [("A", "Three. 東京です"), ("A", "はい。")]


STEPS = st.tuples(st.integers(0, 40), st.integers(0, 6), st.sampled_from(["", "a", " ", "\n", "b\nc ", 1, 2]))


@given(st.lists(STEPS, max_size=12))
def test_every_segment_is_where_the_text_has_it_whatever_is_typed_or_given_away(steps):
    page = Page(*TALK)
    original = list(page.draft.segments)
    for first, length, what in steps:
        if isinstance(what, str):
            first = min(first, len(page.text))
            page.type(first, min(first + length, len(page.text)), what)
        else:
            index = first % len(page.draft.segments)
            page.draft.apply(
                change := speakers.give_text(page.draft.segments, (index, 0), (index, length), "AB"[what - 1])
            )
            page.follow(change)
        texts = page.text.split("\n")
        for index, segment in enumerate(page.draft.segments):
            number, start = page.paragraphs.number_of(index), page.paragraphs.offset_of(index, 0)
            assert texts[number].startswith(line := line_of(segment), start)
            assert not line or page.paragraphs.place_of(number, start) == (index, 0)
            assert segment.speaker == page.draft.segments[page.paragraphs.indices(number).start].speaker
    while change := page.draft.undo():
        page.follow(change)
    assert page.draft.segments == original
