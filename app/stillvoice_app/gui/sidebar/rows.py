"""The sidebar's kind of list: rows of a title, a detail line, a progress bar and small buttons."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QFont, QPainter, QPalette, QTextCharFormat, QTextLayout
from PySide6.QtWidgets import QApplication, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from stillvoice.editing.text import to_utf16
from stillvoice_app.gui.widgets.basics import icon, plain_tip, scaled
from stillvoice_app.gui.widgets.painted import directed, paint_row_ground
from stillvoice_app.gui.wording import percent

Index = QModelIndex | QPersistentModelIndex

_PAD = 10
_BUTTON = 24
#: Of its line, so that a long aside leaves room for the rest.
_ASIDE_SHARE = 0.6
_ROOT = QModelIndex()


@dataclass(frozen=True)
class Row:
    title: str
    detail: str
    #: At the far end of the detail line, or of the title when the detail has several lines.
    aside: str = ""
    fraction: float | None = None
    active: bool = False
    failed: bool = False
    #: Icon names, from the far end.
    buttons: tuple[str, ...] = ()
    tip: str = ""
    #: Words to pick out in a detail of several lines.
    marked: tuple[str, ...] = ()


class RowModel(QAbstractListModel):
    #: An item that was dragged, and the position it should take.
    dragged = Signal(object, int)

    def __init__(self, describe: Callable[[Any], Row], parent: QWidget) -> None:
        super().__init__(parent)
        self.items: Sequence[Any] = ()
        self.describe = describe

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role not in (
            Qt.ItemDataRole.DisplayRole,
            Qt.ItemDataRole.AccessibleTextRole,
            Qt.ItemDataRole.ToolTipRole,
        ):
            return None
        row = self.describe(self.items[index.row()])
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(row.tip)
        if role == Qt.ItemDataRole.DisplayRole:
            return row.title
        done = percent(row.fraction) if row.fraction else ""
        return ", ".join(filter(None, (row.title, row.detail, done, row.aside)))

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return Qt.ItemFlag.ItemIsDropEnabled
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction

    def moveRows(self, parent: Index, row: int, count: int, new_parent: Index, before: int) -> bool:
        self.dragged.emit(self.items[row], before - 1 if before > row else before)
        return True


def button_rect(row: QRect, number: int) -> QRect:
    return _placed(QRect(row.right() - 4 - (number + 1) * _BUTTON, row.top() + 7, _BUTTON, _BUTTON), row)


def _placed(box: QRect, row: QRect) -> QRect:
    """A row is laid out from the left, and mirrored with the window."""
    return (
        box.translated(row.left() + row.right() - box.left() - box.right(), 0)
        if QApplication.isRightToLeft()
        else box
    )


class RowPainter(QStyledItemDelegate):
    def __init__(self, model: RowModel, view: QWidget, *, detail_lines: int, bars: bool) -> None:
        super().__init__(view)
        self._model, self._view = model, view
        self._detail_lines, self._bars = detail_lines, bars

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        line = self._view.fontMetrics().height()
        return QSize(100, line * (1 + self._detail_lines) + 2 * _PAD + (8 if self._bars else 0))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row = self._model.describe(self._model.items[index.row()])
        # The view's own palette is altered by its transparent style.
        palette = QApplication.palette()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_row_ground(painter, option)
        for number, name in enumerate(row.buttons):
            icon(name).paint(painter, button_rect(option.rect, number).adjusted(4, 4, -4, -4))
        line = self._view.fontMetrics().height()
        inner = option.rect.adjusted(_PAD, _PAD - 1, -_PAD, -_PAD + 1)
        title = QRect(inner.left(), inner.top(), inner.width() - _BUTTON * len(row.buttons), line)
        detail = QRect(inner.left(), title.bottom() + 2, inner.width(), line * self._detail_lines)
        if self._bars and row.fraction is None:
            title.translate(0, 2)
            detail.translate(0, 4)

        painter.setFont(scaled(self._view.font(), 0.9))
        painter.setPen(palette.placeholderText().color())
        shared = title if self._detail_lines > 1 else detail
        aside = _elided(painter, row.aside, int(_ASIDE_SHARE * shared.width()))
        far_end = Qt.AlignmentFlag.AlignTrailing | Qt.AlignmentFlag.AlignTop
        painter.drawText(_placed(shared, inner), far_end, aside)
        shared.setWidth(shared.width() - painter.fontMetrics().horizontalAdvance(aside) - 6)
        title, detail = _placed(title, inner), _placed(detail, inner)
        if row.failed:
            painter.setPen(palette.brightText().color())
        if self._detail_lines > 1:
            _paint_passage(painter, detail, row, self._detail_lines, palette)
        else:
            _paint_line(painter, detail, row.detail)
        painter.setFont(scaled(self._view.font(), 1, bold=True))
        painter.setPen(palette.text().color())
        _paint_line(painter, title, row.title)

        if row.fraction is not None:
            bar = QRect(inner.left(), inner.bottom() - 3, inner.width(), 4)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(palette.mid())
            painter.drawRoundedRect(bar, 2, 2)
            bar.setWidth(round(bar.width() * row.fraction))
            painter.setBrush(palette.link() if row.active else palette.placeholderText())
            painter.drawRoundedRect(_placed(bar, inner), 2, 2)
        painter.restore()


def _elided(painter: QPainter, text: str, width: int) -> str:
    line = painter.fontMetrics().elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, width)
    return directed(line, text)


def _paint_line(painter: QPainter, box: QRect, text: str) -> None:
    flags = Qt.AlignmentFlag.AlignTop.value | Qt.TextFlag.TextSingleLine.value
    painter.drawText(box, flags, _elided(painter, text, box.width()))


def _paint_passage(painter: QPainter, box: QRect, row: Row, lines: int, palette: QPalette) -> None:
    # Wrapping leaves the ends of lines unused.
    text = _elided(painter, row.detail, int(box.width() * (lines - 0.25)))
    layout = QTextLayout(text, painter.font())
    ink = QTextCharFormat()
    ink.setForeground(palette.link())
    ink.setFontWeight(QFont.Weight.DemiBold)
    marks = []
    for word in row.marked:
        for found in re.finditer(re.escape(word), text, re.IGNORECASE):
            first, last = (to_utf16(text, offset) for offset in found.span())
            marks.append(mark := QTextLayout.FormatRange())
            mark.start, mark.length, mark.format = first, last - first, ink
    layout.setFormats(marks)
    layout.beginLayout()
    for number in range(lines):
        if (line := layout.createLine()).isValid():
            line.setLineWidth(box.width())
            line.setPosition(QPointF(0, number * painter.fontMetrics().height()))
    layout.endLayout()
    layout.draw(painter, QPointF(box.topLeft()))
