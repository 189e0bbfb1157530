"""JSON, the one format that keeps everything and can be read back."""

import json
import math
import os
from pathlib import Path

from stillvoice.errors import FileError
from stillvoice.transcript import Transcript
from stillvoice.transcript.serialization import transcript_from_dict, transcript_to_dict

#: Ten hours of speech take about 10 MB.
MAX_BYTES = 256 * 2**20


def dumps(transcript: Transcript) -> str:
    from stillvoice.doubts import places_to_check

    places = [
        {"start": p.start, "end": p.end, "text": p.text, "reason": p.reason, "score": p.score}
        for p in places_to_check(transcript)
        if all(map(math.isfinite, (p.start, p.end, p.score)))
    ]
    fields = []
    # An item a line can be read and compared by eye, at half the size of full indentation.
    for key, value in {**transcript_to_dict(transcript), "places_to_check": places}.items():
        if value and isinstance(value, list):
            fields.append(f'  "{key}": [\n    ' + ",\n    ".join(map(_strict, value)) + "\n  ]")
        else:
            fields.append(f'  "{key}": {_strict(value)}')
    return "{\n" + ",\n".join(fields) + "\n}\n"


def load(path: str | os.PathLike[str]) -> Transcript:
    """Read JSON saved by Stillvoice or by openai-whisper."""
    from stillvoice.imports.text_files import read_text

    file = Path(path)
    text = read_text(file, max_bytes=MAX_BYTES)
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        where = f" (line {error.lineno})" if isinstance(error, json.JSONDecodeError) else ""
        raise FileError(f"{file} is not valid JSON{where}; use a transcript saved as JSON.") from error
    try:
        return transcript_from_dict(data)
    except FileError as error:
        raise FileError(f"{file}: {error}") from error


def _strict(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, default=float)
