"""The limits that shape subtitle cues."""

from dataclasses import asdict
from typing import Any

from PySide6.QtWidgets import QWidget

from stillvoice.exports import SubtitleStyle
from stillvoice_app.base.locale import tr, trc
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.actions import without_mnemonic
from stillvoice_app.gui.widgets.basics import STRETCH, button, column, form_layout, frame, label, scrolling
from stillvoice_app.gui.widgets.decimal_box import DecimalBox
from stillvoice_app.gui.widgets.dialogs import Dialog
from stillvoice_app.gui.widgets.wrapping import CheckBox

# Translators: seconds, after a number.
_SECONDS = f" {trc('unit', 's')}"
# Field, label, lowest, highest, decimals, step and unit.
_LIMITS = (
    ("line_width", tr("&Characters a line"), 0, 500, 0, 1, ""),
    ("max_lines", tr("&Lines a subtitle"), 1, 10, 0, 1, ""),
    ("min_duration", tr("&Shortest subtitle"), 0, 600, 2, 0.1, _SECONDS),
    ("max_duration", tr("L&ongest subtitle"), 0.1, 600, 1, 0.5, _SECONDS),
    ("gap", tr("&Gap between subtitles"), 0, 2, 3, 0.01, _SECONDS),
    ("reading_speed", tr("&Reading speed"), 1, 1000, 0, 1, f" {trc('unit', 'characters/s')}"),
    ("max_pause", tr("&Pause that ends a subtitle"), 0, 600, 1, 0.1, _SECONDS),
)
#: The margins and the scroll bar.
_BESIDE_THE_PAGE = 60


class SubtitleDialog(Dialog):
    def __init__(self, preferences: Preferences, parent: QWidget) -> None:
        super().__init__(tr("Subtitle limits"), parent)
        self._preferences = preferences
        self.boxes: dict[str, DecimalBox] = {}
        form = form_layout()
        for name, text, lowest, highest, decimals, step, unit in _LIMITS:
            box = self.boxes[name] = DecimalBox(decimals=decimals, singleStep=step, suffix=unit)
            box.setRange(lowest, highest)
            box.setMinimumHeight(28)
            box.setAccessibleName(without_mnemonic(text))
            form.addRow(text, box)
        self.boxes["line_width"].setSpecialValueText(tr("By language"))
        self.word_marks = CheckBox(tr("Mark when each &word is spoken, in VTT, ASS and LRC"))
        self.speaker_names = CheckBox(tr("Open each turn with its speaker's &name, in SRT and LRC"))
        form.addRow(self.word_marks)
        form.addRow(self.speaker_names)
        restore = button(tr("Restore defaults"), lambda: self._show(SubtitleStyle()), "flat")
        note = label(
            tr("These shape exported subtitles. No word is dropped to meet them, and fixed cues stay."),
            "muted",
            wrap=True,
        )
        buttons = self.buttons(tr("Save"), restore)
        page = frame(column(note, form, STRETCH, spacing=14, margins=(0, 0, 6, 0)))
        self.lay_out(scrolling(page), self.problem, buttons, spacing=14)
        self.fit(max(500, page.minimumSizeHint().width() + _BESIDE_THE_PAGE), 480)
        self._show(preferences.now.subtitles)

    def save(self) -> None:
        fields: dict[str, Any] = asdict(self._shown)
        for name, box in self.boxes.items():
            if box.value() != round(fields[name] or 0, box.decimals()):  # 5/6 s stays exact if untouched
                fields[name] = box.value()
        fields["line_width"] = int(fields["line_width"] or 0) or None
        fields["max_lines"] = int(fields["max_lines"])
        fields["word_marks"] = self.word_marks.isChecked()
        fields["speaker_names"] = self.speaker_names.isChecked()
        self._preferences.update(subtitles=SubtitleStyle(**fields))

    def _show(self, style: SubtitleStyle) -> None:
        self._shown = style
        self.word_marks.setChecked(style.word_marks)
        self.speaker_names.setChecked(style.speaker_names)
        for name, box in self.boxes.items():
            box.setValue(getattr(style, name) or 0)
