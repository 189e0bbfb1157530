"""Commands and menus. A command's keys work wherever the focus is, while its owner is showing."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget


def command(owner: QWidget, text: str, run: Callable[[], object], *keys: str) -> QAction:
    action = QAction(text, owner)
    action.triggered.connect(lambda: run())
    if keys:
        action.setShortcuts([QKeySequence(key) for key in keys])
        shown = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{action.iconText()} ({shown})")
        owner.addAction(action)
    return action


def refilled_menu(owner: QWidget, fill: Callable[[QMenu], None]) -> QMenu:
    """A menu whose items are made each time that it opens."""
    menu = QMenu(owner)

    def refill() -> None:
        menu.clear()
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return menu


def item(menu: QMenu, text: str, run: Callable[[], object], *, checked: bool | None = None) -> QAction:
    menu.addAction(action := command(menu, text, run))
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    return action


def pop_up(owner: QWidget, fill: Callable[[QMenu], None], where: QPoint) -> None:
    _passing_menu(owner, fill).popup(where)


def drop_down(button: QWidget, fill: Callable[[QMenu], None]) -> None:
    """A menu under a button at the window's right edge, which it must not overhang."""
    menu = _passing_menu(button, fill)
    menu.popup(button.mapToGlobal(QPoint(button.width() - menu.sizeHint().width(), button.height() + 2)))


def _passing_menu(owner: QWidget, fill: Callable[[QMenu], None]) -> QMenu:
    menu = QMenu(owner)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    fill(menu)
    return menu
