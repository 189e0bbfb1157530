"""Washes of the theme's colours, and the small widgets that paint themselves."""

from collections.abc import Callable
from typing import TypeGuard

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QAction,
    QColor,
    QCursor,
    QHelpEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QPen,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QCheckBox,
    QLabel,
    QMenu,
    QSizePolicy,
    QStyle,
    QStyleOptionViewItem,
    QToolButton,
    QToolTip,
    QWidget,
)

from stillvoice.text.scripts import is_right_to_left
from stillvoice_app.gui.widgets.actions import refilled_menu, without_mnemonic
from stillvoice_app.gui.widgets.basics import icon, plain_tip
from stillvoice_app.gui.widgets.theme import AMBER, Role

MARGIN = 20


def faded(color: QColor, opacity: float) -> QColor:
    color.setAlphaF(opacity)
    return color


def warning(opacity: float) -> QColor:
    """Amber, translucent so that it suits a light page and a dark one."""
    return faded(QColor(AMBER), opacity)


def accent(widget: QWidget, opacity: float = 1.0) -> QColor:
    return faded(widget.palette().color(QPalette.ColorGroup.Active, Role.Highlight), opacity)


def tint(widget: QWidget, opacity: float) -> QColor:
    """The accent as a wash behind text. The link colour is the one that stands out on a dark page too."""
    return faded(widget.palette().color(QPalette.ColorGroup.Active, Role.Link), opacity)


def ink(widget: QWidget, opacity: float = 1.0) -> QColor:
    return faded(widget.palette().color(QPalette.ColorGroup.Active, Role.Text), opacity)


def smooth_painter(widget: QWidget) -> QPainter:
    """For shapes without an outline, until a pen is set."""
    painter = QPainter(widget)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setLayoutDirection(widget.layoutDirection())
    return painter


def mirrored(box: QRect, widget: QWidget) -> QRect:
    """Where a box that was laid out from the left belongs, in the widget's own direction."""
    return QStyle.visualRect(widget.layoutDirection(), widget.rect(), box)


def paint_row_ground(painter: QPainter, option: QStyleOptionViewItem) -> None:
    """Behind a row of a list. A ring shows that the keys go to this row, however the focus came there."""
    # The view's own palette is altered by its transparent style.
    palette, fill = QApplication.palette(), QColor(Qt.GlobalColor.transparent)
    if option.state & QStyle.StateFlag.State_Selected:
        fill = faded(palette.link().color(), 0.13)
    elif option.state & QStyle.StateFlag.State_MouseOver:
        fill = palette.light().color()
    has_focus = option.state & QStyle.StateFlag.State_HasFocus
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(palette.link(), 2) if has_focus else QPen(Qt.PenStyle.NoPen))
    painter.setBrush(fill)
    painter.drawRoundedRect(QRectF(option.rect).adjusted(1, 2, -1, -2), 7, 7)


def paint_list_focus(view: QAbstractItemView) -> None:
    """Rings the whole list if it has the focus and no row in sight shows that."""
    area = view.viewport().rect()
    if view.hasFocus() and not area.intersects(view.visualRect(view.currentIndex())):
        with smooth_painter(view.viewport()) as painter:
            painter.setPen(QPen(QApplication.palette().link(), 2))
            painter.drawRoundedRect(QRectF(area).adjusted(1, 1, -1, -1), 7, 7)


def menu_text(text: str, limit: int = 48) -> str:
    """A user's text for a menu or button, where a lone & would mark a shortcut."""
    return (text if len(text) <= limit else text[: limit - 1] + "…").replace("&", "&&")


def directed(text: str, like: str = "") -> str:
    """A line to paint, marked to run from the right if it does, or if the text that it is cut from does."""
    whole = like or text
    return f"\u202b{text}\u202c" if not whole.isascii() and is_right_to_left(whole) else text


def _asks_for_tip(event: QEvent) -> TypeGuard[QHelpEvent]:
    return event.type() == QEvent.Type.ToolTip


def _tell_whole(widget: QWidget, event: QHelpEvent, text: str) -> bool:
    """The tooltip of a widget that shows less than its text."""
    tip = widget.toolTip()
    QToolTip.showText(event.globalPos(), plain_tip(tip if text in tip else f"{text}\n{tip}".strip()), widget)
    return True


class QuietLabel(QLabel):
    """One line of secondary text, shortened to fit rather than widening the window."""

    def __init__(self, alignment: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setAlignment(alignment | Qt.AlignmentFlag.AlignVCenter)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def event(self, event: QEvent) -> bool:
        if _asks_for_tip(event) and self.width() < self.sizeHint().width():
            return _tell_whole(self, event, self.text())
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(ink(self, 0.66))
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), int(self.alignment()), text)


class Rule(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(1)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), ink(self, 0.11))


