"""Keeping a view's text and the draft alike.

Qt edits the text, so input methods, selection and screen readers behave as they do everywhere. Each
change is then read back into the draft, which owns the times and the undo history.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QTextCursor

from stillvoice import Segment
from stillvoice.editing.draft import Change, Splice
from stillvoice.editing.paragraphs import Paragraphs, Retyping
from stillvoice.editing.text import common_ends, from_utf16, to_utf16
from stillvoice.text.spacing import controls_as_spaces
from stillvoice_app.gui.review.text_view.view import KEEP_ANCHOR, TextView

#: Undo takes the caret to a change up to this size. A larger one, as by Replace all, is in no one place.
LOCAL_CHARACTERS = 5000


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
        first, origin = block.blockNumber(), block.position()
        # Qt's count may include the document's final, invisible paragraph mark.
        end = min(position + added, document.characterCount() - 1)
        lines = []
        for _ in range(first, document.findBlock(end).blockNumber() + 1):
            lines.append(controls_as_spaces(block.text()))
            block = block.next()
        paragraphs, text = self._view.paragraphs, "\n".join(lines)
        count = len(lines) - (document.blockCount() - len(paragraphs))
        new = from_utf16(text, position - origin), from_utf16(text, end - origin)
        if typing := paragraphs.take_typing(first, count, text, *new):
            self._retype(typing)

    def _retype(self, typing: Retyping) -> None:
        draft, (first, replaced, lines) = self._draft, typing
        before = draft.segments[first : first + replaced]
        draft.retype(first, replaced, lines)
        retyped = before != draft.segments[first : first + len(lines)]
        if change := self._view.paragraphs.settle(typing, draft.segments):
            with self._own_writing():  # the text shows it already
                draft.apply(change)
            if retyped:
                draft.current.join_last_steps()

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
        segments, view.paragraphs = self._draft.segments, Paragraphs()
        with self._own_writing():
            view.setExtraSelections([])
            view.setPlainText(view.paragraphs.follow(segments, [Splice(0, [], segments)]).now)
            view.document().setDefaultTextOption(option)

    def _show_more(self, segments: Sequence[Segment]) -> None:
        self._show_change([Splice(len(self._draft.segments) - len(segments), [], segments)], False)

    def _show_change(self, change: Change, follow: bool) -> None:
        """Rewrite only the characters that differ, and leave the caret and the page where they were."""
        if self._writing:
            return
        view, document, segments = self._view, self._view.document(), self._draft.segments
        caret, scroll = view.textCursor(), view.verticalScrollBar().value()
        marks = caret.anchor(), caret.position(), view.firstVisibleBlock().position()
        places, size = list(map(view.place_of, marks)), document.characterCount()
        number, was, now = view.paragraphs.follow(segments, change)
        if was == now:
            if follow and segments:
                view.scroll_to(min(change[-1].first, len(segments) - 1))
            return
        head, tail = common_ends(was, now)
        cursor = QTextCursor(document.findBlockByNumber(number))
        first, last = (cursor.position() + to_utf16(was, edge) for edge in (head, len(was) - tail))
        cursor.setPosition(first)
        cursor.setPosition(last, KEEP_ANCHOR)
        with self._own_writing():
            cursor.insertText(now[head : len(now) - tail])
        if follow and min(last, cursor.position()) - first <= LOCAL_CHARACTERS:
            view.setTextCursor(cursor)
            return

        def moved(mark: int, place: tuple[int, int]) -> int:
            growth = document.characterCount() - size
            if mark <= first or not growth:
                return mark
            return mark + growth if mark >= last else view.cursor_at(*place).position()

        anchor, position, top = map(moved, marks, places)
        if (anchor, position) != (view.textCursor().anchor(), view.textCursor().position()):
            caret.setPosition(anchor)
            caret.setPosition(position, KEEP_ANCHOR)
            view.setTextCursor(caret)
        if marks[-1] <= first:
            view.verticalScrollBar().setValue(scroll)
        else:
            view.scroll_to_top(view.place_of(top)[0])
