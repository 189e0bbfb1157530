"""Finding the cues in an SRT, VTT, SBV or ASS file, and where in it each time is written.

The formats are told apart by their content. Knowing the places lets new times be put in, and all else stay.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from stillvoice.cues.markup import WORD_TIME
from stillvoice.errors import FileError
from stillvoice.text.timecodes import CUE_TIME, parse_cue_time, spelt_like
from stillvoice.transcript import FixedCue
from stillvoice.transcript.serialization import MAX_SECONDS
from stillvoice_models.base.phrases import phrase

#: A film has about 2,000, and one with drawn signs many more.
MAX_CUES = 200_000
MAX_LINES = 2_000_000
#: How many lines of titles and notes may stand before the first cue of an SRT or SBV file.
_MAX_PREAMBLE = 50

_LINE = re.compile(r"([^\r\n]*)(?:\r\r\n|\r\n|\r|\n|$)")
_BLANKS = " \t\u00a0\u3000\ufeff\x1a\x00"
_ARROW_TIMES = re.compile(
    rf"(?:\d{{1,7}}\s+)?(?P<start>{CUE_TIME})\s*(?:[-–—]{{1,3}} ?>|→)\s*(?P<end>{CUE_TIME})"
    r"(?:\s+(?P<settings>(?![\s.,:]*\d).*))?"
)
_SBV_TIMES = re.compile(
    r"(?P<start>\d{1,4}:\d\d?:\d\d?[.,]\d{1,3}), ?(?P<end>\d{1,4}:\d\d?:\d\d?[.,]\d{1,3})"
)
_BROKEN_TIMES = re.compile(r"\S{0,20}\d[:.]\S{1,20}\s*-->|\S{0,20}\s*-->\s*\d+[:.]\d")
_FULL_TIME = re.compile(r"\d:\d\d?:\d\d?[.,]\d|\d\d:\d\d[.,]\d{3}")
#: The line of a cue in any format. It is only good for counting them.
_CUE_SIGN = re.compile(r"(?:\d ?(?:[-–—]{1,3} ?>|→) ?-?\d|[.,]\d{1,3}, ?\d{1,4}:\d)[^\r\n]*")
_FRACTION = re.compile(r"[.,](\d{1,3})$")
_UNPADDED_CLOCK = re.compile(r":\d[:.,]")
_NUMBER = re.compile(r"\d{1,9}[.)]?")
_VTT_NOTE = re.compile(r"(NOTE|STYLE|REGION|WEBVTT)(\s|$)")
_ASS_EVENT = re.compile(r"(dialogue|comment|format)\s*:\s*", re.IGNORECASE)
_ASS_FIELDS = ("layer", "start", "end", "style", "name", "marginl", "marginr", "marginv", "effect", "text")
_ASS_SYNONYMS = {"marked": "layer", "actor": "name"}
_ASS_SETTINGS = {
    "layer": "0",
    "style": "Default",
    "marginl": "0",
    "marginr": "0",
    "marginv": "0",
    "effect": "",
}
_ASS_SIGN = re.compile(rf"\[script info\]|dialogue\s*:.{{0,40}}{CUE_TIME},", re.IGNORECASE)


class _Line(NamedTuple):
    number: int
    offset: int
    #: Without the blanks around it.
    text: str


class WrittenTime(NamedTuple):
    offset: int
    text: str
    seconds: float
    line: int


@dataclass(frozen=True, slots=True)
class WrittenCue:
    start: WrittenTime
    end: WrittenTime
    cue: FixedCue
    #: ASS has a field for the speaker.
    name: str = ""
    #: The times of VTT's word marks.
    inner_times: tuple[WrittenTime, ...] = ()
    #: ASS keeps lines that are switched off. They are never shown, but their times move with the rest.
    is_comment: bool = False


@dataclass(frozen=True)
class SubtitleFile:
    text: str
    #: "srt", "vtt", "sbv" or "ass".
    format: str
    cues: Sequence[WrittenCue]
    header: str = ""
    #: Whether 2.90 is 2 seconds and 90 milliseconds.
    is_unpadded: bool = False

    def with_times(self, times: Sequence[tuple[float, float]]) -> str:
        """The file's text with a new start and end for each cue."""
        changes: list[tuple[WrittenTime, float]] = []
        for cue, (start, end) in zip(self.cues, times, strict=True):
            length = cue.end.seconds - cue.start.seconds
            pace = (end - start) / length if length > 0 else 1.0
            changes += [(cue.start, start), (cue.end, end)]
            changes += [(time, start + (time.seconds - cue.start.seconds) * pace) for time in cue.inner_times]
        digits, point = 2 if self.format == "ass" else 3, "," if self.format == "srt" else "."
        parts, done = [], 0
        # Beside padded times, those that stay would be misread.
        respell = self.is_unpadded and any(round(seconds, 3) != time.seconds for time, seconds in changes)
        for time, seconds in sorted(changes):
            if respell or round(seconds, 3) != time.seconds:
                parts += [
                    self.text[done : time.offset],
                    spelt_like(time.text, seconds, digits=digits, point=point),
                ]
                done = time.offset + len(time.text)
        return "".join(parts) + self.text[done:]


