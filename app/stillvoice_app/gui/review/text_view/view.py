"""The transcript as a text document, with a paragraph for each turn: where things are, and scrolling."""

from collections.abc import Iterator

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QResizeEvent, QTextBlock, QTextCursor, QTextDocument
from PySide6.QtWidgets import QFrame, QPlainTextDocumentLayout, QPlainTextEdit

from stillvoice.editing.paragraphs import Paragraphs
from stillvoice.editing.text import from_utf16, to_utf16
from stillvoice_app.gui.review.documents.shared_draft import SharedDraft
from stillvoice_app.gui.review.text_view.roster import Roster

PARAGRAPH_GAP = 12
KEEP_ANCHOR = QTextCursor.MoveMode.KeepAnchor


class _SpacedLayout(QPlainTextDocumentLayout):
    """The plain layout ignores paragraph margins, but only it stays quick with ten thousand paragraphs."""

    def blockBoundingRect(self, block: QTextBlock) -> QRectF:
        box = super().blockBoundingRect(block)
        return box.adjusted(0, 0, 0, PARAGRAPH_GAP) if block.isValid() else box


class TextView(QPlainTextEdit):
    """A *place* is a segment's index and an offset in its line. A block is a paragraph, of one or more."""

    def __init__(self, draft: SharedDraft) -> None:
        super().__init__()
        self.draft = draft
        self.paragraphs = Paragraphs()
        self.roster = Roster(draft, self)
        document = QTextDocument(self)
        self._layout = _SpacedLayout(document)
        document.setDocumentLayout(self._layout)
        self.setDocument(document)
        # Sides are chosen by the transcript's language, so a mirrored window must not swap them.
        self.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def resizeEvent(self, event: QResizeEvent) -> None:
        # A new width makes Qt forget how many lines the paragraphs have, which near the end moves the page.
        top = self.firstVisibleBlock()
        super().resizeEvent(event)
        if top.isValid() and self.firstVisibleBlock().blockNumber() > top.blockNumber():
            self.verticalScrollBar().setValue(top.firstLineNumber())

    def cursor_at(self, index: int, first: int = 0, last: int | None = None) -> QTextCursor:
        """A cursor at a character of a segment's line, selecting up to `last`."""
        block = self._block_of(index)
        cursor, text = QTextCursor(block), block.text()
        cursor.setPosition(block.position() + to_utf16(text, self.paragraphs.offset_of(index, first)))
        if last is not None:
            end = block.position() + to_utf16(text, self.paragraphs.offset_of(index, last))
            cursor.setPosition(end, KEEP_ANCHOR)
        return cursor

    def place_of(self, position: int, *, ending: bool = False) -> tuple[int, int]:
        """Of a position in the document. Where no space parts two segments, `ending` takes the first."""
        block = self.document().findBlock(position)
        offset = from_utf16(block.text(), position - block.position())
        return self.paragraphs.place_of(block.blockNumber(), offset, ending=ending)

    def caret(self) -> tuple[int, int]:
        """The place of the caret, or of the selection's start."""
        cursor = self.textCursor()
        return self.place_of(cursor.selectionStart(), ending=not cursor.hasSelection())

    def selection(self) -> tuple[tuple[int, int], tuple[int, int]]:
        """The places at which it starts and ends."""
        return self.caret(), self.place_of(self.textCursor().selectionEnd(), ending=True)

    def selected_segments(self) -> range:
        (first, _), (last, offset) = self.selection()
        return range(first, min(len(self.draft.segments), last + (offset > 0 or last == first)))

    def visible_paragraphs(self) -> Iterator[tuple[range, QTextBlock, QRectF]]:
        """Each with the indices of its segments, and its box."""
        block = self.firstVisibleBlock()
        top = self.blockBoundingGeometry(block).translated(self.contentOffset()).top()
        while block.isValid() and top < self.viewport().height():
            box = self.blockBoundingRect(block).translated(0, top)
            if indices := self.paragraphs.indices(block.blockNumber()):
                yield indices, block, box
            top, block = box.bottom(), block.next()

    def visible_segments(self) -> list[int]:
        return [index for indices, _, _ in self.visible_paragraphs() for index in indices]

    def top_segment(self) -> int:
        """The first of the paragraph at the top of the page."""
        return self.paragraphs.indices(self.firstVisibleBlock().blockNumber()).start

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
        self.verticalScrollBar().setValue(self._block_of(index).firstLineNumber())

    def select(self, index: int, first: int, last: int | None = None) -> None:
        in_view = self.is_in_view(index, first)
        self.setTextCursor(self.cursor_at(index, first, last))
        if not in_view:
            self.centerCursor()

    def _block_of(self, index: int) -> QTextBlock:
        return self.document().findBlockByNumber(self.paragraphs.number_of(index))

    def _is_near(self, index: int) -> bool:
        below = self.paragraphs.number_of(index) - self.firstVisibleBlock().blockNumber()
        return 0 <= below <= self.viewport().height() // PARAGRAPH_GAP
