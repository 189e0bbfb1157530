"""Keeping a view's text and the draft alike.

Qt edits the text, so input methods, selection and screen readers behave as they do everywhere. Each
change is then read back into the draft, which owns the times and the undo history.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QTextCursor

from stillvoice import Segment
from stillvoice.editing.draft import Change
from stillvoice.editing.text import common_ends, line_of, to_utf16
from stillvoice.text.spacing import controls_as_spaces
from stillvoice_app.gui.review.text_view.view import KEEP_ANCHOR, TextView

#: Past this many splices, setting the whole text anew is quicker than making each.
MANY_SPLICES = 300


class Mirror(QObject):
    def __init__(self, view: TextView) -> None:
        super().__init__(view)
        self._view, self._draft = view, view.draft
        self._writing = False
        view.setUndoRedoEnabled(False)
        view.document().contentsChange.connect(self._read_back)
        view.draft.replaced.connect(self._show_all)
        view.draft.extended.connect(self._show_more)
        view.draft.changed.connect(self._show_change)

    def _read_back(self, position: int, removed: int, added: int) -> None:
        if self._writing or not self._draft.segments:
            return
        document = self._view.document()
        block = document.findBlock(position)
        first = block.blockNumber()
        # Qt's count may include the document's final, invisible paragraph mark.
        last = document.findBlock(min(position + added, document.characterCount() - 1)).blockNumber()
        lines = []
        for _ in range(first, last + 1):
            lines.append(controls_as_spaces(block.text()))
            block = block.next()
        count = len(lines) - (document.blockCount() - len(self._draft.segments))
        self._draft.retype(first, count, lines)

    @contextmanager
    def _own_writing(self) -> Iterator[None]:
        self._writing = True
        try:
            yield
        finally:
            self._writing = False

    def _show_all(self) -> None:
        view, right_to_left = self._view, self._draft.right_to_left
        option = view.document().defaultTextOption()
        side = Qt.AlignmentFlag.AlignRight if right_to_left else Qt.AlignmentFlag.AlignLeft
        option.setAlignment(side | Qt.AlignmentFlag.AlignAbsolute)
        # An Arabic sentence that opens with a Latin name still runs from the right.
        directions = Qt.LayoutDirection
        option.setTextDirection(directions.RightToLeft if right_to_left else directions.LayoutDirectionAuto)
        with self._own_writing():
            view.setExtraSelections([])
            view.setPlainText("\n".join(map(line_of, self._draft.segments)))
            view.document().setDefaultTextOption(option)

    def _show_more(self, segments: Sequence[Segment]) -> None:
        view, caret, first = self._view, self._view.textCursor(), len(self._draft.segments) - len(segments)
        anchor, position, scroll = caret.anchor(), caret.position(), view.verticalScrollBar().value()
        with self._own_writing():
            self._splice_text(first, 0, segments, first == 0)
        if view.textCursor().position() != position:  # it stood at the end, and was pushed along
            caret.setPosition(anchor)
            caret.setPosition(position, KEEP_ANCHOR)
            view.setTextCursor(caret)
            view.verticalScrollBar().setValue(scroll)

    def _show_change(self, change: Change, follow: bool) -> None:
        view, segments = self._view, self._draft.segments
        if len(change) > MANY_SPLICES:
            index, offset = view.place_of(view.textCursor().position())
            top, last = view.firstVisibleBlock().blockNumber(), max(0, len(segments) - 1)
            self._show_all()
            view.setTextCursor(view.cursor_at(min(index, last), offset))
            view.scroll_to_top(min(top, last))
            return
        total, caret = len(segments) - sum(len(new) - len(old) for _, old, new in change), None
        with self._own_writing():
            batch = QTextCursor(view.document())
            batch.beginEditBlock()
            for first, old, new in change:
                caret = self._splice_text(first, len(old), new, total == 0) or caret
                total += len(new) - len(old)
            batch.endEditBlock()
        if follow and caret:
            view.setTextCursor(caret)
        elif follow and segments:
            view.scroll_to(min(change[-1].first, len(segments) - 1))

    def _splice_text(self, first: int, count: int, new: Sequence[Segment], empty: bool) -> QTextCursor | None:
        """Rewrite only the characters that differ, so the caret and the view stay put."""
        document = self._view.document()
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
        cursor.setPosition(origin + to_utf16(was, len(was) - tail), KEEP_ANCHOR)
        cursor.insertText(now[head : len(now) - tail])
        return cursor
