"""The current settings, saved and announced as they change."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from stillvoice import StillvoiceError
from stillvoice_app.settings import SettingsFile


class Preferences(QObject):
    changed = Signal()
    problem = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.file = SettingsFile()
        self.now = self.file.load()

    def update(self, **changes: Any) -> None:
        updated = replace(self.now, **changes)
        if updated != self.now:
            self.now = updated
            try:
                self.file.save(updated)
            except StillvoiceError as error:
                self.problem.emit(str(error))
            self.changed.emit()
