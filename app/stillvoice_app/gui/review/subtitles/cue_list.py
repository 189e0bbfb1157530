"""The list of cues, with their times, line lengths and reading speed."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from stillvoice.cues.cue import Cue
from stillvoice.cues.cutting import line_width
from stillvoice.cues.limits import reading_speed
from stillvoice.cues.sheet import CueSheet
from stillvoice.cues.tags import converted
from stillvoice.text.scripts import is_right_to_left
from stillvoice.text.timecodes import timecode
from stillvoice_app.base.locale import present, shown, tr
from stillvoice_app.gui.review.text_view.roster import shown_name
from stillvoice_app.gui.widgets.basics import plain_tip
from stillvoice_app.gui.widgets.painted import directed, ink, tint, warning

_Index = QModelIndex | QPersistentModelIndex
_Role, _Align = Qt.ItemDataRole, Qt.AlignmentFlag
_LEFT, _RIGHT = int(_Align.AlignLeft | _Align.AlignVCenter), int(_Align.AlignRight | _Align.AlignVCenter)
FIXED = tr("It keeps the line breaks and times that it was given.")
_HEADINGS = (
    # Translators: a narrow column, of the cues' numbers.
    tr("No."),
    tr("Start, end"),
    # Translators: a narrow column, of seconds.
    tr("Secs"),
    tr("Text"),
    # Translators: a narrow column, of characters in a line.
    tr("Chars"),
    # Translators: a narrow column, of characters a second.
    tr("CPS"),
)
_PADDING = 4
_GAP = 10
#: In widths of a digit.
_NARROWEST_TEXT = 26
#: How many rows up and down a cue is looked for when it has changed places.
_NEAR = 50


def cue_time(millis: int) -> str:
    """0:01:02.500."""
    return timecode(millis, ".").removeprefix("0")


class _Columns(NamedTuple):
    number: QRect
    times: QRect
    length: QRect
    text: QRect
    characters: QRect
    speed: QRect


def _columns(metrics: QFontMetrics, total: int) -> _Columns:
    """Of a row that is `total` wide. Each is one line high, and has room for its heading."""
    headings = tuple(map(metrics.horizontalAdvance, _HEADINGS))
    return _laid_out(metrics.horizontalAdvance("0"), headings, metrics.height(), total)


@lru_cache(maxsize=4)
def _laid_out(digit: int, headings: tuple[int, ...], height: int, total: int) -> _Columns:
    figures = 5 * digit + 12, 10 * digit, 4 * digit, 0, 5 * digit, 5 * digit
    widths = [width and max(width, heading) for width, heading in zip(figures, headings, strict=True)]
    if total - sum(widths) - 6 * _GAP < _NARROWEST_TEXT * digit:  # The figures give way to the words.
        widths[2] = widths[4] = widths[5] = 0
    widths[3] = max(0, total - sum(width + _GAP for width in widths if width) - _GAP)
    lefts = (sum(width + _GAP for width in widths[:n] if width) for n in range(len(widths)))
    return _Columns(
        *(QRect(left, _PADDING, width, height) for left, width in zip(lefts, widths, strict=True))
    )


class _Model(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.sheet: CueSheet | None = None
        self._count = 0

    def show_sheet(self, sheet: CueSheet | None) -> None:
        """Rows come and go at the end, and the view puts the selection back where it belongs."""
        count = len(sheet.cues) if sheet else 0
        if count < self._count:
            self.beginRemoveRows(QModelIndex(), count, self._count - 1)
            self.sheet, self._count = sheet, count
            self.endRemoveRows()
        elif count > self._count:
            self.beginInsertRows(QModelIndex(), self._count, count - 1)
            self.sheet, self._count = sheet, count
            self.endInsertRows()
        self.sheet = sheet

    def rowCount(self, parent: _Index | None = None) -> int:
        return self._count

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> str | None:
        if not self.sheet or role not in (_Role.AccessibleTextRole, _Role.ToolTipRole):
            return None
        row = index.row()
        cue, messages = self.sheet.cues[row], [shown(breach.message) for breach in self.sheet.breaches[row]]
        if role == _Role.ToolTipRole:
            return plain_tip("\n".join(messages + [FIXED] * bool(cue.fixed)))
        # Translators: a cue's times.
        times = tr("{start} to {end}.", start=cue_time(cue.start), end=cue_time(cue.end))
        return " ".join([f"{row + 1}.", *(named(cue, line) for line in cue.lines), times, *messages])


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: "CueList") -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        view, row, box, metrics = self._view, index.row(), option.rect, option.fontMetrics
        if not (sheet := view.sheet):
            return
        cue, kinds = sheet.cues[row], {breach.kind for breach in sheet.breaches[row]}
        height, top, full, quiet = metrics.height(), box.top(), ink(view), ink(view, 0.66)
        columns = _columns(metrics, box.width())
        painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)

        def write(
            cell: QRect, line: int, text: str, flags: int, colour: QColor, broken: object = False
        ) -> None:
            if not cell.width():
                return
            cell = cell.translated(0, top + line * height)
            if broken:
                painter.fillRect(
                    metrics.boundingRect(cell, flags, text).adjusted(-3, 1, 3, -1), warning(0.38)
                )
            painter.setPen(full if broken else colour)
            painter.drawText(cell, flags, text)

        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, tint(view, 0.2 if view.hasFocus() else 0.11))
        painter.fillRect(box.left(), box.bottom(), box.width(), 1, ink(view, 0.07))
        if kinds:
            painter.fillRect(box.left(), top, 4, box.height(), warning(1.0))
        write(columns.number, 0, f"{'▸ ' * (row == view.playing)}{row + 1}", _RIGHT, quiet)
        if cue.fixed:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint(view, 1.0))
            painter.drawEllipse(QPointF(columns.number.right() - 3, top + height * 1.7), 3, 3)
        write(columns.times, 0, cue_time(cue.start), _RIGHT, quiet)
        write(columns.times, 1, cue_time(cue.end), _RIGHT, quiet, kinds & {"overlap", "gap"})
        length = present().number((cue.end - cue.start) / 1000, ".0")
        speed = present().number(min(999.0, reading_speed(cue)), ".0")
        write(columns.length, 0, length, _RIGHT, quiet, kinds & {"short", "long"})
        write(columns.speed, 0, speed, _RIGHT, quiet, "speed" in kinds)
        if not cue.text:
            # Translators: a cue that holds a shape and no words.
            remark = tr("(drawing)") if cue.marks else tr("(no text)")
            write(columns.text, 0, directed(remark), _LEFT, quiet, "empty" in kinds)
            return
        last, width = view.lines - 1, line_width(cue.text, sheet.details.language, sheet.style)
        backward = not cue.text.isascii() and is_right_to_left(cue.text)
        upright, italic = option.font, QFont(option.font)
        italic.setItalic(True)
        for line, texts in enumerate([*zip(cue.lines[:last]), cue.lines[last:]]):
            if texts:
                text = metrics.elidedText(
                    named(cue, " / ".join(texts)), Qt.TextElideMode.ElideRight, columns.text.width()
                )
                painter.setFont(italic if cue.marks and _is_italic(cue, line) else upright)
                write(columns.text, line, "\u202b" * backward + text, _RIGHT if backward else _LEFT, full)
                painter.setFont(upright)
                longest = max(map(len, texts))
                write(columns.characters, line, str(longest), _RIGHT, quiet, longest > width)


class CueList(QTableView):
    """A table, though of one column, since only that view takes no longer with thousands of rows."""

    #: The user chose other cues.
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        #: How many lines of text a row has room for, and the cue that is being played.
        self.lines, self.playing = 2, -1
        self._model, self._selecting = _Model(self), False
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setAccessibleName(tr("Cues"))
        self.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # as the timeline under it runs
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setStyleSheet("QTableView { selection-background-color: transparent; }")
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().hide()
        self.verticalHeader().hide()
        self.selectionModel().selectionChanged.connect(self._on_selected)

    @property
    def sheet(self) -> CueSheet | None:
        return self._model.sheet

    @property
    def rows(self) -> range:
        """Those that are selected."""
        selection = self.selectionModel().selection()
        parts = [selection.at(n) for n in range(selection.count())]
        return range(
            min((p.top() for p in parts), default=0), max((p.bottom() + 1 for p in parts), default=0)
        )

    def show_sheet(self, sheet: CueSheet | None) -> None:
        """The selection stays on its cue, whichever row that now has."""
        old, rows = self.sheet, self.rows
        self._selecting = True
        self._model.show_sheet(sheet)
        self._selecting = False
        if not (sheet and sheet.cues):
            return
        self.lines = min(3, max(2, sheet.style.max_lines))
        height = self.lines * self.fontMetrics().height() + 2 * _PADDING
        if height != self.verticalHeader().defaultSectionSize():
            self.verticalHeader().setDefaultSectionSize(height)
        if old and rows:
            row = _row_now(old, rows.start, sheet)
            if row != rows.start or rows.stop > len(sheet.cues):
                self.select(row)
        top = max(0, self.rowAt(0))
        for row in range(top, min(len(sheet.cues), top + self.viewport().height() // height + 2)):
            if not old or row >= len(old.cues) or _look(old, row) != _look(sheet, row):
                self.update(self._model.index(row))

    def select(self, row: int, count: int = 1) -> None:
        if total := self._model.rowCount():
            first, last = (self._model.index(max(0, min(n, total - 1))) for n in (row, row + count - 1))
            flags, self._selecting = QItemSelectionModel.SelectionFlag, True
            self.setCurrentIndex(first)
            self.selectionModel().select(QItemSelection(first, last), flags.ClearAndSelect)
            self._selecting = False
            self.scrollTo(first)

    def show_playing(self, row: int, *, follow: bool) -> None:
        if row != self.playing:
            for changed in (self.playing, row):
                self.update(self._model.index(changed))
            self.playing = row
            if follow and row >= 0:
                self.scrollTo(self._model.index(row))

    def moveCursor(self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """In a table, Home and End would stay in the row."""
        if action in (action.MoveHome, action.MoveEnd):
            modifiers |= Qt.KeyboardModifier.ControlModifier
        return super().moveCursor(action, modifiers)

    def keyboardSearch(self, search: str) -> None:
        """It would ask every row for its text."""

    def _on_selected(self) -> None:
        if not self._selecting:
            self.chosen.emit()


class Heading(QWidget):
    """The names of the list's columns."""

    def __init__(self, cues: CueList) -> None:
        super().__init__()
        self._cues = cues
        self.setFixedHeight(self.fontMetrics().height() + 2 * _PADDING)
        self.setToolTip(
            tr("How many seconds a cue lasts, its characters a line, and its characters a second")
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics = self._cues.fontMetrics()
        columns = _columns(metrics, self._cues.viewport().width())
        with QPainter(self) as painter:
            painter.setPen(ink(self, 0.66))
            painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
            for name, cell in zip(_HEADINGS, columns, strict=True):
                if cell.width():
                    painter.drawText(cell, _LEFT if cell is columns.text else _RIGHT, directed(name))
            painter.fillRect(0, self.height() - 1, self.width(), 1, ink(self, 0.11))


def _row_now(old: CueSheet, row: int, new: CueSheet) -> int:
    """Where the cue of an old row is. Cues that share the screen change places when one is moved."""

    def key(cue: Cue) -> tuple[object, ...]:
        return cue.start, cue.end, cue.lines, cue.fixed

    was, first = old.cues[row], max(0, row - _NEAR)
    others = set(map(key, old.cues[first : row + _NEAR])) - {key(was)}
    alike = [
        n
        for n, cue in enumerate(new.cues[first : row + _NEAR], first)
        if cue.lines == was.lines and key(cue) not in others
        if n == row or (cue.start <= was.end and was.start <= cue.end)
    ]
    if alike:
        return min(alike, key=lambda n: abs(n - row))
    stays = row < len(new.cues) and (new.cues[row].start == was.start or new.cues[row].lines == was.lines)
    return row if stays else new.row_at(was.start)


def named(cue: Cue, line: str) -> str:
    """With the label of a numbered speaker as the window shows it."""
    is_labelled = line.startswith(f"{cue.speaker}:")
    return shown_name(cue.speaker) + line.removeprefix(cue.speaker) if is_labelled else line


def _is_italic(cue: Cue, line: int) -> bool:
    """By the middle of the line."""
    middle = sum(len(text) + 1 for text in cue.lines[:line]) + len(cue.lines[line]) // 2
    tags = [mark.written for mark in converted(cue.marks, len(cue.text), "srt") if mark.place <= middle]
    return tags.count("<i>") > tags.count("</i>")


def _look(sheet: CueSheet, row: int) -> tuple[object, ...]:
    cue = sheet.cues[row]
    return cue.start, cue.end, cue.lines, cue.fixed, sheet.breaches[row]
