"""Reading a transcript from JSON or from subtitles, whatever the file is called."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from stillvoice.errors import FileError
from stillvoice.imports.text_files import Imported, SavedText, decode_text, read_bytes
from stillvoice.transcript import Notice, Transcript
from stillvoice_models.base.phrases import phrase

if TYPE_CHECKING:
    from stillvoice.imports.subtitle_file import SubtitleFile

SUBTITLE_SUFFIXES = (".srt", ".vtt", ".ass", ".ssa", ".sbv")
TRANSCRIPT_SUFFIXES = (".json", *SUBTITLE_SUFFIXES)
#: Ten hours of speech take about 10 MB as JSON, and 1 MB as subtitles.
MAX_JSON_BYTES, MAX_TEXT_BYTES = 256 * 2**20, 32 * 2**20

_JSON_OPENING = re.compile(r"[\s\ufeff]*(?:\[\s*)?\{\s*\"")


class ImportedTranscript(NamedTuple):
    content: Transcript
    guessed_encoding: str | None
    #: What else may have been misread.
    doubts: tuple[Notice, ...] = ()

    @property
    def notices(self) -> tuple[Notice, ...]:
        return self.doubts + Imported(self.content, self.guessed_encoding).notices


def load(path: str | os.PathLike[str], *, encoding: str | None = None) -> Transcript:
    """Read subtitles, our JSON or a Whisper tool's. Its last notices say what had to be guessed."""
    read = read_transcript(path, encoding)
    return replace(read.content, notices=read.content.notices + read.notices)


def read_transcript(path: str | os.PathLike[str], encoding: str | None = None) -> ImportedTranscript:
    file = Path(path)
    saved = read_saved(file, encoding)
    if (read := parse_transcript(file, saved)) is None:
        raise FileError.about(
            phrase(
                "{file} has no cues with times, and is not JSON; choose an SRT, VTT, ASS, SBV or JSON file, "
                "or time a plain text with `stillvoice align`.",
                file=file,
            )
        )
    return read


def read_subtitles(
    path: str | os.PathLike[str], encoding: str | None = None
) -> tuple["SubtitleFile", SavedText]:
    from stillvoice.imports.subtitle_file import parse_subtitles

    file = Path(path)
    saved = decode_text(file, read_bytes(file, MAX_TEXT_BYTES), encoding)
    with _about(file):
        subtitles = parse_subtitles(saved.text, file.suffix)
    if subtitles is None or not subtitles.cues:
        raise FileError.about(
            phrase(
                "{file} has no cues with times; choose an SRT, VTT, ASS or SBV file, "
                "or time another text with `stillvoice align`.",
                file=file,
            )
        )
    return subtitles, saved


def read_saved(file: Path, encoding: str | None) -> SavedText:
    """The text of a file that may be JSON, subtitles or plain."""
    is_text = file.suffix.lower() in (".txt", *SUBTITLE_SUFFIXES)
    data = read_bytes(file, MAX_TEXT_BYTES if is_text else MAX_JSON_BYTES)
    # whisper.cpp writes UTF-8, but its tokens hold parts of characters.
    if not encoding and re.match(rb'\{\s*"systeminfo"', data):
        return SavedText(data.decode(errors="surrogateescape"), "utf-8", None)
    return decode_text(file, data, encoding)


def parse_transcript(file: Path, saved: SavedText) -> ImportedTranscript | None:
    """None for plain text."""
    from stillvoice.imports.subtitle_file import parse_subtitles
    from stillvoice.imports.subtitles import transcript_of

    text = saved.text
    if not _JSON_OPENING.match(text) and len(text) <= MAX_TEXT_BYTES:
        with _about(file):
            if subtitles := parse_subtitles(text, file.suffix):
                read = transcript_of(subtitles)
                return ImportedTranscript(replace(read, notices=()), saved.guessed_encoding, read.notices)
        if file.suffix.lower() != ".json":
            return None
    return ImportedTranscript(_from_json(file, text), saved.guessed_encoding)


def _from_json(file: Path, text: str) -> Transcript:
    from stillvoice.editing.rewrite import with_words_of_its_text
    from stillvoice.imports.other_json import transcript_from_other
    from stillvoice.transcript.serialization import transcript_from_dict

    try:
        data = json.loads(text.removeprefix("\ufeff").rstrip("\x1a"), strict=False)
    except (ValueError, RecursionError) as error:
        message = phrase("{file} is not valid JSON; use a transcript saved as JSON.", file=file)
        if isinstance(error, json.JSONDecodeError):
            message = phrase(
                "{file} is not valid JSON (line {line}); use a transcript saved as JSON.",
                file=file,
                line=str(error.lineno),
            )
        raise FileError.about(message) from error
    with _about(file):
        is_ours = isinstance(data, dict) and "format_version" in data
        if not is_ours:
            return transcript_from_other(data)
        read = transcript_from_dict(data)
    return replace(read, segments=tuple(map(with_words_of_its_text, read.segments)))


@contextmanager
def _about(file: Path) -> Iterator[None]:
    try:
        yield
    except FileError as error:
        raise FileError.about(phrase("{file}: {problem}", file=file, problem=error)) from error
