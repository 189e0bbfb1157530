"""A cue's text as it is typed: with its line breaks and tags, and without a name that the export adds."""

import re
from dataclasses import replace
from itertools import pairwise

from stillvoice.cues.cue_text import markup
from stillvoice.cues.fixed import carried, shown
from stillvoice.cues.markup import Marked, read_markup
from stillvoice.cues.pieces import count_letters
from stillvoice.cues.sheet import CueSheet
from stillvoice.editing.draft import Change, Splice
from stillvoice.editing.rewrite import rewrite
from stillvoice.editing.subtitles.fixing import as_fixed, replacing
from stillvoice.editing.subtitles.parts import letter_ends
from stillvoice.editing.text import common_ends, line_of
from stillvoice.text.labels import find_label
from stillvoice.text.scripts import is_unspaced
from stillvoice.text.spacing import one_line, unwrapped
from stillvoice.transcript import Segment

_EMPTY_PAIR = re.compile(r"<(\w+)[^<>]*></\1>|\{\\([bisu])1\}\{\\(?:\2)0\}")
_DIRECTIONS = dict.fromkeys((0x202B, 0x202C))


def own_text(segment: Segment) -> Marked:
    """What a fixed cue shows by itself."""
    assert segment.cue
    return shown(segment, segment.cue, name_speaker=False)


def label_letters(segment: Segment) -> int:
    """How many of those letters name the speaker."""
    return count_letters(own_text(segment).text) - count_letters(one_line(segment.text))


def naming(segment: Segment, names_speaker: bool) -> Segment:
    """A fixed cue that opens with its speaker's name, or does not."""
    assert segment.cue
    return replace(segment, cue=replace(segment.cue, names_speaker=names_speaker))


def format_of(segment: Segment) -> str:
    return segment.cue.format if segment.cue else "srt"


def typed_text(sheet: CueSheet, row: int) -> str:
    segment = as_fixed(sheet, row)
    written = markup(own_text(segment), format_of(segment)).translate(_DIRECTIONS)
    return written.replace("\\N", "\n") if format_of(segment) == "ass" else written


def showing(segment: Segment, marked: Marked) -> Segment:
    """A fixed cue with another text. Words that survive keep their times."""
    assert segment.cue
    marked = carried(marked, unwrapped(marked.text))
    name, said = _name_and_words(segment, marked.text)
    (new,) = rewrite([segment], [_on_one_line(said, line_of(segment))])
    written, emptied = markup(marked, segment.cue.format), 1
    while emptied:
        written, emptied = _EMPTY_PAIR.subn("", written)
    speaker = name or marked.voice or segment.speaker
    cue = replace(segment.cue, text=written, names_speaker=bool(name))
    return replace(new, start=segment.start, end=segment.end, speaker=speaker, cue=cue)


def _name_and_words(segment: Segment, text: str) -> tuple[str | None, str]:
    """Only a cue that names its speaker has a name to keep, change or lose. Other colons are in the words."""
    if not (count := label_letters(segment)):
        return None, text
    was, ends = _letters(own_text(segment).text), letter_ends(text)
    if _letters(text).startswith(was[:count]) and count < len(ends) - 1:
        return segment.speaker, text[ends[count] :].lstrip()
    if (label := find_label(text)) and (said := text[len(label.written) :]):
        is_new = not was[count:].startswith(_letters(label.written))
        if _letters(said) == was[count:] or (is_new and (label.sure or label.is_capitalised)):
            return label.name, said
    return None, text


def _letters(text: str) -> str:
    return "".join(text.split())


def with_italics(text: str, first: int, last: int, format: str) -> tuple[str, int, int]:
    """Turn italics on or off for a part of a typed text, or for all. Returns where that part is then."""
    on, off = ("{\\i1}", "{\\i0}") if format == "ass" else ("<i>", "</i>")
    first, last = (first, last) if first < last else (0, len(text))
    if text[:first].endswith(on) and text[last:].startswith(off):
        first, last = first - len(on), last + len(off)
    chosen = text[first:last]
    new = chosen.replace(on, "").replace(off, "") if on in chosen else on + chosen + off
    return text[:first] + new + text[last:], first, first + len(new)


def italicize(sheet: CueSheet, rows: range) -> Change:
    """Whole cues. If all have italics already, they lose them."""
    texts = {row: (as_fixed(sheet, row), typed_text(sheet, row)) for row in rows if sheet.cues[row].text}
    toggled = {row: with_italics(text, 0, 0, format_of(cue))[0] for row, (cue, text) in texts.items()}
    upright = [row for row, (_, text) in texts.items() if len(toggled[row]) > len(text)]
    cues = {row: texts[row][0] for row in upright or texts}
    return replacing(
        sheet, {row: [showing(cue, read_markup(toggled[row], format_of(cue)))] for row, cue in cues.items()}
    )


class CueTyping:
    """Typing in one cue. It is fixed meanwhile, so that no word leaves it from under the caret."""

    def __init__(self, sheet: CueSheet, row: int) -> None:
        # As in the text view, each key is timed against the text as it first stood.
        self._sheet, self._row = sheet, row
        self._basis = self._now = as_fixed(sheet, row)

    def change(self, sheet: CueSheet, row: int, text: str) -> Change:
        self._now = showing(self._basis, read_markup(text, format_of(self._basis)))
        return replacing(sheet, {row: [self._now]})

    def ending(self, sheet: CueSheet) -> Change:
        """A correction that the limits would break in the same places leaves the cue automatic."""
        if self._sheet.cues[self._row].fixed or own_text(self._now).marks:
            return []
        if (segments := self._plainly_corrected()) is None:
            return []
        plain = self._sheet.updated_nearby(segments)
        if not plain or [cue.lines for cue in plain.cues] != [cue.lines for cue in sheet.cues]:
            return []
        head, tail = common_ends([*map(id, sheet.segments)], [*map(id, segments)])
        old, new = (list(each[head : len(each) - tail]) for each in (sheet.segments, segments))
        return [Splice(head, old, new)] if old or new else []

    def _plainly_corrected(self) -> list[Segment] | None:
        """The segments as they were before the typing, with its words. None if it changed several."""
        old, new = line_of(self._basis), line_of(self._now)
        segments, (head, tail) = list(self._sheet.segments), common_ends(old, new)
        ends, done = letter_ends(old), 0
        if old == new:
            return segments
        for index, first, last in (s for s in self._sheet.sources(self._row) if s.first < s.last):
            low, high = ends[done + 1] - 1, ends[done + last - first]
            done += last - first
            if low <= head and len(old) - tail <= high:
                line, typed = line_of(segments[index]), new[low : len(new) - (len(old) - high)]
                own = letter_ends(line)
                corrected = line[: own[first + 1] - 1] + typed + line[own[last] :]
                segments[index : index + 1] = rewrite([segments[index]], [corrected])
                return segments
        return None


def _on_one_line(text: str, was: str) -> str:
    """In scripts that seldom have spaces, a line break stands for one only where the text had one."""
    lines = text.split("\n")
    joined = lines[0]
    for left, right in pairwise(lines):
        spaced = not (is_unspaced(left[-1]) or is_unspaced(right[0])) or f"{left[-2:]} {right[:2]}" in was
        joined += " " * spaced + right
    return joined
