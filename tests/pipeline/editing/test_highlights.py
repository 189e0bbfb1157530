import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice import Highlight, OptionError, Segment, Transcript
from stillvoice.editing import speakers
from stillvoice.editing.draft import Draft, Splice
from stillvoice.editing.finding import Matches, RunningText
from stillvoice.editing.highlights import locate, of_selection, text_of
from stillvoice.editing.operations import replace_time_range
from stillvoice.editing.patterns import search_pattern
from stillvoice.editing.text import line_of
from stillvoice.exports import render
from stillvoice.exports.quoting import quote
from stillvoice.library.records import decode_details, encode_details
from stillvoice.retiming.moving import stretched
from stillvoice.transcript.cutting import cut
from stillvoice.transcript.serialization import transcript_from_dict
from tests.support.transcripts_to_edit import spoken


def lines(draft):
    return [line_of(segment) for segment in draft.segments]


def drafted(*texts, timed=True, note=""):
    """Brackets, which may span lines, mark the highlight."""
    segments = [spoken(text.replace("[", "").replace("]", ""), 10.0 * n) for n, text in enumerate(texts)]
    draft = Draft(segments if timed else [replace(segment, words=()) for segment in segments])
    texts = [text.replace("|", "") for text in texts]
    first = next((n, text.index("[")) for n, text in enumerate(texts) if "[" in text)
    last = next((n, text.replace("[", "").index("]")) for n, text in enumerate(texts) if "]" in text)
    draft.set_highlights([replace(of_selection(draft.segments, first, last), note=note)])
    return draft


def shown(draft):
    text = lines(draft)
    for highlight in draft.highlights:
        if words := locate(draft.segments, highlight):
            assert text_of(words) == highlight.text
            for (number, offset), mark in ((words[-1][0:3:2], "]"), (words[0][:2], "[")):
                text[number] = text[number][:offset] + mark + text[number][offset:]
    return "\n".join(text)


@pytest.mark.parametrize("timed", [True, False])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("we [left home] then", "well we [left home] then"),
        ("we [left home] then", "we had [left home] by then"),
        ("we [left home] then", "we [left our old home] then"),
        ("we [left home] then", "we [fled home] then"),
        ("we [left home] then", "we [left the farm] then"),
        ("we [left home] then", "we [home] then"),
        ("we [left home] then", "we [left\nhome] then"),
        ("we [left home] then", "we then"),
        ("we [left\nhome] then", "we [left home] then"),
        ("no no [no] no yes", "oh no no [no] no yes"),
        ("a note [book] here", "a [notebook] here"),
        ("a cup [cat]", "a [cat]"),
        ("yes it is\n[yes] sir", "[yes] sir"),
        ("[yes] it is\nyes sir", "yes sir"),
        ("今日|は|[いい]|天気", "今日はとても[いい]天気"),
    ],
)
def test_a_highlight_keeps_its_words_and_undo_restores_it(before, after, timed):
    draft = drafted(*before.split("\n"), timed=timed)
    marked = draft.highlights
    draft.retype(0, len(draft.segments), after.replace("[", "").replace("]", "").split("\n"))
    assert shown(draft) == after
    draft.undo()
    assert draft.highlights == marked and shown(draft) == before.replace("|", "")
    draft.redo()
    assert shown(draft) == after


def test_a_selection_takes_whole_words():
    assert shown(drafted("we le[ft ho]me then")) == "we [left home] then"
    assert of_selection([spoken("we left")], (0, 2), (0, 3)) is None


def test_a_word_erased_and_typed_anew_stays_highlighted():
    draft = drafted("a [big] cat")
    for word in ("bi", "b", "", "h", "hu", "hug", "huge"):
        draft.retype(0, 1, [f"a {word} cat"])
    assert shown(draft) == "a [huge] cat"
    draft.undo()
    assert shown(draft) == "a [big] cat"


def test_a_word_typed_before_a_highlight_stays_outside():
    draft = drafted("a [big] cat")
    for word in ("v", "very", "very "):
        draft.retype(0, 1, [f"a {word}big cat"])
    assert shown(draft) == "a very [big] cat"


def test_deleted_words_leave_their_note_but_no_copy_of_themselves():
    draft = drafted("ask [Anna Novák] then", timed=False, note="Who?")
    draft.retype(0, 1, ["ask then"])
    assert [(h.text, h.note) for h in draft.highlights] == [("", "Who?")] and shown(draft) == "ask then"


