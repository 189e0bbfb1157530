"""The time at which exports start."""

from PySide6.QtWidgets import QFormLayout, QWidget

from stillvoice.exports.offsets import SOURCE, is_source
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.basics import choice, field, label, row, select
from stillvoice_app.gui.widgets.dialogs import Dialog

_STARTS = {"": "Zero", SOURCE: "The recording's timecode", "typed": "Another time"}


class OffsetDialog(Dialog):
    def __init__(self, preferences: Preferences, parent: QWidget) -> None:
        super().__init__("Start time", parent)
        self._preferences, offset = preferences, preferences.now.export_offset
        self.starts = choice("Times start at", _STARTS.items())
        self.time = field("The start time", "10:00:00:00, or -2.5", "" if is_source(offset) else offset)
        select(self.starts, SOURCE if is_source(offset) else offset and "typed")
        form = QFormLayout()
        form.setHorizontalSpacing(20)
        form.addRow(name := label("&Times start at"), row(self.starts, self.time, grow=self.time))
        name.setBuddy(self.starts)
        note = label(
            "This moves the times of all exports and quotes, until you change it. "
            "A recording without a timecode starts at zero.",
            "muted",
            wrap=True,
        )
        self.lay_out(note, form, self.problem, self.buttons("Save"), spacing=14)
        self.setMinimumWidth(520)
        self.starts.currentIndexChanged.connect(self._offer)
        self._offer()

    def save(self) -> None:
        typed = self.time.isEnabled()
        self._preferences.update(
            export_offset=self.time.text().strip() if typed else self.starts.currentData()
        )

    def show_problem(self, text: str) -> None:
        super().show_problem(text)
        self.adjustSize()

    def _offer(self) -> None:
        self.time.setEnabled(self.starts.currentData() == "typed")
