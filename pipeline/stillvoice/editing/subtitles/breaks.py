"""Where cues and their lines break: splitting, joining, wrapping, adding and deleting."""

import re
from dataclasses import replace
from itertools import accumulate

from stillvoice.cues.cutting import wrapped
from stillvoice.cues.markup import Mark, Marked, read_markup
from stillvoice.cues.pieces import count_letters
from stillvoice.cues.sheet import CueSheet
from stillvoice.cues.tags import converted
from stillvoice.editing.draft import Change, Splice
from stillvoice.editing.subtitles.fixing import as_fixed, parts_of, replacing
from stillvoice.editing.subtitles.parts import concatenated, letter_ends, part
from stillvoice.editing.subtitles.times import BRIEFEST, timed
from stillvoice.editing.subtitles.wording import format_of, label_letters, naming, own_text, showing
from stillvoice.editing.text import word_ranges
from stillvoice.errors import OptionError
from stillvoice.text.spacing import one_line
from stillvoice.text.timecodes import milliseconds
from stillvoice.transcript import FixedCue, Segment
from stillvoice_models.base.phrases import phrase

#: More would make a segment that is too long to type in.
MAX_JOINED_CHARACTERS = 1000
#: The milliseconds that a new cue lasts.
_NEW_CUE = 2000
#: The milliseconds by which the first half of a split cue outlasts its words.
_LINGER = 500
#: Two people's lines, which wrapping must not run together.
_DIALOGUE = re.compile(r"\n[-‐–—]")
#: A word's time is of no use without the word. Other tags hold for all that follows.
_WORD_TIME = re.compile(r"<\d|\{\\[kK][fo]?\d+\}")


def split(sheet: CueSheet, row: int, text: str, caret: int) -> Change:
    """At the gap between words that is nearest to a place in the cue's typed text."""
    return _split(sheet, row, _letters_before(text, caret, format_of(as_fixed(sheet, row))), None)


def split_at(sheet: CueSheet, row: int, time: int) -> Change:
    """At the gap between words that is nearest to a millisecond; without word times, at just that moment."""
    whole, words = as_fixed(sheet, row), [p for p in sheet.cues[row].pieces if p.label < len(p.text)]
    said = min(max(1, sum(word.start + word.end < 2 * time for word in words)), len(words) - 1)
    letters = sum(count_letters(word.text[word.label :]) for word in words[:said])
    return _split(sheet, row, label_letters(whole) + letters, None if whole.words else time)


def _split(sheet: CueSheet, row: int, wanted: int, time: int | None) -> Change:
    """`wanted` counts the letters before the place."""
    cue, whole = sheet.cues[row], as_fixed(sheet, row)
    marked, label = own_text(whole), label_letters(whole)
    total = count_letters(marked.text)
    gaps = [count_letters(marked.text[:first]) for first, _ in word_ranges(marked.text)]
    gaps = [gap for gap in gaps if gap > label]
    if not gaps:
        raise OptionError(phrase("A cue needs two words to be split."))
    if not label < wanted < total:
        raise OptionError(phrase("Put the caret between two of the cue's words to split it there."))
    letters = min(gaps, key=lambda gap: abs(gap - wanted))
    head, tail = part(whole, 0, letters - label), part(whole, letters - label, total - label)
    quarter = (cue.end - cue.start) // 4
    gap, least = min(milliseconds(sheet.style.gap), quarter), min(BRIEFEST, quarter)
    middle = max(cue.start + least + gap, min(time or milliseconds(tail.start), cue.end - least))
    lingering = max(
        time or milliseconds(head.end) + _LINGER, cue.start + milliseconds(sheet.style.min_duration)
    )
    head = timed(head, cue.start, min(middle - gap, max(lingering, cue.start + least)))
    tail = timed(naming(tail, False), middle, cue.end)
    place = letter_ends(marked.text)[letters]
    first = _wrapped(sheet, head, marked.text[:place], _is_named(sheet, row))
    second = _wrapped(sheet, tail, marked.text[place:].strip(), False)
    halves = [showing(head, _moved(marked, first, 0)), showing(tail, _moved(marked, second, letters))]
    return replacing(sheet, {row: halves})