def parse_subtitles(text: str, suffix: str = "") -> SubtitleFile | None:
    """None if the text is not subtitles. The file's `suffix` only marks a VTT file that lacks its header."""
    if text.count("\n") > MAX_LINES or text.count("\r") > 2 * MAX_LINES:
        raise FileError(phrase("It has more than {limit} lines; split it into parts.", limit=MAX_LINES))
    opening = list(islice((line for line in _lines(text) if line.text), _MAX_PREAMBLE))
    for line in opening:
        if _ASS_SIGN.match(line.text):
            return _ass(text, _limited_lines(text))
        if line.text[:6].upper() == "WEBVTT":
            return _blocks(text, _limited_lines(text)[line.number - 1 :], "vtt")
        if _ARROW_TIMES.fullmatch(line.text):
            return _blocks(text, _limited_lines(text), "vtt" if suffix.lower() == ".vtt" else "srt")
        if _SBV_TIMES.fullmatch(line.text):
            return _blocks(text, _limited_lines(text), "sbv")
    for line in opening if suffix.lower() in (".srt", ".vtt", ".sbv") else ():
        if _is_like_times(line.text, opens_block=True):
            raise _unreadable(line, suffix.lower()[1:])
    return None


def _lines(text: str) -> Iterator[_Line]:
    for number, line in enumerate(_LINE.finditer(text), start=1):
        rest = line[1].lstrip(_BLANKS)
        yield _Line(number, line.end(1) - len(rest), rest.rstrip(_BLANKS))


def _limited_lines(text: str) -> list[_Line]:
    if next(islice(_CUE_SIGN.finditer(text), MAX_CUES, None), None):
        raise FileError(phrase("It has more than {limit} cues; split it into parts.", limit=MAX_CUES))
    return list(_lines(text))


def _is_like_times(text: str, *, opens_block: bool) -> bool:
    """Whether a line without valid times was meant to hold some. In a cue's text, it must be very alike."""
    # Our own exports break up an arrow that is text.
    if "\u2060" in text or "&gt;" in text:
        return False
    if opens_block and _BROKEN_TIMES.match(text):
        return True
    start = text[:29]
    if not _FULL_TIME.search(start) or sum(map(str.isalpha, start[:23])) > 3:
        return False
    return opens_block or "->" in start or (start.count(":") >= 3 and sum(map(str.isdigit, start)) >= 12)


