"""The layout of exported text, Markdown and Word documents."""

from dataclasses import replace

from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from stillvoice.exports.document_style import ANALYSIS_LAYOUTS, MAX_INTERVAL
from stillvoice_app.base.locale import tr, trc
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.basics import choice, label, select
from stillvoice_app.gui.widgets.dialogs import Dialog
from stillvoice_app.gui.widgets.wrapping import CheckBox, wrapping_row

LAYOUT_NAMES = {
    "report": tr("Report, with title block and page numbers"),
    "plain": tr("Only the text"),
    "nvivo": tr("For NVivo"),
    "maxqda": tr("For MAXQDA"),
    "atlasti": tr("For ATLAS.ti"),
}
_TIMES = {
    "": tr("On each paragraph, except in plain text"),
    "off": trc("times", "None"),
    "turns": tr("On each turn"),
    "paragraphs": tr("On each paragraph"),
    # Translators: a box with a number of seconds follows.
    "interval": tr("At intervals"),
}
_PAPERS = {"": trc("paper", "Automatic"), "a4": "A4", "letter": tr("US Letter")}


class DocumentDialog(Dialog):
    def __init__(self, preferences: Preferences, parent: QWidget) -> None:
        super().__init__(tr("Document layout"), parent)
        self._preferences, style = preferences, preferences.now.documents
        self.layouts = choice(tr("Layout"), LAYOUT_NAMES.items())
        # Translators: the timestamps in a document.
        self.times, self.paper = choice(tr("Times"), _TIMES.items()), choice(tr("Paper"), _PAPERS.items())
        self.interval = QSpinBox(
            minimum=1, maximum=MAX_INTERVAL, singleStep=30, suffix=f" {trc('unit', 's')}"
        )
        self.interval.setAccessibleName(tr("Seconds from one time to the next"))
        self.interval.setMinimumHeight(28)
        self.line_numbers = CheckBox(tr("&Number the lines in Word"))
        self.highlights = CheckBox(tr("Include &highlights and notes in Word and Markdown"))
        select(self.layouts, style.layout)
        select(self.times, "interval" if isinstance(style.times, int) else style.times or "")
        select(self.paper, style.paper or "")
        self.interval.setValue(style.times if isinstance(style.times, int) else 60)
        self.line_numbers.setChecked(style.line_numbers)
        self.highlights.setChecked(style.highlights)
        form = QFormLayout(horizontalSpacing=20)
        form.addRow(tr("&Layout"), self.layouts)
        form.addRow(times := label(tr("&Times")), wrapping_row(self.times, self.interval, grow=self.times))
        times.setBuddy(self.times)
        form.addRow(tr("&Paper"), self.paper)
        form.addRow(self.line_numbers)
        form.addRow(self.highlights)
        self._about = label(kind="muted", wrap=True)
        parts = self._about, form, self.problem, self.buttons(tr("Save"))
        self.lay_out(*parts, spacing=14)
        self._about.setMinimumWidth(460)
        for box in (self.layouts, self.times):
            box.currentIndexChanged.connect(self._offer)
        self._offer()

    def save(self) -> None:
        times = self.interval.value() if self.times.currentData() == "interval" else self.times.currentData()
        style = replace(
            self._preferences.now.documents,
            layout=self.layouts.currentData(),
            times=times if times and self.times.isEnabled() else None,
            paper=self.paper.currentData() or None,
            line_numbers=self.line_numbers.isChecked(),
            highlights=self.highlights.isChecked(),
        )
        self._preferences.update(documents=style)

    def _offer(self) -> None:
        own_times = self.layouts.currentData() in ANALYSIS_LAYOUTS
        self.times.setEnabled(not own_times)
        self.interval.setVisible(not own_times and self.times.currentData() == "interval")
        self._about.setText(
            tr("This layout sets its own times. Try one file in that program before you export many.")
            if own_times
            else tr("These choices shape exported Word documents, plain text and Markdown.")
        )
