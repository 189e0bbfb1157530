"""Live captions on standard output."""

import ctypes
import json
import shutil
import sys
import unicodedata
from collections.abc import Iterable
from dataclasses import asdict

from stillvoice import LiveUpdate, Word
from stillvoice.text.spacing import controls_as_spaces
from stillvoice.words.segments import sentences
from stillvoice_app.cli.streams import write_output

_GREY, _PLAIN, _ERASE_REST = "\x1b[90m", "\x1b[0m", "\x1b[K"
_STANDARD_OUTPUT = -11
_VIRTUAL_TERMINAL = 4


class JsonCaptions:
    """Each update as an object on a line of its own."""

    def show(self, update: LiveUpdate) -> None:
        write_output(f"{json.dumps(asdict(update))}\n".encode())

    def interrupt(self) -> None:
        """Messages go to standard error, and need no room."""


class PlainCaptions:
    """Each word as it is confirmed, and a sentence a line."""

    def __init__(self) -> None:
        self._last: Word | None = None

    def show(self, update: LiveUpdate) -> None:
        text = ""
        for word in update.confirmed:
            text += self._break_before(word)
            text += _text([word]) if self._last else _text([word]).lstrip()
            self._last = word
        text += self._break_before(update.provisional[0] if update.provisional else None)
        self._write(text, update)

    def interrupt(self) -> None:
        """Make room for a message."""

    def _break_before(self, word: Word | None) -> str:
        if self._last is None or (word and len(list(sentences([self._last, word]))) == 1):
            return ""
        self._last = None
        return "\n"

    def _write(self, text: str, update: LiveUpdate) -> None:
        if text:
            write_output(text.encode(errors="replace"))


class TerminalCaptions(PlainCaptions):
    """Also shows provisional words in grey. Only the current row is ever redrawn."""

    def __init__(self) -> None:
        super().__init__()
        self._row = ""
        _allow_escapes()

    def interrupt(self) -> None:
        write_output(f"\r{self._row}{_ERASE_REST}{chr(10) if self._row else ''}".encode(errors="replace"))
        self._row = ""

    def _write(self, text: str, update: LiveUpdate) -> None:
        room = max(10, shutil.get_terminal_size().columns - 1)
        *finished, row = (self._row + text).split("\n")
        guess = _text(update.provisional)
        if row and _width(row + guess) > room:
            finished, row = [*finished, row], ""
        self._row, guess = row.lstrip(), guess if row else guess.lstrip()
        while _width(self._row + guess) > room:
            guess = guess[1:]
        rows = "".join(f"{line.lstrip()}{_ERASE_REST}\n" for line in finished)
        write_output(f"\r{rows}{self._row}{_GREY}{guess}{_PLAIN}{_ERASE_REST}".encode(errors="replace"))


def _text(words: Iterable[Word]) -> str:
    return controls_as_spaces("".join(word.word for word in words))


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def _allow_escapes() -> None:
    if sys.platform == "win32":
        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        handle = kernel.GetStdHandle(_STANDARD_OUTPUT)
        if kernel.GetConsoleMode(handle, ctypes.byref(mode)):
            kernel.SetConsoleMode(handle, mode.value | _VIRTUAL_TERMINAL)
