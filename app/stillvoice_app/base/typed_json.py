"""Typed values as JSON and back.

msgspec checks the types. The text is the standard library's, because msgspec's own refuses the lone
surrogates that a file's name can hold.
"""

import json
from pathlib import Path
from typing import Any

import msgspec

from stillvoice_models.base.phrases import Phrase, phrase_from_dict, phrase_to_dict

#: What reading JSON of the wrong shape raises.
UNREADABLE = (ValueError, TypeError, LookupError, RecursionError)


def encode(value: object) -> bytes:
    return json.dumps(msgspec.to_builtins(value, enc_hook=_plain)).encode()


def decode(line: bytes, kind: Any) -> Any:
    """What `encode` gave, as a `kind`, with its phrases."""
    return convert(json.loads(line, object_hook=_with_phrase), kind)


def convert(parsed: object, kind: Any) -> Any:
    """What `json.loads` gave, as a `kind`."""
    return msgspec.convert(parsed, kind, dec_hook=lambda _, text: Path(text))


def _plain(odd: Any) -> object:
    if isinstance(odd, Phrase):
        return {"english": str.__str__(odd), "phrase": phrase_to_dict(odd)}
    return str(odd) if isinstance(odd, Path) else float(odd)


def _with_phrase(parsed: dict[str, Any]) -> object:
    return phrase_from_dict(parsed["english"], parsed["phrase"]) if "english" in parsed else parsed
