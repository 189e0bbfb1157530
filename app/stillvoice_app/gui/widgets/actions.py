"""Commands and menus. A command's keys work wherever the focus is, while its owner is showing."""

import re
from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from stillvoice_app.base.locale import tr
from stillvoice_app.desktop.keyboard import key_name

#: Where a script has no Latin letters, the mnemonic is added in brackets. Qt strips only its &.
_ADDED_MNEMONIC = re.compile(r"\s*[(（]&\w[)）]")


def command(owner: QWidget, text: str, run: Callable[[], object], *keys: str) -> QAction:
    action = QAction(bare := _ADDED_MNEMONIC.sub("", text), owner)
    if bare != text:
        action.setIconText(action.iconText())
        action.setToolTip(action.iconText())
        action.setText(text)
    action.triggered.connect(lambda: run())
    if keys:
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setToolTip(with_keys(action.iconText(), keys[0]))
        owner.addAction(action)
    return action


def command_name(action: QAction) -> str:
    """Without its mnemonic and its ellipsis."""
    return action.iconText().rstrip("… \xa0")


def without_mnemonic(text: str) -> str:
    return re.sub("&(.)", r"\1", _ADDED_MNEMONIC.sub("", text))


def with_keys(tip: str, *keys: str) -> str:
    # Translators: a tooltip, and the keys that do the same.
    return tr("{tip} ({keys})", tip=tip, keys=list(map(key_name, keys)))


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
    """A menu under a button at the window's far edge, which it must not overhang."""
    menu = _passing_menu(button, fill)
    left = 0 if button.isRightToLeft() else button.width() - menu.sizeHint().width()
    menu.popup(button.mapToGlobal(QPoint(left, button.height() + 2)))


def _passing_menu(owner: QWidget, fill: Callable[[QMenu], None]) -> QMenu:
    menu = QMenu(owner)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    fill(menu)
    return menu
