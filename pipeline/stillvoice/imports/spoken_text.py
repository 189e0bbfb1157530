"""Reading what is said in a txt, SRT or VTT file, to align it."""

import html
import os
import re
from pathlib import Path

import regex

from stillvoice.errors import FileError
from stillvoice.imports.text_files import Imported, read_lines
from stillvoice.text.scripts import CJK

#: Ten hours of subtitles take about 1 MB.
MAX_BYTES = 32 * 2**20

_TIME = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}(?:[.,:]\d{1,6})?"
_CUE_TIMES = re.compile(rf"{_TIME}\s*-{{1,2}}\s?>\s*{_TIME}")
#: As Whisper's command line prints them, before each line.
_PRINTED_TIMES = re.compile(rf"^\[{_CUE_TIMES.pattern}\]")
_SRT_MARKUP = re.compile(r"</?(?:[bisu]|font(?:\s[^<>]{0,200})?)>|\{\\[^{}]{0,200}\}", re.IGNORECASE)
_VTT_MARKUP = re.compile(r"<rt>[^<>]*|<[^<>\s][^<>]*>")
_ENTITY = re.compile(r"&#?\w{1,10};")
#: A line break between two Han or kana characters stands for no space.
_BREAK_WITHOUT_SPACE = regex.compile(f"(?<=[{CJK}])\n(?=[{CJK}])")


def read_spoken_text(path: str | os.PathLike[str], encoding: str | None = None) -> Imported[str]:
    """A cue or paragraph a line. The formats are told apart by their content."""
    lines, guess = read_lines(path, encoding, MAX_BYTES)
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
    return Imported(text, guess)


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
    return [_BREAK_WITHOUT_SPACE.sub("", "\n".join(cue)) for cue in cues]


def _unescape(text: str) -> str:
    # Only whole entities: html.unescape alone would turn "R&D&notes" into symbols.
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
