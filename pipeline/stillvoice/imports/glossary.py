"""Reading a glossary as people type it, or as a spreadsheet saves it."""

import os
import re
from collections.abc import Iterator

from stillvoice.imports.text_files import Imported, read_text, split_lines

MAX_BYTES = 2**20

_SEPARATOR = r"[;\t，、；،]|,(?!\d)|(?<!\d),"
#: A cell in quotation marks may hold separators, and writes a mark of its own twice.
_CELL = re.compile(
    rf""" *(?:"(?P<quoted>(?:[^"]|"")*+)"|“(?P<curly>[^”]{{0,500}}+)”) *(?:{_SEPARATOR}|$)"""
    rf"|(?P<bare>.*?)(?:{_SEPARATOR}|$)"
)
_BULLET = re.compile(r"^[-*•]\s+")


def read_glossary(path: str | os.PathLike[str], encoding: str | None = None) -> Imported[tuple[str, ...]]:
    """Distinct terms, from lines, commas, semicolons or tabs. A line starting with "# " is a comment."""
    text, guess = read_text(path, encoding, MAX_BYTES)
    # "sep=;" tells Excel a CSV file's separator.
    listed = (_BULLET.sub("", line) for line in split_lines(text) if not line.startswith(("# ", "sep=")))
    return Imported(tuple(dict.fromkeys(term for line in listed for term in split_terms(line))), guess)


def split_terms(line: str) -> Iterator[str]:
    for cell in _CELL.finditer(line):
        text = (cell["quoted"] or "").replace('""', '"') or cell["curly"] or (cell["bare"] or "").strip()
        if term := " ".join((text.strip('"“”') if cell["bare"] else text).split()):
            yield term
