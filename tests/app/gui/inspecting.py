"""Finding what is cut off, out of place or left in English in a window."""

import html
import re
from collections import Counter
from itertools import combinations

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QScrollArea,
    QStyle,
    QStyleOptionComboBox,
    QStyleOptionTab,
    QTabBar,
    QTextBrowser,
    QToolTip,
    QTreeView,
    QWidget,
)

from stillvoice_app.gui.playback.waveform import SeekBar, Waveform
from stillvoice_app.gui.widgets.painted import FlatButton, QuietLabel
from tests.app.gui.screens import CONTROLS, TITLE, controls

_MNEMONIC = re.compile(r"&([^&])")
_ROLES = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole


def misplaced(part):
    shown, seen = controls(part, (*CONTROLS, QLabel, QTabBar)), {}
    for widget in shown:
        box = _box(widget)
        for holder in _holders(widget):
            room = _box(holder)
            if isinstance(holder.parent(), QScrollArea):  # It may be taller than what shows of it.
                room_across = QRect(room.left(), box.top(), room.width(), box.height())
                if not box.isEmpty() and not room_across.contains(box):
                    yield f"needs sideways scrolling: {_name(widget)}"
            elif not box.isEmpty() and not room.contains(box):
                yield f"sticks out: {_name(widget)}"
            box &= room
        seen[widget] = box
    for one, other in combinations(shown, 2):
        if seen[one].intersects(seen[other]) and not (one.isAncestorOf(other) or other.isAncestorOf(one)):
            yield f"overlap: {_name(one)} and {_name(other)}"
    for page in controls(part, QTextBrowser):
        page.document().size()  # Ends the layout that it does bit by bit.
    for area in controls(part, (QScrollArea, QTextBrowser)):
        if area.horizontalScrollBar().maximum():
            yield f"needs sideways scrolling: {_name(area)}"


def clipped(part):
    for widget in controls(part, (QAbstractButton, QLabel, QComboBox, QTabBar)):
        if isinstance(widget, QTabBar):
            for tab in range(widget.count()):
                widget.initStyleOption(painted := QStyleOptionTab(), tab)
                text, box = _bare(widget.tabText(tab)), widget.tabRect(tab)
                is_whole = _bare(painted.text) == text or text in widget.tabToolTip(tab)
                if not (is_whole and widget.rect().contains(box)):
                    yield f"cut off: the tab {text!r}"
        elif not (_has_room(widget) or _is_shortened(widget)):
            yield f"cut off: {_name(widget)}"
    for field in controls(part, QLineEdit):
        if field.width() < field.fontMetrics().horizontalAdvance("0" * 10):
            yield f"too narrow to type in: {_name(field)}"
    for table in controls(part, QTreeView):
        header = table.header()
        if any(header.sectionSize(n) < header.sectionSizeHint(n) for n in range(header.count())):
            yield f"cut off: a heading of {_name(table)}"


def texts(part):
    """All that a person or a screen reader is told, without the menus."""
    for widget in (part, *controls(part, QWidget)):
        yield from (widget.toolTip(), widget.accessibleName(), widget.accessibleDescription())
        yield widget.windowTitle()
        yield from (action.text() for action in widget.actions())
        if isinstance(widget, QAbstractButton | QLabel):
            yield widget.text()
        if isinstance(widget, QLineEdit | QPlainTextEdit | QComboBox):
            yield widget.placeholderText()
        if isinstance(widget, QAbstractSpinBox):
            yield widget.text()
        if isinstance(widget, QTabBar):
            yield from map(widget.tabText, range(widget.count()))
        if isinstance(widget, QTreeView):
            across = Qt.Orientation.Horizontal
            yield from (widget.model().headerData(n, across) for n in range(widget.header().count()))
        # The manual is in English.
        if isinstance(widget, QComboBox | QAbstractItemView) and widget.objectName() != "contents":
            rows = widget.model()
            yield from (rows.index(n, 0).data(role) or "" for n in range(rows.rowCount()) for role in _ROLES)


