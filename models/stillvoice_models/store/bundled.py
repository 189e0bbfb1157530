"""Prepared models that came inside a frozen program. They are used in place, and never changed."""

import sys
from pathlib import Path


def find(catalogue_name: str | None) -> Path | None:
    bundle = getattr(sys, "_MEIPASS", None)
    if bundle and catalogue_name and (folder := Path(bundle, "models", catalogue_name)).is_dir():
        return folder
    return None