def test_somebody_talking_at_once_is_not_highlighted():
    draft = Draft([spoken("so we left home", speaker="Ann"), spoken("we left yes", 0.52, speaker="Ben")])
    draft.set_highlights([of_selection(draft.segments, (1, 0), (1, 11))])
    draft.retype(0, 1, ["so we left yes"])
    draft.retype(1, 1, ["we left yeah"])
    assert shown(draft) == "so we left yes\n[we left yeah]"


def test_the_sides_of_a_call_without_speakers_are_quoted_apart():
    segments = spoken("Did you?", feed=1), spoken("No.", 5, feed=2)
    highlight = of_selection(segments, (0, 0), (1, 3))
    assert quote(Transcript(segments), highlight) == "“Did you?”\n“No.”\n(0:00)"


def test_it_follows_new_times_and_a_new_transcription():
    draft = drafted("we [left home", "that] year")
    draft.apply(
        [Splice(n, [s], [stretched(s, s.start + 50, s.end + 50)]) for n, s in enumerate(draft.segments)]
    )
    assert draft.highlights == (Highlight(50.5, 60.4, "left home that"),)
    draft.apply(replace_time_range(draft.segments, 49, 55, [spoken("so we fled Rome", 49.55)]))
    assert shown(draft) == "so we [fled Rome\nthat] year"


def test_times_alone_find_the_words_of_a_file_made_by_hand():
    assert text_of(locate([spoken("we left home then")], Highlight(0.45, 1.5))) == "left home"


def test_too_long_a_highlight_is_refused():
    with pytest.raises(OptionError, match="select less"):
        of_selection([Segment(0, 9, " word" * 5000)], (0, 0), (0, 24_000))


def edit(draft, data, name):
    """Anything that leaves the capitalised words as they are."""
    text, segments = lines(draft), draft.segments
    index = data.draw(st.integers(0, len(text) - 1))
    words = text[index].split()
    place = data.draw(st.integers(0, len(words)))
    head, tail = words[:place], words[place:]
    match data.draw(
        st.sampled_from(["type", "delete", "split", "merge", "replace", "give", "find", "undo", "redo"])
    ):
        case "type":
            draft.retype(index, 1, [" ".join([*head, name, *tail])])
        case "delete" if tail and tail[0].islower():
            draft.retype(index, 1, [" ".join(head + tail[1:])])
        case "split":
            draft.retype(index, 1, [" ".join(head), " ".join(tail)])
        case "merge" if index:
            draft.retype(index - 1, 2, [" ".join(text[index - 1].split() + words)])
        case "replace":
            matches = Matches(RunningText(segments), search_pattern("w", match_case=True))
            draft.apply(matches.replace(range(len(matches)), lambda match: (match.end(), "ww")))
        case "give":
            draft.apply(speakers.give_text(segments, (index, len(" ".join(head))), (index, 999), name))
        case "find":
            parts = [part for s in segments for part in cut(s, range(1, len(s.words), 2))]
            found = [replace(s, speaker=f"S{n % 2}", speaker_probability=0.9) for n, s in enumerate(parts)]
            draft.apply(speakers.take_speakers(segments, found))
        case "undo" if len(draft.history.done) > 1:
            draft.undo()
        case "redo":
            draft.redo()


@settings(max_examples=100)
@given(st.data(), st.booleans())
@pytest.mark.thorough
def test_highlights_outlast_any_edits_a_restart_and_undo(data, timed):
    draft = drafted("w1 w2 [FIRST w3", "w4 w5", "w6 LAST] w7 w8", "w9", timed=timed, note="Why?")
    start = list(draft.segments), draft.highlights
    for number in range(data.draw(st.integers(1, 12))):
        edit(draft, data, f"n{number}")
        (highlight,) = draft.highlights
        everything = " ".join(" ".join(lines(draft)).split())
        assert highlight.text == everything[everything.index("FIRST") : everything.index("LAST") + 4]
        assert highlight.note == "Why?"
    kept = Transcript(tuple(draft.segments), highlights=draft.highlights)
    read = transcript_from_dict(json.loads(render(kept, "json")))
    assert decode_details(encode_details(kept), None, 0).highlights == read.highlights
    assert shown(Draft(read.segments, highlights=read.highlights)) == shown(draft)
    while len(draft.history.done) > 1:
        draft.undo()
    assert (draft.segments, draft.highlights) == start
    draft.undo()
    assert draft.highlights == ()
