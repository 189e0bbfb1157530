"""Opening the window on the transcript that it last showed."""

from PySide6.QtCore import QTimer

from stillvoice_app.gui.parts import Parts

#: Going through the list with the arrow keys should not write the settings at each step.
_SETTLED_MS = 3000


class Reopening:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._settling = QTimer(parts, singleShot=True, interval=_SETTLED_MS)
        self._settling.timeout.connect(self._remember)
        parts.area.switched.connect(self._settling.start)
        self._starting = QTimer(parts, singleShot=True)
        self._starting.timeout.connect(self._reopen)
        self._starting.start(0)

    def close(self) -> None:
        self._parts.area.switched.disconnect(self._settling.start)
        self._starting.stop()
        if self._settling.isActive():
            self._settling.stop()
            self._remember()

    def _remember(self) -> None:
        self._parts.preferences.update(last_entry=self._parts.area.entry_id)

    def _reopen(self) -> None:
        area, last = self._parts.area, self._parts.preferences.now.last_entry
        if area.entry_id is None and area.page is None:
            for entry in self._parts.library_panel.listed:
                if entry.id == last:
                    area.show_entry(entry.id)
