"""The key that every request must carry."""

import re
import secrets
from typing import Any

from stillvoice import FileError, OptionError
from stillvoice_app.base.versioned_file import VersionedFile

VERSION = 1


def require_key(key: str) -> str:
    if not re.fullmatch(r"[!-~]{1,512}", key):
        raise OptionError("A key has 1 to 512 ASCII characters and no spaces; give such a one, or none.")
    return key


def stored_key() -> str:
    """It is made on first use, and again if its file is damaged."""
    file = VersionedFile("server.json", VERSION, private=True)
    if key := file.read(_parse):
        return key
    if file.path.exists():
        raise FileError(file.problem)
    file.write({"key": (key := f"sk-{secrets.token_hex(24)}")})
    return key


def _parse(data: dict[str, Any]) -> str:
    return require_key(data["key"])
