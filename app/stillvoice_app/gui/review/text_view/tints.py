"""Tints over the text. Only what is on screen is marked, so a transcript's length costs nothing."""

import regex
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QColor, QTextCharFormat
from PySide6.QtWidgets import QTextEdit

from stillvoice.editing.checklist import Checklist
from stillvoice.editing.finding import Matches, RunningText
from stillvoice.editing.highlights import line_ranges, locate
from stillvoice_app.gui.review.text_view.view import TextView
from stillvoice_app.gui.widgets.painted import faded, tint, warning
from stillvoice_app.gui.widgets.theme import VIOLET


class Tints(QObject):
    def __init__(self, view: TextView) -> None:
        super().__init__(view)
        self._view = view
        self._checklist = Checklist(())
        self._pattern: regex.Pattern[str] | None = None
        #: The word being played: its segment's index, and its range in the line.
        self.spoken: tuple[int, int, int] | None = None
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._mark)
        view.draft.refreshed.connect(self.refresh)
        view.verticalScrollBar().valueChanged.connect(self.refresh)
        view.installEventFilter(self)

    def set_checklist(self, checklist: Checklist) -> None:
        self._checklist = checklist
        self.refresh()

    def set_pattern(self, pattern: regex.Pattern[str] | None) -> None:
        self._pattern = pattern
        self.refresh()

    def set_spoken(self, word: tuple[int, int, int] | None) -> None:
        if word != self.spoken:
            self.spoken = word
            self.refresh()

    def refresh(self) -> None:
        self._timer.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.PaletteChange, QEvent.Type.Show):
            self.refresh()
        return False

    def _mark(self) -> None:
        if self._view.isHidden():  # behind the cues
            return
        view, marks = self._view, self._highlights()
        doubt, found, spoken = _style(warning(0.2)), _style(tint(view, 0.2)), _style(tint(view, 0.32))
        doubt.setUnderlineStyle(QTextCharFormat.UnderlineStyle.SingleUnderline)
        doubt.setUnderlineColor(warning(1.0))
        marks += [(*piece, found) for piece in self._found()]
        for index in view.visible_segments():
            segment = view.draft.segments[index]
            marks += [(index, *span, doubt) for span in self._checklist.ranges(segment)]
            if self.spoken and self.spoken[0] == index:
                marks.append((*self.spoken, spoken))
        selections = []
        for index, first, last, style in marks:
            selection = QTextEdit.ExtraSelection()
            selection.cursor = view.cursor_at(index, first, last)
            selection.format = style
            selections.append(selection)
        view.setExtraSelections(selections)

    def _found(self) -> list[tuple[int, int, int]]:
        if not (self._pattern and (visible := self._view.visible_segments())):
            return []
        origin = max(0, visible[0] - 1)
        matches = Matches(RunningText(self._view.draft.segments[origin : visible[-1] + 2]), self._pattern)
        pieces = (piece for match in range(len(matches)) for piece in matches.pieces(match))
        return [(origin + number, first, last) for number, first, last in pieces]

    def _highlights(self) -> list[tuple[int, int, int, QTextCharFormat]]:
        """One with a note is underlined."""
        draft, visible = self._view.draft, self._view.visible_segments()
        if not (draft.highlights and visible):
            return []
        plain, noted = _style(faded(QColor(VIOLET), 0.3)), _style(faded(QColor(VIOLET), 0.3))
        noted.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
        shown = [draft.segments[index] for index in visible]
        start, end = min(segment.start for segment in shown), max(segment.end for segment in shown)
        return [
            (index, first, last, noted if highlight.note else plain)
            for highlight in draft.highlights
            if highlight.start <= end and start <= highlight.end
            for index, first, last in line_ranges(locate(draft.segments, highlight))
            if visible[0] <= index <= visible[-1]
        ]


def _style(color: QColor) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setBackground(color)
    return style
