"""Rows and check boxes that take more lines where their words need more room than there is."""

from collections.abc import Iterator

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QGuiApplication, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QHBoxLayout,
    QLayout,
    QLayoutItem,
    QSizePolicy,
    QStyle,
    QStyleOptionButton,
)

from stillvoice_app.gui.widgets.basics import Margins, Part, fill

_WRAPPED = Qt.AlignmentFlag.AlignVCenter.value | Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextShowMnemonic
_NARROWEST_CHECK_BOX = 200


def wrapping_row(*parts: Part, spacing: int = 8, margins: Margins = (0, 0), grow: Part = None) -> QBoxLayout:
    """A `row` for as long as its parts fit. On later lines, those after a stretch stay at the far end."""
    return fill(_WrappingRow(), parts, spacing, margins, grow)


class _WrappingRow(QHBoxLayout):
    def minimumSize(self) -> QSize:
        margins = self.contentsMargins()
        widest = max((item.minimumSize().width() for item, _ in self._items()), default=0)
        return QSize(widest + margins.left() + margins.right(), super().minimumSize().height())

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        if self._fits(width):
            return super().heightForWidth(width) if super().hasHeightForWidth() else self.sizeHint().height()
        return max(box.bottom() for _, box in self._wrapped(width)) + 1 + self.contentsMargins().bottom()

    def minimumHeightForWidth(self, width: int) -> int:
        return self.heightForWidth(width)

    def setGeometry(self, rect: QRect) -> None:
        if self._fits(rect.width()):
            super().setGeometry(rect)
            return
        QLayout.setGeometry(self, rect)
        for item, box in list(self._wrapped(rect.width())):
            placed = box.translated(rect.topLeft())
            item.setGeometry(QStyle.visualRect(QGuiApplication.layoutDirection(), rect, placed))

    def _fits(self, width: int) -> bool:
        return super().minimumSize().width() <= width or all(item.isEmpty() for item, _ in self._items())

    def _items(self) -> Iterator[tuple[QLayoutItem, int]]:
        for place in range(self.count()):
            if (item := self.itemAt(place)) and (item.spacerItem() or not item.isEmpty()):
                yield item, self.stretch(place)

    def _wrapped(self, width: int) -> Iterator[tuple[QLayoutItem, QRect]]:
        """Each part's place, from the left."""
        margins, gap = self.contentsMargins(), self.spacing()
        room, top = width - margins.left() - margins.right(), margins.top()
        is_at_far_end = False
        for line in self._lines(room):
            spare = max(0, room + gap - sum(self._least(item) for item, _ in line))
            shares = sum(stretch for _, stretch in line)
            left = margins.right() if QGuiApplication.isRightToLeft() else margins.left()
            left += spare if is_at_far_end and not shares else 0
            widths = [self._least(item) + spare * stretch // (shares or 1) for item, stretch in line]
            height = max(_height(item, taken - gap) for (item, _), taken in zip(line, widths, strict=True))
            for (item, stretch), taken in zip(line, widths, strict=True):
                if item.spacerItem():
                    is_at_far_end |= stretch > 0
                else:
                    yield item, QRect(left, top, taken - gap, height)
                left += taken
            top += height + gap

    def _lines(self, room: int) -> Iterator[list[tuple[QLayoutItem, int]]]:
        line: list[tuple[QLayoutItem, int]] = []
        taken = -self.spacing()
        for item, stretch in self._items():
            if taken > 0 and taken + self._least(item) > room and not item.spacerItem():
                yield line
                line, taken = [], -self.spacing()
            line.append((item, stretch))
            taken += self._least(item)
        yield line

    def _least(self, item: QLayoutItem) -> int:
        """With the gap after it."""
        return item.minimumSize().width() + (0 if item.spacerItem() else self.spacing())


def _height(item: QLayoutItem, width: int) -> int:
    return item.heightForWidth(width) if item.hasHeightForWidth() else item.sizeHint().height()


class CheckBox(QCheckBox):
    def __init__(self, text: str, checked: bool = False) -> None:
        super().__init__(text)
        self.setChecked(checked)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def minimumSizeHint(self) -> QSize:
        return QSize(min(_NARROWEST_CHECK_BOX, self.sizeHint().width()), self.sizeHint().height())

    def heightForWidth(self, width: int) -> int:
        if width >= self.sizeHint().width():
            return self.sizeHint().height()
        words = self.fontMetrics().boundingRect(self._room(self._option(width)), _WRAPPED, self.text())
        return max(self.sizeHint().height(), words.height())

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position) if self._is_wrapped() else super().hitButton(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._is_wrapped():
            super().paintEvent(event)
            return
        option = self._option(self.width())
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_CheckBox, option, painter, self)
            painter.setPen(self.palette().windowText().color())
            painter.drawText(self._room(option), _WRAPPED, self.text())

    def _is_wrapped(self) -> bool:
        return self.width() < self.sizeHint().width()

    def _option(self, width: int) -> QStyleOptionButton:
        """Of the box without its words."""
        self.initStyleOption(option := QStyleOptionButton())
        option.text, option.rect = "", QRect(0, 0, width, self.height())
        return option

    def _room(self, option: QStyleOptionButton) -> QRect:
        return self.style().subElementRect(QStyle.SubElement.SE_CheckBoxContents, option, self)
