"""What the keys, the mouse and the clipboard do to the text."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QMimeData, QPoint, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QTextCursor,
)

from stillvoice.editing import long_lines
from stillvoice.editing.text import joiner, line_of
from stillvoice.text.spacing import controls_as_spaces
from stillvoice_app.base.locale import tr, trn
from stillvoice_app.gui.review.documents.shared_draft import SharedDraft
from stillvoice_app.gui.review.text_view.mirror import Mirror
from stillvoice_app.gui.review.text_view.view import KEEP_ANCHOR, TextView

MAX_PASTE_CHARACTERS = 200_000
_Key = QKeySequence.StandardKey


class Editor(TextView):
    #: A segment's index and an offset in its line.
    word_clicked = Signal(int, int)
    refused = Signal(str)
    escaped = Signal()
    menu_requested = Signal(QPoint)

    def __init__(self, draft: SharedDraft) -> None:
        super().__init__(draft)
        self._mirror = Mirror(self)
        self.setTabChangesFocus(True)
        self.setAcceptDrops(False)  # dropped files are the window's business
        self.setAccessibleName(tr("Transcript"))
        self.setAccessibleDescription(
            tr("Enter splits a paragraph. Backspace at its start joins it to the last.")
        )
        for signal in (draft.replaced, draft.completed, draft.changed):
            signal.connect(self._lock_or_unlock)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(_Key.Undo):
            self.draft.undo()
        elif event.matches(_Key.Redo):
            self.draft.redo()
        elif event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        elif self.isReadOnly():
            super().keyPressEvent(event)
        elif event.matches(_Key.InsertParagraphSeparator) or event.matches(_Key.InsertLineSeparator):
            self.split()
        else:
            with self._keeping_lines_short():
                if not self._merges(event):
                    super().keyPressEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        with self._keeping_lines_short():
            super().inputMethodEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.draft.current.end_undo_step()
        cursor = self.textCursor()
        if event.button() == Qt.MouseButton.LeftButton and self.draft.segments and not cursor.hasSelection():
            caret = self.cursorRect()
            # A click in the empty space beside or below the text only places the caret.
            if abs(event.position().x() - caret.x()) < 20 and event.position().y() <= caret.bottom() + 2:
                self.word_clicked.emit(*self.place_of(cursor.position()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() != QContextMenuEvent.Reason.Mouse:
            self.menu_requested.emit(self.viewport().mapToGlobal(self.cursorRect().bottomLeft()))
            return
        clicked, cursor = self.cursorForPosition(event.pos()), self.textCursor()
        if not cursor.selectionStart() <= clicked.position() <= cursor.selectionEnd():
            self.setTextCursor(clicked)
        self.menu_requested.emit(event.globalPos())

    def insertFromMimeData(self, source: QMimeData) -> None:
        text = source.text()
        if len(text) > MAX_PASTE_CHARACTERS:
            self.refused.emit(
                trn(
                    "That is over {count} character; paste it in smaller parts.",
                    "That is over {count} characters; paste it in smaller parts.",
                    MAX_PASTE_CHARACTERS,
                )
            )
        elif text and not self.isReadOnly():
            lines = (controls_as_spaces(line) for line in text.splitlines() if line)
            self.insert_as_one_step("\n".join(piece for line in lines for piece in long_lines.pieces(line)))
            self.ensureCursorVisible()

    def createMimeDataFromSelection(self) -> QMimeData:
        data = QMimeData()
        data.setText(self.textCursor().selectedText().replace("\u2029", "\n"))
        return data

    def insert_as_one_step(self, text: str) -> None:
        self.draft.current.end_undo_step()
        with self._keeping_lines_short():
            self.textCursor().insertText(text)
        self.draft.current.end_undo_step()

    def split(self) -> None:
        """Start a new paragraph at the caret, dropping the spaces around it."""
        cursor, document = self.textCursor(), self.document()
        first, last = cursor.selectionStart(), cursor.selectionEnd()
        while first and document.characterAt(first - 1) == " ":
            first -= 1
        while document.characterAt(last) == " ":
            last += 1
        self._overtype(first, last, "\n")

    def merge(self, number: int) -> None:
        """Join a paragraph to the one before it."""
        if 0 < number < self.blockCount():
            block = self.document().findBlockByNumber(number)
            self._overtype(
                block.position() - 1, block.position(), joiner(block.previous().text(), block.text())
            )

    @contextmanager
    def _keeping_lines_short(self) -> Iterator[None]:
        """Divide the caret's segment if an edit leaves it too long, in the same undo step."""
        size = self.document().characterCount(), self.blockCount()
        yield
        if size == (self.document().characterCount(), self.blockCount()):
            return
        index, _ = self.caret()
        if gaps := [
            self.cursor_at(index, *gap) for gap in long_lines.breaks(line_of(self.draft.segments[index]))
        ]:
            cursor = QTextCursor(self.document())
            cursor.beginEditBlock()
            for gap in reversed(gaps):
                gap.insertText("\n")
            cursor.endEditBlock()
            self.draft.current.join_last_steps()
            self.refused.emit(
                trn(
                    "A segment holds {count} character, so this one was divided.",
                    "A segment holds {count} characters, so this one was divided.",
                    long_lines.MAX_LINE_CHARACTERS,
                )
            )

    def _lock_or_unlock(self) -> None:
        self.setReadOnly(not self.draft.editable)
        if self.isReadOnly():
            flags = Qt.TextInteractionFlag
            self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)

    def _merges(self, event: QKeyEvent) -> bool:
        cursor = self.textCursor()
        if cursor.hasSelection():
            return False
        if event.key() == Qt.Key.Key_Backspace and cursor.atBlockStart():
            self.merge(cursor.blockNumber())
        elif event.key() == Qt.Key.Key_Delete and cursor.atBlockEnd():
            self.merge(cursor.blockNumber() + 1)
        else:
            return False
        return True

    def _overtype(self, first: int, last: int, text: str) -> None:
        cursor = self.textCursor()
        cursor.setPosition(first)
        cursor.setPosition(last, KEEP_ANCHOR)
        cursor.insertText(text)
        self.setTextCursor(cursor)