def join(sheet: CueSheet, rows: range) -> Change:
    """Whoever speaks first keeps the cue, and another's words keep their own line."""
    if len(rows) < 2 or rows.stop > len(sheet.cues):
        raise OptionError(phrase("There is no cue after this one to join it to."))
    if sum(len(sheet.cues[row].text) for row in rows) > MAX_JOINED_CHARACTERS:
        raise OptionError(phrase("A cue holds {limit} characters; join fewer.", limit=MAX_JOINED_CHARACTERS))
    segments = [as_fixed(sheet, row) for row in rows]
    opener = next((segment for segment in segments if segment.text.strip()), segments[0])
    whole = replace(
        naming(concatenated(segments), label_letters(opener) > 0),
        speaker=opener.speaker,
        speaker_probability=opener.speaker_probability,
    )
    text, marks = "", list[Mark]()
    for segment in segments:
        own = own_text(segment)
        if text:
            label = label_letters(segment) if segment.speaker == whole.speaker else 0
            own = _moved(own, own.text[letter_ends(own.text)[label] :].strip(), label)
            text += "\n"
        tags = [mark for mark in own.marks if mark.voice is None or not text]
        if format_of(segment) != format_of(whole):
            tags = converted(tags, len(own.text), format_of(whole))
        marks += [Mark(mark.place + len(text), mark.written) for mark in tags]
        text += own.text
    marked = Marked(text, tuple(marks))
    if len({segment.speaker for segment in segments}) == 1:
        marked = _moved(marked, _wrapped(sheet, whole, text.strip(), _is_named(sheet, rows.start)), 0)
    return replacing(sheet, {row: [] for row in rows} | {rows.start: [showing(whole, marked)]})


def wrap(sheet: CueSheet, rows: range) -> Change:
    """Break the lines of fixed cues as the limits would."""
    new = {}
    for row in (row for row in rows if sheet.cues[row].fixed):
        segment = as_fixed(sheet, row)
        own = own_text(segment)
        if (text := _wrapped(sheet, segment, own.text, _is_named(sheet, row))) != own.text:
            new[row] = [showing(segment, _moved(own, text, 0))]
    return replacing(sheet, new)


def delete(sheet: CueSheet, rows: range) -> Change:
    """Their words leave the transcript."""
    return replacing(sheet, {row: [] for row in rows})


def add(sheet: CueSheet, time: int) -> tuple[Change, int]:
    """An empty cue at that millisecond, or after the cue that shows then. Also returns its start."""
    cues, gap = sheet.cues, milliseconds(sheet.style.gap)
    row = sheet.row_at(time) + 1 if cues and cues[0].start <= time else 0
    start = max(time, cues[row - 1].end + gap) if row else time
    end = min(start + _NEW_CUE, cues[row].start - gap) if row < len(cues) else start + _NEW_CUE
    if end - start < BRIEFEST:
        raise OptionError(phrase("There is no room for a cue here; shorten a neighbour, or split it."))
    new = [timed(Segment(0, 0, "", cue=FixedCue("")), start, end)]
    if not cues:
        return [Splice(0, list(sheet.segments), new)], start
    # A neighbour's segment is cut, if it goes on across the pause.
    other = min(row, len(cues) - 1)
    own = parts_of(sheet, other)
    if cues[other].fixed or (other == row and own[0].start <= new[0].start):
        own = [as_fixed(sheet, other)]
    return replacing(sheet, {other: [*own, *new]}), start


def _is_named(sheet: CueSheet, row: int) -> bool:
    """Whether the export puts a name before the cue's own text."""
    return count_letters(sheet.cues[row].text) > count_letters(own_text(as_fixed(sheet, row)).text)


def _letters_before(text: str, caret: int, format: str) -> int:
    """A caret inside a tag counts as before it."""

    def letters(written: str) -> int:
        return count_letters(read_markup(written, format).text)

    total = letters(text)
    places = (
        place for place in range(caret, 0, -1) if letters(text[:place]) + letters(text[place:]) == total
    )
    return letters(text[: next(places, 0)])


def _wrapped(sheet: CueSheet, segment: Segment, text: str, is_named: bool) -> str:
    """`text` is what the segment shows, which may open with a name."""
    if _DIALOGUE.search(text):
        return text
    if count_letters(text) != count_letters(one_line(segment.text)):
        segment = replace(segment, text=one_line(text), words=())
    return wrapped(segment, sheet.details.language, sheet.style, labelled=is_named)


def _moved(marked: Marked, text: str, skipped: int) -> Marked:
    """The tags on another layout of the same letters, or of those after the first `skipped`."""
    ends, kept, places = letter_ends(text), [], []
    for mark in marked.marks:
        letters = count_letters(marked.text[: mark.place]) - skipped
        opens = not marked.text[mark.place - 1 : mark.place].strip()
        if _WORD_TIME.match(mark.written) and not 0 <= letters < len(ends) - 1:
            continue
        letters = min(max(letters, 0), len(ends) - 1)
        places.append(ends[letters + 1] - 1 if opens and letters < len(ends) - 1 else ends[letters])
        kept.append(mark.written)
    return Marked(text, tuple(map(Mark, accumulate(places, max), kept)))