def _heads(lines: list[_Line], format: str) -> list[tuple[int, re.Match[str]]]:
    """The lines that hold a cue's times, by their index."""
    pattern = _SBV_TIMES if format == "sbv" else _ARROW_TIMES
    found = [pattern.fullmatch(line.text) for line in lines]
    follows_times = False
    for index, (line, times) in enumerate(zip(lines, found, strict=True)):
        before = lines[index - 1].text if index else ""
        opens_block = not before or bool(_NUMBER.fullmatch(before))
        # Times may be spoken of in a cue's first line, and a VTT cue may be named after them.
        is_exempt = follows_times or any(found[index + 1 : index + 2])
        is_suspect = not times and (not is_exempt or (opens_block and "->" in line.text))
        if is_suspect and _is_like_times(line.text, opens_block=opens_block):
            raise _unreadable(line, format)
        follows_times = bool(times) or (follows_times and not line.text)
    return [(index, times) for index, times in enumerate(found) if times]


def _blocks(text: str, lines: list[_Line], format: str) -> SubtitleFile:
    """A cue is everything between its times and the next cue's, since blank lines can't be relied on."""
    heads = _heads(lines, format)
    stops = [*(index for index, _ in heads[1:]), len(lines)]
    cues = []
    for (index, times), stop in zip(heads, stops, strict=False):
        line = lines[index]
        body = _cue_lines(lines[index + 1 : stop], format, stop < len(lines))
        written = "\n".join(line.text for line in body)
        if format == "sbv":
            cue = FixedCue(written.replace("[br]", "\n"))
        else:
            cue = FixedCue(written, format, times["settings"] or "")
        marks = ((line, mark) for line in body if format == "vtt" for mark in WORD_TIME.finditer(line.text))
        inner = tuple(_time(line, mark.start(1), mark[1]) for line, mark in marks)
        start, end = (_time(line, times.start(edge), times[edge]) for edge in ("start", "end"))
        cues.append(WrittenCue(start, end, cue, inner_times=inner))
    header = _vtt_header(lines[: heads[0][0]]) if format == "vtt" and heads else ""
    unpadded = _with_unpadded_milliseconds(cues)
    return SubtitleFile(text, format, unpadded or cues, header, is_unpadded=bool(unpadded))


def _with_unpadded_milliseconds(cues: list[WrittenCue]) -> list[WrittenCue]:
    """Teams used to write 2.090 s as 0:0:2.90. Nothing, unless the whole file shows that habit."""
    times = [time.text for cue in cues for time in (cue.start, cue.end)]
    fractions = {match[1] for match in map(_FRACTION.search, times) if match}
    if len(set(map(len, fractions))) < 2 or any(digits[0] == "0" for digits in fractions - {"0"}):
        return []

    def reread(time: WrittenTime) -> WrittenTime:
        padded = _FRACTION.sub(lambda match: f".{match[1]:0>3}", time.text)
        return time._replace(seconds=parse_cue_time(padded) or 0.0)

    def backward(cues: list[WrittenCue]) -> int:
        return sum(cue.end.seconds < cue.start.seconds for cue in cues)

    others = [replace(cue, start=reread(cue.start), end=reread(cue.end)) for cue in cues]
    # Whoever shortens 2.500 to 2.5 leaves no zero at the end of any time.
    keeps_zeros = any(digits.endswith("0") for digits in fractions - {"0"})
    pads_nothing = keeps_zeros and any(map(_UNPADDED_CLOCK.search, times))
    return others if backward(others) < backward(cues) + pads_nothing else []


def _cue_lines(lines: list[_Line], format: str, has_next: bool) -> list[_Line]:
    """Without comments, and without the next cue's number or name."""
    filled = [index for index, line in enumerate(lines) if line.text]
    if has_next and filled and format != "sbv":
        last = filled[-1]
        adjoins, after_blank = last == len(lines) - 1, last > 0 and not lines[last - 1].text
        is_number = _NUMBER.fullmatch(lines[last].text) and (adjoins or (after_blank and len(filled) > 1))
        if is_number or (format == "vtt" and adjoins and after_blank):
            filled.pop()
    kept, in_note = [], False
    for index in filled:
        if index and not lines[index - 1].text:
            in_note = format == "vtt" and _VTT_NOTE.match(lines[index].text) is not None
        kept += [] if in_note else [lines[index]]
    return kept


