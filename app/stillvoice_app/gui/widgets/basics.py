"""Small building blocks shared by the window's parts."""

import html
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QProgressBar,
    QPushButton,
    QStyledItemDelegate,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

APP_ICON = Path(__file__).with_name("icon.svg")

#: In `row` and `column`: room that stretches.
STRETCH = None


@cache
def icon(name: str) -> QIcon:
    return QIcon(str(APP_ICON.with_name("icons") / f"{name}.svg"))


def scaled(font: QFont, scale: float, *, bold: bool = False) -> QFont:
    """Sizes are relative, so that they follow the system's text size."""
    font = QFont(font)
    if font.pointSizeF() > 0:
        font.setPointSizeF(font.pointSizeF() * scale)
    if bold:
        font.setWeight(QFont.Weight.DemiBold)
    return font


def label(
    text: str = "", kind: str = "", *, scale: float = 1, bold: bool = False, wrap: bool = False
) -> QLabel:
    widget = QLabel(text, wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    widget.setProperty("kind", kind)
    widget.setFont(scaled(widget.font(), scale, bold=bold))
    return widget


def button(text: str, clicked: Callable[[], object], kind: str = "") -> QPushButton:
    widget = QPushButton(text)
    widget.setProperty("kind", kind)
    widget.setAutoDefault(False)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: clicked())
    return widget


def icon_button(icon_name: str, name: str) -> QToolButton:
    widget = QToolButton()
    widget.setIcon(icon(icon_name))
    widget.setIconSize(QSize(18, 18))
    widget.setAccessibleName(name)
    widget.setToolTip(name)
    return widget


def choice(name: str, items: Iterable[tuple[str, str]] = ()) -> QComboBox:
    """A drop-down list of (value, text)."""
    widget = QComboBox(maxVisibleItems=16)
    widget.setAccessibleName(name)
    widget.setItemDelegate(QStyledItemDelegate(widget))
    for value, text in items:
        widget.addItem(text, value)
    return widget


def select(widget: QComboBox, value: str) -> None:
    widget.setCurrentIndex(widget.findData(value))


def progress_bar(name: str) -> QProgressBar:
    widget = QProgressBar(textVisible=False)
    widget.setAccessibleName(name)
    return widget


def show_fraction(bar: QProgressBar, fraction: float | None) -> None:
    bar.setMaximum(0 if fraction is None else 1000)
    bar.setValue(round(1000 * (fraction or 0)))


Part = QWidget | QLayout | int | None


def row(*parts: Part, spacing: int = 8, margins: tuple[int, int] = (0, 0)) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, spacing, margins)


def column(*parts: Part, spacing: int = 8, margins: tuple[int, int] = (0, 0)) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing, margins)


def _fill(layout: QBoxLayout, parts: Iterable[Part], spacing: int, margins: tuple[int, int]) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins, *margins)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def plain_tip(text: str) -> str:
    """Tooltips guess at HTML, and a user's text must stay text."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def message_box(parent: QWidget | None, kind: QMessageBox.Icon, title: str, text: str) -> QMessageBox:
    box = QMessageBox(kind, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def confirm(parent: QWidget, verb: str, question: str) -> bool:
    box = message_box(parent, QMessageBox.Icon.NoIcon, verb, question)
    yes = box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is yes


class Switch(QCheckBox):
    """A check box drawn as a toggle."""

    _TRACK = QSize(34, 18)

    def sizeHint(self) -> QSize:
        text = self.fontMetrics().size(Qt.TextFlag.TextShowMnemonic, self.text())
        return QSize(self._TRACK.width() + 14 + text.width(), max(24, text.height()))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, radius = self.palette(), self._TRACK.height() / 2
        track = QRectF(2, self.height() / 2 - radius, self._TRACK.width(), 2 * radius)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(palette.text(), 1.5) if self.hasFocus() else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(palette.highlight() if self.isChecked() else palette.dark())
            painter.drawRoundedRect(track, radius, radius)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor("white"))
            x = track.right() - radius if self.isChecked() else track.left() + radius
            painter.drawEllipse(QPointF(x, track.center().y()), radius - 3, radius - 3)
            painter.setPen(palette.text().color())
            flags = Qt.AlignmentFlag.AlignVCenter.value | Qt.TextFlag.TextHideMnemonic.value
            painter.drawText(self.rect().adjusted(self._TRACK.width() + 10, 0, 0, 0), flags, self.text())
