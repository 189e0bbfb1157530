"""A key with its modifiers, written as Qt writes it: "Meta+Alt+Space"."""

import string
import sys
from dataclasses import dataclass
from typing import Self

from stillvoice import OptionError
from stillvoice_models.base.phrases import phrase

#: No system uses it, and it holds neither AltGr nor a pair that makes Escape open something.
DEFAULT_HOTKEY = "Meta+Alt+Space"
MODIFIERS = ("Meta", "Ctrl", "Alt", "Shift")
FUNCTION_KEYS = tuple(f"F{number}" for number in range(1, 25))
_TYPING_KEYS = (*string.ascii_uppercase, *string.digits, "Space")
_SILENT_KEYS = (*FUNCTION_KEYS, "Pause", "ScrollLock")  # untranslated


@dataclass(frozen=True)
class Hotkey:
    key: str
    modifiers: frozenset[str]

    @classmethod
    def parse(cls, text: str) -> Self:
        names = {name.lower(): name for name in (*MODIFIERS, *_TYPING_KEYS, *_SILENT_KEYS)}
        *modifiers, key = (names.get(part.strip().lower(), "") for part in text.split("+"))
        is_usable = key in _SILENT_KEYS or (key in _TYPING_KEYS and set(modifiers) - {"Shift"})
        if not (is_usable and set(modifiers) <= set(MODIFIERS)):
            raise OptionError(
                # Translators: name the keys as they are labelled. {logo} is Win or Super.
                phrase(
                    "That can't be the dictation key; choose a function key, or hold Ctrl, Alt or "
                    "{logo} with Space, a digit or a letter from A to Z.",
                    logo=logo(),
                )
            )
        if (key, set(modifiers)) == ("V", {"Ctrl"}):
            # Each paste of a text would start the next dictation.
            raise OptionError(phrase("Ctrl+V can't be the dictation key, because it pastes; choose another."))
        return cls(key, frozenset(modifiers))

    def __str__(self) -> str:
        """As the keys are labelled in English."""
        held = (logo() if name == "Meta" else name for name in MODIFIERS if name in self.modifiers)
        return "+".join([*held, self.key])


def logo() -> str:
    return "Win" if sys.platform == "win32" else "Super"  # untranslated