def menus(part):
    """The texts of each menu that a button opens, or that a list has for its rows."""
    for widget in controls(part):
        if isinstance(widget, FlatButton) and widget.menu() and widget.isEnabled():
            yield from menu_texts(widget.menu())
        elif isinstance(widget, QAbstractItemView):
            yield [action.text() for action in widget.actions()]


def menu_texts(menu):
    menu.aboutToShow.emit()
    yield [action.text() for action in menu.actions() if action.isVisible()]
    for submenu in menu.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
        if submenu.menuAction() in menu.actions():
            yield from menu_texts(submenu)


def clashes(items):
    keys = {text: found[1].lower() for text in items if (found := _MNEMONIC.search(text.replace("&&", "")))}
    for key, count in Counter(keys.values()).items():
        if count > 1:
            yield f"the same mnemonic: {[text for text in keys if keys[text] == key]}"


def stray_mnemonics(part):
    """Chinese adds them in brackets, which mean nothing where no key is taken."""
    for widget in controls(part, QWidget):
        painted = widget.text() if isinstance(widget, FlatButton) else ""
        for text in (widget.toolTip(), widget.accessibleName(), painted):
            if re.search(r"[^\sA-Za-z][(（]&?[A-Z][)）]", text):
                yield f"a stray mnemonic: {text!r}"


def backwards(window):
    """What runs the wrong way for the window's language."""
    parts = window.parts
    side = parts.sidebar.rail if parts.sidebar.isHidden() else parts.sidebar
    if (_box(side).center().x() > window.width() / 2) != QApplication.isRightToLeft():
        yield "the sidebar is on the wrong side"
    for line in controls(window, (Waveform, SeekBar)):
        if line.isRightToLeft():
            yield f"time runs from the right: {_name(line)}"
    timeline = parts.area.pane.stage.desk.timeline
    if timeline.isVisible():
        drawn = timeline.grab().toImage()
        timeline.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        if drawn != timeline.grab().toImage():
            yield "the timeline is mirrored"
        timeline.unsetLayoutDirection()


def plain(text):
    return _bare(html.unescape(re.sub(r"<[^>]+>", "", text)))


def _bare(text):
    return _MNEMONIC.sub(r"\1", re.sub(r"\s*[(（]&\w[)）]", "", text)).strip()


def _has_room(widget):
    metrics = widget.fontMetrics()
    if isinstance(widget, QComboBox):
        widget.initStyleOption(option := QStyleOptionComboBox())
        field = QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, widget
        room, text = widget.style().subControlRect(*field), widget.currentText() or widget.placeholderText()
        is_users = TITLE.strip() in text  # It may have any length.
        return (
            is_users or metrics.horizontalAdvance(text) <= room.width()
        ) and metrics.height() <= room.height()
    if not widget.text():
        return True
    if widget.hasHeightForWidth():
        wrapped = metrics.boundingRect(widget.rect(), Qt.TextFlag.TextWordWrap, _bare(widget.text()))
        return wrapped.width() <= widget.width() and widget.heightForWidth(widget.width()) <= widget.height()
    return widget.sizeHint().boundedTo(widget.size()) == widget.sizeHint()


def _is_shortened(widget):
    """On purpose, to a symbol or an ellipsis, and with all of its text in the tooltip."""
    if not isinstance(widget, FlatButton | QuietLabel) or widget.height() < widget.sizeHint().height():
        return False
    if isinstance(widget, FlatButton) and widget.width() < widget.height():  # No room for a symbol.
        return False
    QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, QPoint(), widget.mapToGlobal(QPoint())))
    return _bare(widget.text()) in plain(QToolTip.text())


def _holders(widget):
    while not widget.isWindow():
        yield (widget := widget.parentWidget())


def _box(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def _name(widget):
    text = widget.text() if isinstance(widget, QAbstractButton | QLabel) else ""
    return f"{type(widget).__name__} {(text or widget.accessibleName())[:50]!r}"
