"""Reading glossaries and transcripts as people save them."""

import html
import os
import re
from pathlib import Path

from stillvoice.errors import FileError
from stillvoice.imports.charsets import decode

#: Ten hours of subtitles take about 1 MB.
MAX_BYTES = 32 * 2**20
MAX_GLOSSARY_BYTES = 2**20

_DOCUMENTS = (b"PK\x03\x04", b"%PDF-", b"{\\rtf", b"\xd0\xcf\x11\xe0")
_TERM_SEPARATOR = re.compile(r"[;\t，、；،]|,(?!\d)|(?<!\d),")
_BULLET = re.compile(r"^[-*•]\s+")

_TIME = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}(?:[.,:]\d{1,6})?"
_CUE_TIMES = re.compile(rf"{_TIME}\s*-{{1,2}}\s?>\s*{_TIME}")
#: As Whisper's command line prints them, before each line.
_PRINTED_TIMES = re.compile(rf"^\[{_CUE_TIMES.pattern}\]")
_SRT_MARKUP = re.compile(r"</?(?:[bisu]|font(?:\s[^<>]{0,200})?)>|\{\\[^{}]{0,200}\}", re.IGNORECASE)
_VTT_MARKUP = re.compile(r"<rt>[^<>]*|<[^<>\s][^<>]*>")
_ENTITY = re.compile(r"&#?\w{1,10};")


def read_text(path: str | os.PathLike[str], *, max_bytes: int = MAX_BYTES) -> str:
    """The file's text, whatever its encoding, with a plain newline ending each line."""
    file = Path(path)
    data = _read_bytes(file, max_bytes)
    text = None if data.startswith(_DOCUMENTS) else decode(data)
    if text is None:
        raise FileError(f"{file} is not plain text in a known encoding; save it as text, in UTF-8.")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def read_glossary(path: str | os.PathLike[str]) -> tuple[str, ...]:
    """Distinct terms, from lines, commas, semicolons or tabs. A line starting with "# " is a comment."""
    lines = [line for line in _lines(path, MAX_GLOSSARY_BYTES) if not line.startswith("# ")]
    cells = (cell for line in lines for cell in _TERM_SEPARATOR.split(_BULLET.sub("", line)))
    terms = (" ".join(cell.strip().strip('"“”').split()) for cell in cells)
    return tuple(dict.fromkeys(filter(None, terms)))


def read_transcript_text(path: str | os.PathLike[str]) -> str:
    """The spoken text of a txt, SRT or VTT file, told apart by content: a cue or paragraph a line."""
    lines = _lines(path, MAX_BYTES)
    opening = [line for line in lines if line][:5]
    if opening and opening[0].startswith("WEBVTT"):
        spoken = [_unescape(_VTT_MARKUP.sub("", cue)) for cue in _cue_texts(lines, is_vtt=True)]
    elif any(map(_CUE_TIMES.match, opening)):
        spoken = [_unescape(_SRT_MARKUP.sub("", cue)) for cue in _cue_texts(lines, is_vtt=False)]
    else:
        spoken = [_PRINTED_TIMES.sub("", line) for line in lines]
    text = "\n".join(filter(None, (" ".join(line.replace("\u2060", "").split()) for line in spoken)))
    if not text:
        raise FileError(f"{Path(path)} holds no text; choose the file with the transcript.")
    return text


def _read_bytes(file: Path, max_bytes: int) -> bytes:
    try:
        if file.is_dir():
            raise FileError(f"{file} is a folder; choose a file in it.")
        with file.open("rb") as stream:
            # A pipe has no size to ask for.
            data = None if os.fstat(stream.fileno()).st_size > max_bytes else stream.read(max_bytes + 1)
    except FileNotFoundError as error:
        raise FileError(f"There is no file {file}; check the path.") from error
    except OSError as error:
        raise FileError(
            f"Can't read {file} ({error.strerror}); check the path and its permissions."
        ) from error
    if data is None or len(data) > max_bytes:
        raise FileError(
            f"{file} is over the limit of {max_bytes >> 20} MB for such text; is it the right file?"
        )
    return data


def _lines(path: str | os.PathLike[str], max_bytes: int) -> list[str]:
    # Files that were joined end to end have byte order marks inside.
    return [line.strip() for line in read_text(path, max_bytes=max_bytes).replace("\ufeff", "").splitlines()]


def _cue_texts(lines: list[str], *, is_vtt: bool) -> list[str]:
    """Everything between one cue's times and the next, less numbers, names and comments."""
    cues: list[list[str]] = []
    in_comment = False
    filled = [index for index, line in enumerate(lines) if line]
    for index, following in zip(filled, [*filled[1:], None], strict=False):
        line = lines[index]
        after_blank = index > 0 and not lines[index - 1]
        if after_blank:
            in_comment = is_vtt and line.split()[0] in ("NOTE", "STYLE", "REGION")
        if _CUE_TIMES.match(line):
            cues.append([])
            in_comment = False
        elif cues and not in_comment:
            before_times = following is not None and _CUE_TIMES.match(lines[following]) is not None
            adjoins = following == index + 1
            is_number = line.isdigit() and (adjoins or (after_blank and bool(cues[-1])))
            if not (before_times and (is_number or (is_vtt and adjoins and after_blank))):
                cues[-1].append(line)
    return [_join(cue) for cue in cues]


def _join(lines: list[str]) -> str:
    """A line break between two Han or kana characters stands for no space."""
    return re.sub("(?<=[\u3001-\u9fff\uff01-\uff9f])\n(?=[\u3001-\u9fff\uff01-\uff9f])", "", "\n".join(lines))


def _unescape(text: str) -> str:
    # Only whole entities: html.unescape alone would turn "R&D&notes" into symbols.
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
