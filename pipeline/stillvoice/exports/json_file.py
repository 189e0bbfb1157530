"""JSON, the one format that keeps everything and can be read back."""

import json
import math

from stillvoice.doubts import places_to_check
from stillvoice.transcript import Transcript
from stillvoice.transcript.serialization import transcript_to_dict


def dumps(transcript: Transcript) -> str:
    places = [
        {"start": p.start, "end": p.end, "text": p.text, "reason": p.reason, "score": p.score}
        for p in places_to_check(transcript)
        if all(map(math.isfinite, (p.start, p.end, p.score)))
    ]
    fields = []
    # An item a line can be read and compared by eye, at half the size of full indentation.
    for key, value in transcript_to_dict(transcript, places_to_check=places).items():
        if value and isinstance(value, list):
            fields.append(f'  "{key}": [\n    ' + ",\n    ".join(map(_strict, value)) + "\n  ]")
        else:
            fields.append(f'  "{key}": {_strict(value)}')
    return "{\n" + ",\n".join(fields) + "\n}\n"


def _strict(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, default=float)
