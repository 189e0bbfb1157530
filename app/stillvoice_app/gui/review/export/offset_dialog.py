"""The time at which exports start."""

from PySide6.QtWidgets import QFormLayout, QWidget

from stillvoice.exports.offsets import SOURCE, is_source
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.basics import choice, field, label, select
from stillvoice_app.gui.widgets.dialogs import Dialog
from stillvoice_app.gui.widgets.wrapping import wrapping_row

_STARTS = {"": tr("Zero"), SOURCE: tr("The recording's timecode"), "typed": tr("Another time")}


class OffsetDialog(Dialog):
    def __init__(self, preferences: Preferences, parent: QWidget) -> None:
        super().__init__(tr("Start time"), parent)
        self._preferences, offset = preferences, preferences.now.export_offset
        self.starts = choice(tr("Times start at"), _STARTS.items())
        self.time = field(
            tr("The start time"),
            # Translators: two examples of what may be typed.
            tr("{timecode}, or {seconds}", timecode="10:00:00:00", seconds="-2.5"),
            "" if is_source(offset) else offset,
        )
        select(self.starts, SOURCE if is_source(offset) else offset and "typed")
        form = QFormLayout(horizontalSpacing=20)
        self.time.setMinimumWidth(self.fontMetrics().horizontalAdvance(self.time.placeholderText()) + 24)
        form.addRow(
            name := label(tr("&Times start at")), wrapping_row(self.starts, self.time, grow=self.time)
        )
        name.setBuddy(self.starts)
        note = label(
            tr(
                "This moves the times of all exports and quotes, until you change it. "
                "A recording without a timecode starts at zero."
            ),
            "muted",
            wrap=True,
        )
        self.lay_out(note, form, self.problem, self.buttons(tr("Save")), spacing=14)
        note.setMinimumWidth(480)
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
