"""What dictation needs of the system's keyboard. Only the keys that are asked for are ever seen."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QKeySequence

from stillvoice import OptionError
from stillvoice_app.base.hotkey import Hotkey, logo
from stillvoice_models.base.phrases import phrase


class Keyboard(QObject):
    """Making one takes the hotkey from all other programs, until `close`."""

    #: It may repeat while the hotkey is held.
    pressed = Signal()
    escaped = Signal()

    def take_hotkey(self, hotkey: Hotkey) -> None:
        """For a keyboard that has none yet. Raises OptionError if it can't be had."""
        raise NotImplementedError

    def take_escape(self, wanted: bool) -> None:
        raise NotImplementedError

    def is_held(self) -> bool:
        """Whether the hotkey's own key is down."""
        raise NotImplementedError

    def is_modified(self) -> bool:
        """Whether Shift, Ctrl, Alt or the logo key is down."""
        raise NotImplementedError

    def focus(self) -> int:
        """The window that keys go to."""
        raise NotImplementedError

    def press_paste(self) -> None:
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError


def hotkey_label(hotkey: Hotkey) -> str:
    """In the window's language. Qt calls the logo key Meta, as no keyboard does."""
    others = key_name(str(Hotkey(hotkey.key, hotkey.modifiers - {"Meta"})))
    return f"{logo()}+{others}" if "Meta" in hotkey.modifiers else others


def key_name(keys: QKeySequence | str) -> str:
    """As the keyboard is labelled, such as Strg+O in German."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def taken(hotkey: Hotkey) -> OptionError:
    return OptionError(
        phrase(
            "Another program or the system already uses {keys}; choose another dictation key.",
            keys=hotkey_label(hotkey),
        )
    )