def _vtt_header(lines: list[_Line]) -> str:
    """The opening block, the styles and the regions. Nothing, if it only says WEBVTT."""
    blocks = re.split(r"\n{2,}", "\n".join(line.text for line in lines).strip())
    opening = (
        blocks[0] if blocks[0].startswith("WEBVTT") and len(blocks) + (not lines[-1].text) > 1 else "WEBVTT"
    )
    header = "\n\n".join([opening, *(block for block in blocks if block.startswith(("STYLE", "REGION")))])
    return "" if header == "WEBVTT" else header


def _ass(text: str, lines: list[_Line]) -> SubtitleFile:
    names: Sequence[str] = _ASS_FIELDS
    cues: list[WrittenCue] = []
    header, section = [], ""
    for line in lines:
        event = _ASS_EVENT.match(line.text)
        kind = event[1].lower() if event else ""
        if re.fullmatch(r"\[[\w +]{1,40}\]", line.text):
            section = line.text.lower()
        if event and kind == "format" and section == "[events]":
            listed = (name.strip().lower() for name in line.text[event.end() :].split(","))
            names = [_ASS_SYNONYMS.get(name, name) for name in listed]
        elif event and (kind == "dialogue" or (kind == "comment" and section == "[events]")):
            cues += _ass_event(line, event.end(), names, kind == "comment")
        elif section not in ("", "[events]"):
            header.append(line.text)
    return SubtitleFile(text, "ass", cues, "\n".join(header).strip())


def _ass_event(line: _Line, offset: int, names: Sequence[str], is_comment: bool) -> Iterator[WrittenCue]:
    fields, times = {}, {}
    for name, value in zip(names, line.text[offset:].split(",", len(names) - 1), strict=False):
        fields[name] = value if name == "text" else value.strip()
        if name in ("start", "end") and re.fullmatch(CUE_TIME, value.strip()):
            times[name] = _time(
                line, offset + len(value) - len(value.lstrip()), value.strip(), hundredths=True
            )
        offset += len(value) + 1
    if len(times) == 2 and "text" in fields:
        settings = ",".join(fields.get(name, default) for name, default in _ASS_SETTINGS.items())
        cue = FixedCue(fields["text"], "ass", settings)
        yield WrittenCue(times["start"], times["end"], cue, fields.get("name", ""), is_comment=is_comment)
    elif not is_comment:
        raise FileError(
            phrase(
                "Line {line} is not a whole cue, with two times and a text; mend or remove it.",
                line=str(line.number),
            )
        )


def _time(line: _Line, offset: int, text: str, *, hundredths: bool = False) -> WrittenTime:
    """With `hundredths`, the format settles what 0:01:02:12 means."""
    seconds = parse_cue_time(text + "0" if hundredths and text.count(":") == 3 else text)
    if seconds is None:
        raise FileError(
            phrase(
                "The time {time} in line {line} may end in frames or in a fraction of a second; "
                "save the file with times such as 00:01:02,500.",
                time=text,
                line=str(line.number),
            )
        )
    if abs(seconds) > MAX_SECONDS:
        raise _unreadable(line)
    return WrittenTime(line.offset + offset, text, seconds, line.number)


def _unreadable(line: _Line, format: str = "srt") -> FileError:
    example = "0:01:02.500,0:01:04.000" if format == "sbv" else "00:01:02,500 --> 00:01:04,000"
    example = example.replace(",", ".") if format == "vtt" else example
    return FileError(
        phrase(
            "The times in line {line} can't be read; write them as in {example}.",
            line=str(line.number),
            example=example,
        )
    )
