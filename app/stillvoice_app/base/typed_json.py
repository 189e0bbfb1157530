"""Typed values as JSON and back.

msgspec checks the types. The text is the standard library's, because msgspec's own refuses the lone
surrogates that a file's name can hold.
"""

import json
from pathlib import Path
from typing import Any

import msgspec

#: What reading JSON of the wrong shape raises.
UNREADABLE = (ValueError, TypeError, LookupError, RecursionError)


def encode(value: object) -> bytes:
    plain = msgspec.to_builtins(value, enc_hook=lambda odd: str(odd) if isinstance(odd, Path) else float(odd))
    return json.dumps(plain).encode()


def convert(parsed: object, kind: Any) -> Any:
    """What `json.loads` gave, as a `kind`."""
    return msgspec.convert(parsed, kind, dec_hook=lambda _, text: Path(text))
