"""The keyboard of X11, on a connection of its own."""

from collections.abc import Iterable
from contextlib import suppress

import xcffib
from PySide6.QtCore import QSocketNotifier, QTimer
from xcffib import xproto, xtest

from stillvoice import OptionError
from stillvoice_app.base.hotkey import FUNCTION_KEYS, Hotkey
from stillvoice_app.desktop.keyboard import Keyboard, key_name, taken
from stillvoice_models.base.phrases import phrase

_MASKS = {"Shift": 1, "Ctrl": 4, "Alt": 8, "Meta": 64}
#: Caps Lock and Num Lock count as modifiers, so a key is grabbed with and without each.
_LOCKS = (0, 2, 16, 18)
_ALT_GR = 128
_KEYSYMS = {  # untranslated
    "Space": 0x20, "Pause": 0xFF13, "ScrollLock": 0xFF14, "Escape": 0xFF1B, "Insert": 0xFF63, "Shift": 0xFFE1,
    **{name: 0xFFBE + place for place, name in enumerate(FUNCTION_KEYS)},
}  # fmt: skip
_KEY_PRESS, _KEY_RELEASE = 2, 3


class X11Keyboard(Keyboard):
    def __init__(self, hotkey: Hotkey | None) -> None:
        super().__init__()
        self._connection = connection = xcffib.connect()
        self._root = connection.get_setup().roots[connection.pref_screen].root
        self._hotkey: Hotkey | None = None
        self._code = self._mask = 0
        self._notifier = QSocketNotifier(connection.get_file_descriptor(), QSocketNotifier.Type.Read, self)
        self._notifier.activated.connect(self._read)
        # Events that come with a reply wait in the library, where the notifier does not see them.
        self._read_soon = QTimer(self, singleShot=True, interval=0)
        self._read_soon.timeout.connect(self._read)
        self._read_layout()
        try:
            if hotkey:
                self.take_hotkey(hotkey)
        except OptionError:
            self.close()
            raise

    def take_hotkey(self, hotkey: Hotkey) -> None:
        if not self._code_of(hotkey.key):
            raise OptionError(
                phrase(
                    "This keyboard layout has no {key}; choose another dictation key.",
                    key=key_name(hotkey.key),
                )
            )
        self._hotkey, self._mask = hotkey, sum(_MASKS[name] for name in hotkey.modifiers)
        if not self._grab_hotkey():
            self._ungrab(self._code)
            self._hotkey, self._code = None, 0
            raise taken(hotkey)

    def take_escape(self, wanted: bool) -> None:
        # While the hotkey is held, every key comes here anyway.
        if wanted:
            self._grab(self._code_of("Escape"), 0)
        else:
            self._ungrab(self._code_of("Escape"))

    def is_held(self) -> bool:
        keys = self._connection.core.QueryKeymap().reply().keys
        # Repeats from before the release must not pass for a new press.
        self._read()
        return bool(self._code and keys[self._code // 8] >> self._code % 8 & 1)

    def is_modified(self) -> bool:
        self._read_soon.start()
        mask = self._connection.core.QueryPointer(self._root).reply().mask
        return bool(mask & (sum(_MASKS.values()) | _ALT_GR))

    def focus(self) -> int:
        self._read_soon.start()
        return int(self._connection.core.GetInputFocus().reply().focus)

    def press_paste(self) -> None:
        """Unlike Ctrl+V, Shift+Insert is on every layout, and pastes in terminals too."""
        keys = [self._code_of("Shift"), self._code_of("Insert")]  # untranslated
        self._read_soon.start()
        if not (all(keys) and self._connection.core.QueryExtension(5, "XTEST").reply().present):
            return  # Nothing reads the text, so it is offered.
        fake = self._connection(xtest.key)
        for kind, codes in ((_KEY_PRESS, keys), (_KEY_RELEASE, keys[::-1])):
            for code in codes:
                fake.FakeInput(kind, code, 0, self._root, 0, 0, 0)
        self._connection.flush()

    def close(self) -> None:
        self._notifier.setEnabled(False)
        self._read_soon.stop()
        # Waited for, so that the key is free when this returns.
        self._ungrab(self._code)
        self._connection.disconnect()

    def _read(self) -> None:
        # An error here is that of a key press that we faked, which then goes unanswered and is noticed.
        with suppress(xcffib.Error):
            while event := self._connection.poll_for_event():
                if isinstance(event, xproto.MappingNotifyEvent):
                    self._read_layout()
                    self._grab_hotkey()
                elif isinstance(event, xproto.KeyPressEvent) and event.detail == self._code:
                    self.pressed.emit()
                elif isinstance(event, xproto.KeyPressEvent) and event.detail == self._code_of("Escape"):
                    self.escaped.emit()

    def _read_layout(self) -> None:
        setup = self._connection.get_setup()
        first, count = setup.min_keycode, setup.max_keycode - setup.min_keycode + 1
        layout = self._connection.core.GetKeyboardMapping(first, count).reply()
        width, keysyms = layout.keysyms_per_keycode, list(layout.keysyms)
        # Of the keys that can give a symbol, the one that gives it most plainly comes last, and stays.
        self._codes = {
            keysyms[key * width + level]: first + key
            for level in reversed(range(width))
            for key in reversed(range(count))
        }

    def _code_of(self, key: str) -> int:
        """0 if no key has it."""
        return int(self._codes.get(_KEYSYMS.get(key) or ord(key.lower()), 0))

    def _grab_hotkey(self) -> bool:
        code = self._code_of(self._hotkey.key) if self._hotkey else 0
        if code in (0, self._code):
            return True
        self._ungrab(self._code)
        self._code = code
        return self._grab(code, self._mask)

    def _grab(self, code: int, mask: int) -> bool:
        core, mode = self._connection.core, xproto.GrabMode.Async
        return self._succeed(
            core.GrabKeyChecked(False, self._root, mask | lock, code, mode, mode) for lock in _LOCKS if code
        )

    def _ungrab(self, code: int) -> None:
        if code:
            self._succeed([self._connection.core.UngrabKeyChecked(code, self._root, xproto.ModMask.Any)])

    def _succeed(self, requests: Iterable[xcffib.VoidCookie]) -> bool:
        if self._notifier.isEnabled():
            self._read_soon.start()
        try:
            for request in requests:
                request.check()
        except xproto.AccessError:
            return False
        return True
