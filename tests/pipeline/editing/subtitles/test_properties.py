"""Whatever is done to the cues: none overlaps, no word is lost, the export shows them, and undo restores."""

import contextlib
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice import OptionError
from stillvoice.cues.sheet import CueSheet
from stillvoice.editing.subtitles import breaks, fixing, times
from stillvoice.editing.subtitles.wording import typed_text
from stillvoice.editing.text import line_of
from stillvoice.exports import SubtitleStyle
from stillvoice.text.spacing import one_line
from tests.support.cue_desk import Desk
from tests.support.sample_transcripts import orderly_transcripts, unruly_transcripts

_KINDS = (
    "split",
    "split at",
    "join",
    "wrap",
    "start",
    "end",
    "shift",
    "release",
    "add",
    "break",
    "text view",
    "limits",
)
STEPS = st.lists(st.tuples(st.sampled_from(_KINDS), st.integers(0, 99), st.integers(-3000, 3000)), max_size=8)


def perform(desk, kind, place, amount):
    """None of these changes a letter."""
    row = place % len(desk.cues)
    rows, (start, end, _) = range(row, min(len(desk.cues), row + 1 + amount % 3)), desk.cues[row]
    text = typed_text(desk.sheet, row)
    with contextlib.suppress(OptionError):
        match kind:
            case "split":
                desk.do(breaks.split, row, text, amount % (len(text) + 1))
            case "split at":
                desk.do(breaks.split_at, row, start + abs(amount))
            case "join":
                desk.do(breaks.join, range(row, row + 2))
            case "wrap":
                desk.do(breaks.wrap, rows)
            case "start":
                desk.do(times.set_times, row, start + amount, None)
            case "end":
                desk.do(times.set_times, row, None, end + amount)
            case "shift":
                desk.do(times.shift, rows, amount)
            case "release":
                desk.do(fixing.release, rows)
            case "add":
                desk.apply(breaks.add(desk.sheet, max(0, end + amount))[0])
            case "break":
                desk.retype(row, " the", "\nthe")
            case "text view":
                index = desk.sheet.span(row).start
                desk.draft.retype(index, 1, [line_of(desk.draft.segments[index]).replace("Yes. ", "Yes.  ")])
                desk.refresh()
            case "limits":
                style = SubtitleStyle(line_width=14 + place % 30, max_lines=1 + amount % 2, gap=place / 500)
                desk.sheet = CueSheet.of(desk.transcript, style)


def letters(texts):
    return "".join("".join(map(one_line, texts)).replace("Ann:", "").split())


@pytest.mark.thorough
@settings(max_examples=100)
@given(orderly_transcripts(colons=True).filter(lambda transcript: transcript.segments), STEPS)
def test_edits_of_a_transcription(transcript, steps):
    desk, said = Desk(transcript), letters([transcript.text])
    for step in steps:
        perform(desk, *step)
        assert letters(desk.texts) == letters([desk.transcript.text]) == said
        assert all(earlier[1] <= later[0] for earlier, later in pairwise(desk.cues))
        assert {segment.speaker for segment in desk.draft.segments} <= {"Ann", None}
        assert all(0 <= start < end for start, end, _ in desk.cues)
        assert [cue for cue in desk.cues if cue[2]] == desk.exported()
    while desk.draft.undo():
        pass
    assert desk.transcript == transcript


@settings(max_examples=25)
@given(orderly_transcripts(colons=True).filter(lambda transcript: transcript.segments), st.integers(0, 99))
def test_fixing_a_cue_changes_nothing_in_its_look(transcript, place):
    desk = Desk(transcript)
    row, before = place % len(desk.cues), desk.cues
    desk.apply(fixing.replacing(desk.sheet, {row: [fixing.as_fixed(desk.sheet, row)]}))
    assert before[row] in [(cue.start, cue.end, cue.text) for cue in desk.sheet.cues if cue.fixed]


@pytest.mark.thorough
@settings(max_examples=100)
@given(unruly_transcripts(), STEPS)
def test_edits_of_any_transcript_lose_no_letter(transcript, steps):
    voices = (replace(s, speaker="Ann" if len(s.text) % 2 else None) for s in transcript.segments)
    desk = Desk(transcript := replace(transcript, segments=tuple(voices)), speaker_names=False)
    said = sorted(letters(segment.text for segment in transcript.segments))
    for step in steps if desk.cues else ():
        perform(desk, *step)
        assert sorted(letters(segment.text for segment in desk.draft.segments)) == said
        assert desk.cues == [
            (c.start, c.end, c.text) for c in CueSheet.of(desk.transcript, desk.sheet.style).cues
        ]
