"""TSV and CSV, a segment a row. Times are whole milliseconds, which spreadsheets read alike everywhere."""

import io
import re
from collections.abc import Iterator
from csv import writer

from stillvoice.text.spacing import one_line
from stillvoice.text.timecodes import milliseconds
from stillvoice.transcript import Transcript

#: Where a formula could begin: at a cell's start, or after what another spreadsheet takes for the separator.
#: Those that trim the spaces before a cell run only what starts with an equals sign.
_BEFORE_FORMULA = re.compile(r'^(?=[=+\-@＝＋－＠])|(?<=[,;|،؛])(?="*[=+\-@＝＋－＠]|[\s"]*[=＝])')


def csv(transcript: Transcript) -> str:
    table = io.StringIO()
    # Without the byte order mark, Excel reads the file in the system's code page.
    table.write("\ufeff")
    writer(table).writerows(_rows(transcript))
    return table.getvalue()


def tsv(transcript: Transcript) -> str:
    return "".join("\t".join(map(_tsv_cell, row)) + "\n" for row in _rows(transcript))


def _rows(transcript: Transcript) -> Iterator[tuple[str, ...]]:
    yield "start", "end", "text", "speaker"
    for segment in transcript.segments:
        if text := _text_cell(segment.text):
            start, end = milliseconds(segment.start), milliseconds(segment.end)
            yield str(start), str(end), text, _text_cell(segment.speaker or "")


def _text_cell(text: str) -> str:
    return _BEFORE_FORMULA.sub("'", one_line(text))


def _tsv_cell(cell: str) -> str:
    """Quote only what a spreadsheet would misread, so that splitting at tabs works too."""
    return '"' + cell.replace('"', '""') + '"' if cell.startswith('"') else cell
