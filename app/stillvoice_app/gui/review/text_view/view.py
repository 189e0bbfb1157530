"""The transcript as a text document, one paragraph for each segment: where things are, and scrolling."""

from collections.abc import Iterator

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QTextBlock, QTextCursor, QTextDocument
from PySide6.QtWidgets import QFrame, QPlainTextDocumentLayout, QPlainTextEdit

from stillvoice.editing.text import from_utf16, to_utf16
from stillvoice_app.gui.review.documents.shared_draft import SharedDraft

PARAGRAPH_GAP = 12
KEEP_ANCHOR = QTextCursor.MoveMode.KeepAnchor


class _SpacedLayout(QPlainTextDocumentLayout):
    """The plain layout ignores paragraph margins, but only it stays quick with ten thousand paragraphs."""

    def blockBoundingRect(self, block: QTextBlock) -> QRectF:
        box = super().blockBoundingRect(block)
        return box.adjusted(0, 0, 0, PARAGRAPH_GAP) if block.isValid() else box


class TextView(QPlainTextEdit):
    def __init__(self, draft: SharedDraft) -> None:
        super().__init__()
        self.draft = draft
        document = QTextDocument(self)
        self._layout = _SpacedLayout(document)
        document.setDocumentLayout(self._layout)
        self.setDocument(document)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def cursor_at(self, index: int, first: int = 0, last: int | None = None) -> QTextCursor:
        """A cursor at a character of a segment's line, selecting up to `last`."""
        block = self.document().findBlockByNumber(index)
        cursor, line = QTextCursor(block), block.text()
        cursor.setPosition(block.position() + to_utf16(line, first))
        if last is not None:
            cursor.setPosition(block.position() + to_utf16(line, last), KEEP_ANCHOR)
        return cursor

    def place_of(self, position: int) -> tuple[int, int]:
        """The segment index and line offset of a position in the document."""
        block = self.document().findBlock(position)
        return block.blockNumber(), from_utf16(block.text(), position - block.position())

    def caret(self) -> tuple[int, int]:
        """The place of the caret, or of the selection's start."""
        return self.place_of(self.textCursor().selectionStart())

    def selected_segments(self) -> range:
        first, _ = self.caret()
        last, offset = self.place_of(self.textCursor().selectionEnd())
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

    def _is_near(self, index: int) -> bool:
        return (
            0 <= index - self.firstVisibleBlock().blockNumber() <= self.viewport().height() // PARAGRAPH_GAP
        )
