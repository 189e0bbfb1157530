"""The transcript as a text document, one paragraph for each segment.

Qt edits the text, so input methods, selection and screen readers behave as they do everywhere. Each
change is then read back into the draft, which owns the times and the undo history.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import QMimeData, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QTextBlock,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QFrame, QPlainTextDocumentLayout, QPlainTextEdit

from stillvoice.editing.draft import Change, Draft
from stillvoice.editing.text import common_ends, from_utf16, joiner, line_of, to_utf16
from stillvoice.text.spacing import controls_as_spaces
from stillvoice.transcript import Segment

MAX_PASTE_CHARACTERS = 200_000
PARAGRAPH_GAP = 12
#: Past this many splices, setting the whole text anew is quicker than making each.
MANY_SPLICES = 300
_KEEP = QTextCursor.MoveMode.KeepAnchor
_Key = QKeySequence.StandardKey


class _SpacedLayout(QPlainTextDocumentLayout):
    """The plain layout ignores paragraph margins, but only it stays quick with ten thousand paragraphs."""

    def blockBoundingRect(self, block: QTextBlock) -> QRectF:
        box = super().blockBoundingRect(block)
        return box.adjusted(0, 0, 0, PARAGRAPH_GAP) if block.isValid() else box


class Editor(QPlainTextEdit):
    #: The user changed the draft.
    edited = Signal()
    #: The draft's segments changed, for any reason.
    refreshed = Signal()
    #: A segment's index and an offset in its line.
    word_clicked = Signal(int, int)
    refused = Signal(str)
    escaped = Signal()
    menu_requested = Signal(QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.draft = Draft()
        self.right_to_left = False
        self._writing = False
        document = QTextDocument(self)
        self._layout = _SpacedLayout(document)
        document.setDocumentLayout(self._layout)
        self.setDocument(document)
        self.setUndoRedoEnabled(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTabChangesFocus(True)
        self.setAcceptDrops(False)  # dropped files are the window's business
        self.setAccessibleName("Transcript")
        self.setAccessibleDescription("Enter splits a segment. Backspace at its start joins it to the last.")
        self.set_editable(False)
        document.contentsChange.connect(self._read_back)

    def set_editable(self, editable: bool) -> None:
        self.setReadOnly(not editable)
        if not editable:
            flags = Qt.TextInteractionFlag
            self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)

    def show_draft(self, draft: Draft, *, right_to_left: bool = False) -> None:
        self.draft, self.right_to_left = draft, right_to_left
        option = self.document().defaultTextOption()
        side = Qt.AlignmentFlag.AlignRight if right_to_left else Qt.AlignmentFlag.AlignLeft
        option.setAlignment(side | Qt.AlignmentFlag.AlignAbsolute)
        # An Arabic sentence that opens with a Latin name still runs from the right.
        directions = Qt.LayoutDirection
        option.setTextDirection(directions.RightToLeft if right_to_left else directions.LayoutDirectionAuto)
        with self._own_writing():
            self.setExtraSelections([])
            self.setPlainText("\n".join(map(line_of, draft.segments)))
            self.document().setDefaultTextOption(option)

    def extend(self, segments: Sequence[Segment]) -> None:
        """Add segments at the end. This is not an edit, and can't be undone."""
        if not segments:
            return
        caret = self.textCursor()
        anchor, position, scroll = caret.anchor(), caret.position(), self.verticalScrollBar().value()
        with self._own_writing():
            self._splice_text(len(self.draft.segments), 0, segments, not self.draft.segments)
            self.draft.segments += segments
        if self.textCursor().position() != position:  # it stood at the end, and was pushed along
            caret.setPosition(anchor)
            caret.setPosition(position, _KEEP)
            self.setTextCursor(caret)
            self.verticalScrollBar().setValue(scroll)

    def apply(self, change: Change) -> None:
        self.draft.apply(change)
        self._show_change(change, follow=False)

    def undo(self) -> None:
        if not self.isReadOnly():
            self._show_change(self.draft.undo(), follow=True)

    def redo(self) -> None:
        if not self.isReadOnly():
            self._show_change(self.draft.redo(), follow=True)

    def cursor_at(self, index: int, first: int = 0, last: int | None = None) -> QTextCursor:
        """A cursor at a character of a segment's line, selecting up to `last`."""
        block = self.document().findBlockByNumber(index)
        cursor, line = QTextCursor(block), block.text()
        cursor.setPosition(block.position() + to_utf16(line, first))
        if last is not None:
            cursor.setPosition(block.position() + to_utf16(line, last), _KEEP)
        return cursor

    def place_of(self, position: int) -> tuple[int, int]:
        """The segment index and line offset of a position in the document."""
        block = self.document().findBlock(position)
        return block.blockNumber(), from_utf16(block.text(), position - block.position())

    def selected_segments(self) -> range:
        cursor = self.textCursor()
        first, _ = self.place_of(cursor.selectionStart())
        last, offset = self.place_of(cursor.selectionEnd())
        return range(first, min(len(self.draft.segments), last + (offset > 0 or last == first)))

    def visible_blocks(self) -> Iterator[tuple[QTextBlock, QRectF]]:
        block = self.firstVisibleBlock()
        top = self.blockBoundingGeometry(block).translated(self.contentOffset()).top()
        while block.isValid() and top < self.viewport().height():
            box = self.blockBoundingRect(block).translated(0, top)
            if block.blockNumber() < len(self.draft.segments):
                yield block, box
            top, block = box.bottom(), block.next()

    def is_in_view(self, index: int, offset: int = 0) -> bool:
        box = self.cursorRect(self.cursor_at(index, offset)) if self._is_near(index) else None
        return box is not None and box.top() >= 0 and box.bottom() <= self.viewport().height()

    def scroll_to(self, index: int, offset: int = 0) -> None:
        """Bring a place into view, leaving the caret where it is."""
        if not self.is_in_view(index, offset):
            cursor = self.cursor_at(index, offset)
            block = cursor.block()
            self.blockBoundingRect(block)  # lays it out
            row = block.layout().lineForTextPosition(cursor.positionInBlock()).lineNumber()
            self.verticalScrollBar().setValue(block.firstLineNumber() + row - 2)

    def scroll_to_top(self, index: int) -> None:
        self.verticalScrollBar().setValue(self.document().findBlockByNumber(index).firstLineNumber())

    def select(self, index: int, first: int, last: int | None = None) -> None:
        in_view = self.is_in_view(index, first)
        self.setTextCursor(self.cursor_at(index, first, last))
        if not in_view:
            self.centerCursor()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(_Key.Undo):
            self.undo()
        elif event.matches(_Key.Redo):
            self.redo()
        elif event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        elif self.isReadOnly():
            super().keyPressEvent(event)
        elif event.matches(_Key.InsertParagraphSeparator) or event.matches(_Key.InsertLineSeparator):
            self.split()
        elif not self._merges(event):
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.draft.end_undo_step()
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
            self.refused.emit(f"That is over {MAX_PASTE_CHARACTERS:,} characters; paste it in smaller parts.")
        elif text and not self.isReadOnly():
            self.draft.end_undo_step()
            self.textCursor().insertText(
                "\n".join(controls_as_spaces(line) for line in text.splitlines() if line)
            )
            self.draft.end_undo_step()
            self.ensureCursorVisible()

    def createMimeDataFromSelection(self) -> QMimeData:
        data = QMimeData()
        data.setText(self.textCursor().selectedText().replace("\u2029", "\n"))
        return data

    def split(self) -> None:
        """Start a new segment at the caret, dropping the spaces around it."""
        cursor, document = self.textCursor(), self.document()
        first, last = cursor.selectionStart(), cursor.selectionEnd()
        while first and document.characterAt(first - 1) == " ":
            first -= 1
        while document.characterAt(last) == " ":
            last += 1
        self._overtype(first, last, "\n")

    def merge(self, index: int) -> None:
        """Join a segment to the one before it."""
        if 0 < index < len(self.draft.segments):
            block = self.document().findBlockByNumber(index)
            self._overtype(
                block.position() - 1, block.position(), joiner(block.previous().text(), block.text())
            )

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
        cursor.setPosition(last, _KEEP)
        cursor.insertText(text)
        self.setTextCursor(cursor)

    def _is_near(self, index: int) -> bool:
        return (
            0 <= index - self.firstVisibleBlock().blockNumber() <= self.viewport().height() // PARAGRAPH_GAP
        )

    def _read_back(self, position: int, removed: int, added: int) -> None:
        if self._writing or not self.draft.segments:
            return
        document = self.document()
        block = document.findBlock(position)
        first = block.blockNumber()
        # Qt's count may include the document's final, invisible paragraph mark.
        last = document.findBlock(min(position + added, document.characterCount() - 1)).blockNumber()
        lines = []
        for _ in range(first, last + 1):
            lines.append(controls_as_spaces(block.text()))
            block = block.next()
        count = len(lines) - (document.blockCount() - len(self.draft.segments))
        if self.draft.retype(first, count, lines):
            self.edited.emit()
            self.refreshed.emit()

    @contextmanager
    def _own_writing(self) -> Iterator[None]:
        self._writing = True
        try:
            yield
        finally:
            self._writing = False
        self.refreshed.emit()

    def _show_change(self, change: Change, *, follow: bool) -> None:
        if not change:
            return
        if len(change) > MANY_SPLICES:
            self._show_anew()
        else:
            self._show_splices(change, follow=follow)
        self.set_editable(bool(self.draft.segments))
        self.edited.emit()

    def _show_anew(self) -> None:
        index, offset = self.place_of(self.textCursor().position())
        top, last = self.firstVisibleBlock().blockNumber(), max(0, len(self.draft.segments) - 1)
        self.show_draft(self.draft, right_to_left=self.right_to_left)
        self.setTextCursor(self.cursor_at(min(index, last), offset))
        self.scroll_to_top(min(top, last))

    def _show_splices(self, change: Change, *, follow: bool) -> None:
        total = len(self.draft.segments) - sum(len(new) - len(old) for _, old, new in change)
        caret = None
        with self._own_writing():
            batch = QTextCursor(self.document())
            batch.beginEditBlock()
            for first, old, new in change:
                caret = self._splice_text(first, len(old), new, total == 0) or caret
                total += len(new) - len(old)
            batch.endEditBlock()
        if follow and caret:
            self.setTextCursor(caret)
        elif follow and self.draft.segments:
            self.scroll_to(min(change[-1].first, len(self.draft.segments) - 1))

    def _splice_text(self, first: int, count: int, new: Sequence[Segment], empty: bool) -> QTextCursor | None:
        """Rewrite only the characters that differ, so the caret and the view stay put."""
        document = self.document()
        # Taking in a neighbour turns adding or removing whole paragraphs into plain replacement.
        low = max(0, first - 1) if not (count and new) else first
        high = min(document.blockCount(), first + count + (not (count and new)))
        old_lines = [] if empty else [document.findBlockByNumber(n).text() for n in range(low, high)]
        new_lines = [*old_lines[: first - low], *map(line_of, new), *old_lines[first - low + count :]]
        was, now = "\n".join(old_lines), "\n".join(new_lines)
        if was == now:
            return None
        head, tail = common_ends(was, now)
        cursor = QTextCursor(document.findBlockByNumber(low))
        origin = cursor.position()
        cursor.setPosition(origin + to_utf16(was, head))
        cursor.setPosition(origin + to_utf16(was, len(was) - tail), _KEEP)
        cursor.insertText(now[head : len(now) - tail])
        return cursor
