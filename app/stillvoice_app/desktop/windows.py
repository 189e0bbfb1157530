"""The keyboard of Windows. A registered hotkey needs no hook, and tells when it is taken."""

import ctypes
import sys
from collections.abc import Callable
from ctypes import wintypes

from PySide6.QtCore import QByteArray
from PySide6.QtGui import QWindow

from stillvoice import OptionError
from stillvoice_app.base.hotkey import FUNCTION_KEYS, Hotkey
from stillvoice_app.desktop.keyboard import Keyboard, taken

assert sys.platform == "win32"

_MASKS = {"Alt": 1, "Ctrl": 2, "Shift": 4, "Meta": 8}
_NO_REPEAT = 0x4000
_CODES = {
    "Space": 0x20, "Pause": 0x13, "ScrollLock": 0x91,  # untranslated
    **{name: 0x70 + place for place, name in enumerate(FUNCTION_KEYS)},
}  # fmt: skip
_ESCAPE, _CONTROL, _UNASSIGNED = 0x1B, 0x11, 0xE8
#: Shift, Ctrl, Alt and the two logo keys.
_MODIFIER_CODES = (0x10, _CONTROL, 0x12, 0x5B, 0x5C)
_WM_HOTKEY, _KEY_UP = 0x0312, 2
#: The numbers under which keys are registered.
_HOTKEY, _BARE_KEY, _PLAIN_ESCAPE, _HELD_ESCAPE = _NUMBERS = range(1, 5)

_user = ctypes.WinDLL("user32")
_user.GetForegroundWindow.restype = wintypes.HWND
_user.GetAsyncKeyState.restype = ctypes.c_short


class _Receiver(QWindow):
    """Never shown."""

    def __init__(self, on_key: Callable[[int], None]) -> None:
        super().__init__()
        self._on_key = on_key

    def nativeEvent(self, kind: QByteArray | bytes | bytearray | memoryview, address: int) -> object:
        message = wintypes.MSG.from_address(int(address))
        if message.message == _WM_HOTKEY:
            self._on_key(message.wParam)
        return False, 0


class WindowsKeyboard(Keyboard):
    def __init__(self, hotkey: Hotkey | None) -> None:
        super().__init__()
        self._receiver = _Receiver(self._on_key)
        self._window = wintypes.HWND(self._receiver.winId())
        self._code = self._mask = 0
        try:
            if hotkey:
                self.take_hotkey(hotkey)
        except OptionError:
            self.close()
            raise

    def take_hotkey(self, hotkey: Hotkey) -> None:
        code = _CODES.get(hotkey.key) or ord(hotkey.key)
        mask = sum(_MASKS[name] for name in hotkey.modifiers)
        if not self._register(_HOTKEY, mask | _NO_REPEAT, code):
            raise taken(hotkey)
        self._code, self._mask = code, mask

    def take_escape(self, wanted: bool) -> None:
        for number, mask in ((_PLAIN_ESCAPE, 0), (_HELD_ESCAPE, self._mask)):
            _user.UnregisterHotKey(self._window, number)
            if wanted:
                self._register(number, mask, _ESCAPE)

    def is_held(self) -> bool:
        if not (held := bool(self._code) and _is_down(self._code)):
            _user.UnregisterHotKey(self._window, _BARE_KEY)
        return held

    def is_modified(self) -> bool:
        return any(map(_is_down, _MODIFIER_CODES))

    def focus(self) -> int:
        return int(_user.GetForegroundWindow() or 0)

    def press_paste(self) -> None:
        # Every layout has a key with the code of V, whatever letter it types.
        _press(_CONTROL, ord("V"))

    def close(self) -> None:
        for number in _NUMBERS:
            _user.UnregisterHotKey(self._window, number)
        self._receiver.destroy()

    def _register(self, number: int, mask: int, code: int) -> bool:
        return bool(_user.RegisterHotKey(self._window, number, mask, code))

    def _on_key(self, number: int) -> None:
        if number == _HOTKEY:
            # Otherwise the key is typed over and over once its modifiers are let go.
            self._register(_BARE_KEY, 0, self._code)
            # Otherwise the program with the focus sees a lone Alt, and opens its menu.
            _press(_UNASSIGNED)
            self.pressed.emit()
        elif number != _BARE_KEY:
            self.escaped.emit()


def _is_down(code: int) -> bool:
    return bool(_user.GetAsyncKeyState(code) < 0)


def _press(*codes: int) -> None:
    for flags, order in ((0, codes), (_KEY_UP, codes[::-1])):
        for code in order:
            _user.keybd_event(code, _user.MapVirtualKeyW(code, 0), flags, None)
