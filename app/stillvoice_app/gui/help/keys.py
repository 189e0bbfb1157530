"""The list of keys, read from the window's own commands so that it can't fall behind them."""

from html import escape

from PySide6.QtCore import QKeyCombination, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from stillvoice_app.base.locale import shown, tr
from stillvoice_app.desktop.keyboard import key_name
from stillvoice_app.gui.widgets.actions import command_name
from stillvoice_models.base.phrases import one_of

_ROW = "<tr><td width='45%'>{}</td><td>{}</td></tr>"  # untranslated


def listed_keys(window: QWidget, areas: dict[str, QWidget]) -> dict[str, dict[str, list[str]]]:
    """Each command's keys, under the name of the last of `areas` that holds its owner."""
    found: dict[str, dict[str, list[str]]] = {name: {} for name in areas}
    for action in window.findChildren(QAction):
        owner = action.parent()
        if action.shortcuts() and isinstance(owner, QWidget) and owner.window() is window:
            area = [name for name, area in areas.items() if area is owner or area.isAncestorOf(owner)][-1]
            keys = found[area].setdefault(command_name(action), [])
            keys[:] = dict.fromkeys([*keys, *map(_label, action.shortcuts())])
    return {name: commands for name, commands in found.items() if commands}


def keys_page(window: QWidget, areas: dict[str, QWidget]) -> str:
    """In HTML."""
    page = f"<h1>{escape(keys_title())}</h1>"
    for area, commands in listed_keys(window, areas).items():
        rows = "".join(
            _ROW.format(escape(shown(one_of(keys))), escape(text)) for text, keys in commands.items()
        )
        page += f"<h2>{escape(area)}</h2><table width='100%'>{rows}</table>"  # untranslated
    return page


def keys_title() -> str:
    # Translators: the title of the list of keyboard shortcuts.
    return tr("Keys")


def _label(keys: QKeySequence) -> str:
    """The keypad's Enter does what the main one does, so both get one name."""
    pressed = keys[0]  # type: ignore[index]
    key = Qt.Key.Key_Enter if pressed.key() == Qt.Key.Key_Return else pressed.key()
    return key_name(QKeySequence(QKeyCombination(pressed.keyboardModifiers(), key)))
