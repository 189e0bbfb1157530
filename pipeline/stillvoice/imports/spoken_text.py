"""Reading what is said in a transcript of any kind, and by whom, to align it."""

import csv
import os
import re
from collections import Counter
from dataclasses import replace
from itertools import product
from pathlib import Path

from stillvoice.errors import FileError
from stillvoice.imports.text_files import split_lines
from stillvoice.imports.transcripts import ImportedTranscript, parse_transcript, read_saved
from stillvoice.imports.translated import DocumentWords
from stillvoice.imports.turns import doubt_notices
from stillvoice.text.headings import is_heading
from stillvoice.text.labels import find_label, find_labels
from stillvoice.text.spacing import leading_space, one_line
from stillvoice.text.timecodes import CUE_TIME
from stillvoice.transcript import Notice, Segment, Transcript
from stillvoice_models.base.phrases import phrase

_TIMES = rf"{CUE_TIME}(?:\s*(?:[-–—]{{1,2}} ?>?|→)\s*{CUE_TIME})?"
#: As Whisper prints them, and as LRC, Markdown and programs for interviews write them.
_MARKED_TIME = re.compile(rf"\[{_TIMES}\]|<{_TIMES}>|#{CUE_TIME}(?:-\d)?#|`{_TIMES}`|^\({_TIMES}\)")
#: A time alone on its line, or after a name as in "Ann Lee  0:03" and "Ann Lee (0:03):".
_HEADING = re.compile(rf"(?:(?P<name>[^\s:][^:]{{0,60}}?):?\s+)?(?:{_TIMES}|\({_TIMES}\)):?")
_OPENING_TIME = re.compile(rf"{_TIMES}\s+(?:[-–—|]\s+)?")
_NAME_AND_TIME = re.compile(rf"^([^:]{{1,60}}?)\s*\({_TIMES}\)\s*:")
#: With the colours of text that was printed for a terminal.
_INVISIBLE = re.compile(r"[\u202b\u202c\u2060]|\x1b\[[\d;]*m")
_LRC_TAG = re.compile(r"\[(?:ar|al|ti|au|by|re|ve|length|offset):[^\]]*\]")
_MARKDOWN_LABEL = re.compile(r"^\*\*(.{1,80}?)(?::\*\*|\*\*:)")
_MARKDOWN_ESCAPE = re.compile(r"\\([\\`*_\[\]<>~|$&#+.():-])")
#: The highlights and notes of our Markdown.
_ANNOTATION = re.compile(r"^\[\^\d+\]: .*|\[\^\d+\]|</?mark>")
_FORMULA_GUARD = re.compile("^'(?=[=+@-])")


def read_spoken_text(path: str | os.PathLike[str], encoding: str | None = None) -> ImportedTranscript:
    """A segment for each cue or line, without its times, tags and label."""
    file = Path(path)
    saved = read_saved(file, encoding)
    if (timed := parse_transcript(file, saved)) is not None:
        segments = [replace(segment, words=(), cue=None) for segment in timed.content.segments]
        doubts = list(timed.doubts)
    else:
        lines = [line for line in split_lines(_INVISIBLE.sub("", saved.text)) if line]
        words = DocumentWords()
        table = _table(file, lines, words)
        segments, doubts = (
            _prose([" ".join(line.split()) for line in lines], words) if table is None else (table, [])
        )
    spoken = tuple(segment for segment in segments if segment.text.strip())
    if not spoken:
        raise FileError.about(phrase("{file} holds no text; choose the file with the transcript.", file=file))
    return ImportedTranscript(Transcript(spoken), saved.guessed_encoding, tuple(doubts))


def _table(file: Path, lines: list[str], words: DocumentWords) -> list[Segment] | None:
    """The rows of a CSV or TSV file as Stillvoice or Whisper writes it, under any title."""
    for (index, line), separator in product(enumerate(lines[:10]), ",;\t|"):
        headings = (cell.strip(' "').lower() for cell in line.split(separator))
        names = [words.columns.get(heading, heading) for heading in headings]
        if "start" in names and "text" in names:
            rows = csv.reader(
                (f"{row}\n" for row in lines[index + 1 :]), delimiter=separator, skipinitialspace=True
            )
            try:
                cells = [dict(zip(names, row, strict=False)) for row in rows]
            except csv.Error as error:
                raise FileError.about(
                    phrase("{file} is not a whole table; check its quotation marks.", file=file)
                ) from error
            return [
                _segment(_FORMULA_GUARD.sub("", row.get("text", "")), words.speaker(row.get("speaker", "")))
                for row in cells
            ]
    return None


def _prose(lines: list[str], words: DocumentWords) -> tuple[list[Segment], list[Notice]]:
    lines = list(filter(None, (_ANNOTATION.sub("", line) for line in lines)))
    if lines and lines[0].startswith(("`", "**")):
        lines = [_MARKDOWN_ESCAPE.sub(r"\1", line) for line in lines]
    # One line that opens with "10:30" is about the time of day.
    opens_with_times = sum(bool(_OPENING_TIME.match(line)) for line in lines) * 2 > max(2, len(lines))
    headings = _headings(lines)
    has_headings = sum(map(bool, headings)) > 1 or any(headings[:1])
    texts = []
    for line, name in zip(lines, headings, strict=True):
        if name == "" or _LRC_TAG.fullmatch(line):
            continue
        if opens_with_times and (time := _OPENING_TIME.match(line)):
            line = line[time.end() :]
        line = _NAME_AND_TIME.sub(r"\1:", one_line(_MARKED_TIME.sub("", line)))
        texts.append(f"[{name}]:" if name and has_headings else _MARKDOWN_LABEL.sub(r"\1:", line))
    texts = list(map(words.labelled, filter(None, texts)))
    labels, _, doubts = find_labels(texts, prose=True)
    segments, speaker = [], None
    for text, label in zip(texts, labels, strict=True):
        speaker = label.name if label else speaker
        segments.append(_segment(text[len(label.written) :] if label else text, speaker))
    return segments, doubt_notices(labels, doubts)


def _headings(lines: list[str]) -> list[str | None]:
    """For each line, the name before its time, which is empty for a time alone. None for any other line."""
    names = [(match["name"] or "") if (match := _HEADING.fullmatch(line)) else None for line in lines]
    counts = Counter(names)
    labels = {name: label for name in counts if name and (label := find_label(f"{name}:"))}
    taken = {name for name, label in labels.items() if label.is_capitalised and not is_heading(name)}
    is_labelled = sum(counts[name] for name in taken) > 1
    taken |= {
        name for name, label in labels.items() if counts[name] > 1 or (is_labelled and not label.is_phrase)
    }
    return [name if name == "" or name in taken else None for name in names]


def _segment(text: str, speaker: str | None) -> Segment:
    text = one_line(text)
    return Segment(0.0, 0.0, leading_space(text) + text, speaker=one_line(speaker or "") or None)
