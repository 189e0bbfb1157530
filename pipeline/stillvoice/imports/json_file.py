"""Reading a transcript's JSON."""

import json
import os
from dataclasses import replace
from pathlib import Path

from stillvoice.errors import FileError
from stillvoice.imports.text_files import Imported, read_text
from stillvoice.transcript import Transcript

#: Ten hours of speech take about 10 MB.
MAX_BYTES = 256 * 2**20


def load(path: str | os.PathLike[str], *, encoding: str | None = None) -> Transcript:
    """Read JSON saved by Stillvoice or by openai-whisper. A guessed encoding is named in a last notice."""
    read = read_json(path, encoding)
    return replace(read.content, notices=read.content.notices + read.notices)


def read_json(path: str | os.PathLike[str], encoding: str | None = None) -> Imported[Transcript]:
    from stillvoice.transcript.serialization import transcript_from_dict

    file = Path(path)
    text, guess = read_text(file, encoding, MAX_BYTES)
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        where = f" (line {error.lineno})" if isinstance(error, json.JSONDecodeError) else ""
        raise FileError.about(
            file, f"$file is not valid JSON{where}; use a transcript saved as JSON."
        ) from error
    try:
        return Imported(transcript_from_dict(data), guess)
    except FileError as error:
        raise FileError.about(file, f"$file: {error}") from error
