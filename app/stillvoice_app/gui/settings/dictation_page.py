"""The page of Settings that switches dictation on."""

from typing import Any

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QKeySequenceEdit, QWidget

from stillvoice_app.base.hotkey import Hotkey
from stillvoice_app.base.locale import tr, trc
from stillvoice_app.desktop import autostart
from stillvoice_app.desktop.platforms import has_keyboard, open_keyboard
from stillvoice_app.gui.widgets.basics import STRETCH, column, frame, label, row
from stillvoice_app.gui.widgets.wrapping import CheckBox
from stillvoice_app.settings import Settings

_HOW = tr(
    "Hold the key and speak, or press it once to start and again to stop. The text appears at the cursor, "
    "and Escape cancels. The microphone is open only while you dictate."
)
_WITHOUT_KEYBOARD = tr(
    "This desktop lets no program take a key or insert text. In its keyboard settings, give a shortcut "
    "the command “stillvoice dictate --toggle”. The text is then offered for copying."
)


class DictationPage(QWidget):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self.switch = CheckBox(tr("Dictate into other programs"))
        self.key = QKeySequenceEdit(QKeySequence(settings.dictation_key), maximumSequenceLength=1)
        for part in (self.key, *self.key.findChildren(QWidget)):
            part.setAccessibleName(tr("Dictation key"))
        self.tray = CheckBox(tr("Stay in the tray when the window is closed"))
        self.autostart = CheckBox(tr("Start with the computer"))
        self.history = CheckBox(tr("Keep the text of each dictation in the library"))
        self.tray.setChecked(settings.stays_in_tray)
        self.autostart.setChecked(autostart.is_chosen())
        self.history.setChecked(settings.keeps_dictations)
        logo = label(tr("Meta is the Windows key."), "muted", scale=0.92, wrap=True)
        key = frame(row(label(trc("keyboard", "Key")), self.key, logo, spacing=20, grow=logo))
        details = frame(column(key, self.tray, self.autostart, self.history, spacing=12, margins=(0, 10)))
        if not has_keyboard():
            key.hide()
        hint = label(_HOW if has_keyboard() else _WITHOUT_KEYBOARD, "muted", scale=0.92, wrap=True)
        self.setLayout(column(self.switch, hint, details, STRETCH, margins=(0, 18)))
        details.setEnabled(False)
        self.switch.toggled.connect(details.setEnabled)
        self.switch.setChecked(settings.dictates)

    def choices(self) -> dict[str, Any]:
        """The settings' new values. Raises OptionError for a key that can't be had."""
        before, is_on = self._settings, self.switch.isChecked()
        key = self.key.keySequence().toString() if is_on else before.dictation_key
        is_ours = before.dictates and Hotkey.parse(key) == Hotkey.parse(before.dictation_key)
        if is_on and not is_ours and (trial := open_keyboard(Hotkey.parse(key))):
            trial.close()
        return {
            "dictates": is_on,
            "dictation_key": key,
            "stays_in_tray": self.tray.isChecked(),
            "keeps_dictations": self.history.isChecked(),
        }

    def apply_autostart(self) -> None:
        if (wanted := self.switch.isChecked() and self.autostart.isChecked()) != autostart.is_chosen():
            autostart.choose(wanted)
