"""Which keyboard this desktop has."""

import os
import sys

from PySide6.QtGui import QGuiApplication

from stillvoice_app.base.hotkey import Hotkey
from stillvoice_app.desktop.keyboard import Keyboard


def has_keyboard() -> bool:
    """Wayland lets no program take or press keys, and through XWayland only some windows would get them."""
    name = QGuiApplication.platformName()
    return name == "windows" or (name == "xcb" and os.environ.get("XDG_SESSION_TYPE") != "wayland")


def open_keyboard(hotkey: Hotkey | None) -> Keyboard | None:
    """Raises OptionError if the hotkey can't be had."""
    if not has_keyboard():
        return None
    if sys.platform == "win32":
        from stillvoice_app.desktop.windows import WindowsKeyboard

        return WindowsKeyboard(hotkey)
    from stillvoice_app.desktop.x11 import X11Keyboard

    return X11Keyboard(hotkey)
