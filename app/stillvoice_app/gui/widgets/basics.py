"""Small building blocks shared by the window's parts."""

import html
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QGuiApplication, QIcon, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSplitter,
    QStyledItemDelegate,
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
    text: str = "",
    kind: str = "",
    *,
    scale: float = 1,
    bold: bool = False,
    wrap: bool = False,
    shrinks: bool = False,
) -> QLabel:
    widget = QLabel(text, wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    widget.setProperty("kind", kind)
    widget.setFont(scaled(widget.font(), scale, bold=bold))
    widget.setMinimumWidth(int(shrinks))
    return widget


class _Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the button that has the focus, and not a dialog's default one."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():  # The focus may go on from Download to Cancel.
            self.click()


def button(text: str, clicked: Callable[[], object], kind: str = "", tip: str = "") -> QPushButton:
    widget = _Button(text)
    widget.setProperty("kind", kind)
    widget.setToolTip(tip)
    widget.setAutoDefault(False)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: clicked())
    return widget


def set_kind(widget: QWidget, kind: str) -> None:
    if widget.property("kind") != kind:
        widget.setProperty("kind", kind)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def field(name: str, placeholder: str = "", text: str = "") -> QLineEdit:
    widget = QLineEdit(text, placeholderText=placeholder or name)
    widget.setAccessibleName(name)
    return widget


class _Choice(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a page past it must not change it."""
        event.ignore()


def choice(
    name: str,
    items: Iterable[tuple[str, str]] = (),
    chosen: Callable[[str], object] | None = None,
    *,
    tip: str = "",
) -> QComboBox:
    """A drop-down list of (value, text). `chosen` is given the value that the user picks."""
    widget = _Choice(maxVisibleItems=16)
    widget.setAccessibleName(name)
    widget.setToolTip(tip)
    widget.setItemDelegate(QStyledItemDelegate(widget))
    for value, text in items:
        widget.addItem(text, value)
    if chosen:
        widget.activated.connect(lambda: chosen(widget.currentData()))
    return widget


def select(widget: QComboBox, value: str) -> None:
    widget.setCurrentIndex(widget.findData(value))


class ProgressBar(QProgressBar):
    def __init__(self, name: str) -> None:
        super().__init__(textVisible=False)
        self.setAccessibleName(name)

    def show_fraction(self, fraction: float | None) -> None:
        self.setMaximum(0 if fraction is None else 1000)
        self.setValue(round(1000 * (fraction or 0)))


Part = QWidget | QLayout | int | None
#: Left and top, then right and bottom if they differ.
Margins = tuple[int, ...]


def row(*parts: Part, spacing: int = 8, margins: Margins = (0, 0), grow: Part = None) -> QBoxLayout:
    """A number is a gap. `grow` is the part that takes the spare room."""
    return fill(QHBoxLayout(), parts, spacing, margins, grow)


def column(*parts: Part, spacing: int = 8, margins: Margins = (0, 0), grow: Part = None) -> QBoxLayout:
    return fill(QVBoxLayout(), parts, spacing, margins, grow)


def form_layout(spacing: int = 6) -> QFormLayout:
    """For a page: a caption goes above its field where the two have no room side by side."""
    form = QFormLayout(horizontalSpacing=20, verticalSpacing=spacing)
    form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
    return form


def frame(layout: QLayout, style: str = "") -> QFrame:
    """`style` is its name in style.qss."""
    widget = QFrame()
    widget.setObjectName(style)
    widget.setLayout(layout)
    return widget


def splitter(*parts: QWidget, handle: int) -> QSplitter:
    widget = QSplitter(handleWidth=handle)
    if widget.isRightToLeft():  # Qt mirrors the parts one pixel too far.
        widget.setContentsMargins(1, 0, -1, 0)
    for part in parts:
        widget.addWidget(part)
    return widget


def scrolling(page: QWidget) -> QScrollArea:
    """For what may be taller than a small screen."""
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    page.setObjectName("page")
    area.setWidget(page)
    return area


def fill(layout: QBoxLayout, parts: Iterable[Part], spacing: int, margins: Margins, grow: Part) -> QBoxLayout:
    layout.setSpacing(spacing)
    left, top, right, bottom = (margins * 2)[:4]
    if QGuiApplication.isRightToLeft():  # Qt mirrors the parts, but not the margins.
        left, right = right, left
    layout.setContentsMargins(left, top, right, bottom)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part, part is grow)
        else:
            layout.addWidget(part, part is grow)
    return layout


def plain_tip(text: str) -> str:
    """Tooltips guess at HTML, and a user's text must stay text."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""  # untranslated