class FlatButton(QToolButton):
    """A borderless button with a glyph, or its text, or both. `filled` makes it a disc of accent colour.

    One that `shrinks` gives way in a narrow row: to its glyph alone, or else to the start of its text.
    """

    def __init__(
        self,
        glyph: str = "",
        action: QAction | None = None,
        *,
        text: str = "",
        tip: str = "",
        fill: Callable[[QMenu], None] | None = None,
        filled: bool = False,
        shrinks: bool = False,
    ) -> None:
        super().__init__()
        self.glyph = glyph
        self._labelled, self._filled = bool(text) or not glyph, filled
        self._shrinks = shrinks
        if shrinks:
            self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setText(text)
        self.setToolTip(tip)
        if fill:
            self.setMenu(refilled_menu(self, fill))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the caret in the text
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        if action:
            self.setDefaultAction(action)
        if not self._labelled:
            self.setAccessibleName(action.iconText() if action else tip)

    def sizeHint(self) -> QSize:
        side = 40 if self._filled else max(30, self.fontMetrics().height() + 10)
        if not self._labelled:
            return QSize(side, side)
        text = self.fontMetrics().size(
            Qt.TextFlag.TextHideMnemonic | Qt.TextFlag.TextShowMnemonic, self.text()
        )
        return QSize(text.width() + 16 + (22 if self.glyph else 0) + (14 if self.menu() else 0), side)

    def minimumSizeHint(self) -> QSize:
        whole = self.sizeHint()
        least = whole.height() * (1 if self.glyph else 2)
        return QSize(min(least, whole.width()), whole.height()) if self._shrinks else whole

    def event(self, event: QEvent) -> bool:
        if _asks_for_tip(event) and self.width() < self.sizeHint().width():
            return _tell_whole(self, event, without_mnemonic(self.text()))
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            (self.showMenu if self.menu() else self.click)()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            box = QRectF(self.rect()).adjusted(1, 1, -1, -1)
            color = self._paint_ground(painter, box)
            middle, is_cut = box.center(), self.width() < self.sizeHint().width()
            if not self._labelled or (self.glyph and is_cut):
                draw_glyph(painter, self.glyph, middle, 26 if self._filled else 19, color)
                return
            onward = QPointF(-1 if self.isRightToLeft() else 1, 0)
            if self.glyph:
                draw_glyph(painter, self.glyph, middle - onward * (self.width() / 2 - 17), 19, color)
            if self.menu():
                draw_glyph(painter, "down", middle + onward * (self.width() / 2 - 12), 13, color)
            painter.setPen(color)
            room = self.rect().adjusted(29 if self.glyph else 7, 1, -20 if self.menu() else -6, -1)
            room, text = mirrored(room, self), self.text()
            if is_cut:
                text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room.width())
            painter.drawText(room, int(Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextHideMnemonic), text)

    def _paint_ground(self, painter: QPainter, box: QRectF) -> QColor:
        """Returns the colour to draw on it with."""
        # Qt misses that the pointer has left while the button's menu was open.
        is_under = self.underMouse() and self.rect().contains(self.mapFromGlobal(QCursor.pos()))
        hovered = self.isEnabled() and is_under
        color = ink(self, 0.85 if self.isEnabled() else 0.3)
        ground = ink(self, 0.14 if self.isDown() else 0.07 if hovered else 0.0)
        if self._filled and self.isEnabled():
            ground, color = accent(self, 0.85 if hovered else 1.0), self.palette().color(Role.HighlightedText)
        elif self._filled or self.isChecked():
            ground = accent(self, 0.22) if self.isChecked() else ink(self, 0.08)
        if self.hasFocus():
            painter.setPen(QPen(ink(self) if self._filled else accent(self), 2))
        painter.setBrush(ground)
        radius = box.height() / 2 if self._filled else 6
        painter.drawRoundedRect(box, radius, radius)
        return color


def draw_glyph(painter: QPainter, name: str, centre: QPointF, size: int, color: QColor) -> None:
    """One of the window's icons, in a colour that follows the theme and the button's state."""
    image = icon(name).pixmap(QSize(size, size), painter.device().devicePixelRatioF()).copy()
    with QPainter(image) as dye:
        dye.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        dye.fillRect(image.rect(), color)
    painter.drawPixmap((centre - QPointF(size, size) / 2).toPoint(), image)


class Switch(QCheckBox):
    """A check box drawn as a toggle."""

    _TRACK = QSize(34, 18)

    def sizeHint(self) -> QSize:
        text = self.fontMetrics().size(Qt.TextFlag.TextShowMnemonic, self.text())
        return QSize(self._TRACK.width() + 14 + text.width(), max(24, text.height()))

    minimumSizeHint = sizeHint

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, radius = self.palette(), self._TRACK.height() / 2
        left = mirrored(QRect(QPoint(2, 0), self._TRACK), self).left()
        track = QRectF(left, self.height() / 2 - radius, self._TRACK.width(), 2 * radius)
        with smooth_painter(self) as painter:
            if self.hasFocus():
                painter.setPen(QPen(palette.text(), 1.5))
            painter.setBrush(palette.highlight() if self.isChecked() else palette.dark())
            painter.drawRoundedRect(track, radius, radius)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor("white"))
            x = track.right() - radius if self.isChecked() != self.isRightToLeft() else track.left() + radius
            painter.drawEllipse(QPointF(x, track.center().y()), radius - 3, radius - 3)
            painter.setPen(palette.text().color())
            flags = Qt.AlignmentFlag.AlignVCenter.value | Qt.TextFlag.TextHideMnemonic.value
            room = self.rect().adjusted(self._TRACK.width() + 10, 0, 0, 0)
            painter.drawText(mirrored(room, self), flags, self.text())
