"""Reading a glossary as people type it."""

import os
import re

from stillvoice.imports.text_files import Imported, read_lines

MAX_BYTES = 2**20

_TERM_SEPARATOR = re.compile(r"[;\t，、；،]|,(?!\d)|(?<!\d),")
_BULLET = re.compile(r"^[-*•]\s+")


def read_glossary(path: str | os.PathLike[str], encoding: str | None = None) -> Imported[tuple[str, ...]]:
    """Distinct terms, from lines, commas, semicolons or tabs. A line starting with "# " is a comment."""
    lines, guess = read_lines(path, encoding, MAX_BYTES)
    # "sep=;" tells Excel a CSV file's separator.
    listed = (_BULLET.sub("", line) for line in lines if not line.startswith(("# ", "sep=")))
    cells = (cell for line in listed for cell in _TERM_SEPARATOR.split(line))
    terms = (" ".join(cell.strip().strip('"“”').split()) for cell in cells)
    return Imported(tuple(dict.fromkeys(filter(None, terms))), guess)
