"""The Open dialogs, which remember their folder."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from stillvoice.audio.suffixes import MEDIA_SUFFIXES
from stillvoice_app.gui.preferences import Preferences

_PATTERNS = " ".join(f"*{suffix}" for suffix in sorted(MEDIA_SUFFIXES))
RECORDINGS = f"Audio and video ({_PATTERNS});;All files (*)"


def ask_for_files(parent: QWidget, preferences: Preferences) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(
        parent,
        "Add recordings",
        preferences.now.last_folder,
        RECORDINGS,
        options=QFileDialog.Option.HideNameFilterDetails,
    )
    return _remembered(names, preferences)


def ask_for_folder(parent: QWidget, preferences: Preferences) -> list[Path]:
    name = QFileDialog.getExistingDirectory(parent, "Add a folder", preferences.now.last_folder)
    return _remembered([name] if name else [], preferences)


def _remembered(names: list[str], preferences: Preferences) -> list[Path]:
    if names:
        preferences.update(last_folder=str(Path(names[0]).parent))
    return [Path(name) for name in names]
