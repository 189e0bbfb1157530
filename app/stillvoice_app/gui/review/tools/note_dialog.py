"""Writing the note of a highlight."""

from collections.abc import Callable

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from stillvoice import Highlight, StillvoiceError
from stillvoice.editing.highlights import MAX_NOTE_CHARACTERS
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.review.tools.highlight_list import excerpt
from stillvoice_app.gui.widgets.actions import command
from stillvoice_app.gui.widgets.basics import label
from stillvoice_app.gui.widgets.dialogs import Dialog
from stillvoice_models.base.phrases import counted


class NoteDialog(Dialog):
    def __init__(self, highlight: Highlight, keep: Callable[[str], None], parent: QWidget) -> None:
        super().__init__(tr("Note"), parent)
        self._keep = keep
        self.note = QPlainTextEdit(highlight.note, tabChangesFocus=True)
        self.note.setAccessibleName(tr("Note"))
        self.note.moveCursor(QTextCursor.MoveOperation.End)
        command(self, tr("Save the note"), self.accept, "Ctrl+Return", "Ctrl+Enter")
        words = label(excerpt(highlight), "muted", wrap=True, shrinks=True)
        buttons = self.buttons(tr("Save"), label(tr("Ctrl+Enter saves."), "muted"))
        self.lay_out(words, self.note, self.problem, buttons, spacing=12)
        self.resize(460, 260)

    def save(self) -> None:
        if len(note := self.note.toPlainText().strip()) > MAX_NOTE_CHARACTERS:
            raise StillvoiceError(
                counted(
                    "A note holds {count} character; shorten this one.",
                    "A note holds {count} characters; shorten this one.",
                    MAX_NOTE_CHARACTERS,
                )
            )
        self._keep(note)
