"""The list of keys, read from the window's own commands so that it can't fall behind them."""

from html import escape

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget


def listed_keys(window: QWidget, areas: dict[str, QWidget]) -> dict[str, dict[str, list[str]]]:
    """Each command's keys, under the name of the last of `areas` that holds its owner."""
    found: dict[str, dict[str, list[str]]] = {name: {} for name in areas}
    for action in window.findChildren(QAction):
        owner = action.parent()
        if action.shortcuts() and isinstance(owner, QWidget) and owner.window() is window:
            area = [name for name, area in areas.items() if area is owner or area.isAncestorOf(owner)][-1]
            keys = found[area].setdefault(action.iconText().rstrip("…"), [])
            # The keypad's Enter does what the main one does.
            named = (key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts())
            keys[:] = dict.fromkeys([*keys, *(name.replace("Return", "Enter") for name in named)])
    return {name: commands for name, commands in found.items() if commands}


def keys_page(window: QWidget, areas: dict[str, QWidget]) -> str:
    """In HTML."""
    page = "<h1>Keys</h1>"
    for area, commands in listed_keys(window, areas).items():
        rows = (
            f"<tr><td width='220'>{escape(' or '.join(keys))}</td><td>{escape(text)}</td></tr>"
            for text, keys in commands.items()
        )
        page += f"<h2>{escape(area)}</h2><table width='100%'>{''.join(rows)}</table>"
    return page
