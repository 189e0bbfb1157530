"""Asking how to find the speakers of a transcript."""

from PySide6.QtWidgets import QFormLayout, QWidget

from stillvoice.options import MAX_SPEAKERS
from stillvoice_app.base.locale import shown, tr, trc
from stillvoice_app.base.wording import size
from stillvoice_app.gui import wording
from stillvoice_app.gui.widgets.basics import choice, label
from stillvoice_app.gui.widgets.dialogs import Dialog
from stillvoice_app.gui.widgets.wrapping import CheckBox
from stillvoice_models.base.phrases import sentences


class SpeakersDialog(Dialog):
    def __init__(self, title: str, download_bytes: int, parent: QWidget, *, has_given: bool) -> None:
        """`has_given` says whether a person, or another program, gave any segment its speaker."""
        super().__init__(tr("Find speakers"), parent)
        self.setMinimumWidth(440)
        counts = ((str(count), wording.people(count)) for count in range(1, MAX_SPEAKERS + 1))
        self.count = choice(tr("Who speaks"), [("", tr("Count them automatically")), *counts])
        self.afresh = CheckBox(tr("Also &replace the speakers that were set by hand or imported"))
        form = QFormLayout()
        form.addRow(self.count.accessibleName(), self.count)
        text = tr("No word changes, names carry over, and you can undo it in one step.")
        if download_bytes:
            needs = tr(
                "It needs two small models, which are downloaded once ({size}).", size=size(download_bytes)
            )
            text = shown(sentences(text, needs))
        heading, detail = label(title, scale=1.2, bold=True, wrap=True), label(text, "muted", wrap=True)
        buttons = self.buttons(tr("Download and find") if download_bytes else trc("speakers", "Find"))
        self.lay_out(heading, detail, 6, form, self.afresh, 6, buttons)
        self.afresh.setVisible(has_given)
