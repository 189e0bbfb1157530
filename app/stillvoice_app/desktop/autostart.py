"""Starting in the tray when the user logs in. The system's own list is the only record of it."""

import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from stillvoice.errors import attempting
from stillvoice_models.base.phrases import phrase

_NAME = "Stillvoice"


def command() -> list[str]:
    program = Path(sys.executable)
    is_frozen = getattr(sys, "frozen", False)
    if sys.platform == "win32":
        # These two open no console.
        program = program.with_name("stillvoice-window.exe" if is_frozen else "pythonw.exe")
    return [str(program), *([] if is_frozen else ["-P", "-m", "stillvoice_app"]), "dictate"]


def choose(wanted: bool) -> None:
    with attempting(phrase("Can't change what starts with the computer.")):
        if wanted:
            _add()
        else:
            with suppress(FileNotFoundError):
                _remove()


if sys.platform == "win32":
    import winreg

    _RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"  # untranslated

    def _list() -> winreg.HKEYType:
        return winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN)

    def is_chosen() -> bool:
        with suppress(OSError), _list() as key:
            return bool(winreg.QueryValueEx(key, _NAME)[0])
        return False

    def _add() -> None:
        with _list() as key:
            winreg.SetValueEx(key, _NAME, 0, winreg.REG_SZ, subprocess.list2cmdline(command()))

    def _remove() -> None:
        with _list() as key:
            winreg.DeleteValue(key, _NAME)

else:
    from platformdirs import user_config_path

    from stillvoice_models.base.storage import write_file

    def _entry() -> Path:
        return user_config_path() / "autostart" / "stillvoice.desktop"

    def is_chosen() -> bool:
        return _entry().is_file()

    def _add() -> None:
        # Exec is unescaped twice: as a string, then as quoted arguments.
        quoted = (re.sub(r'["`$\\]', r"\\\g<0>", part) for part in command())
        line = " ".join(f'"{part}"' for part in quoted).replace("\\", "\\\\").replace("%", "%%")
        text = (
            f"[Desktop Entry]\nType=Application\nName={_NAME}\nExec={line}\nTerminal=false\n"  # untranslated
        )
        write_file(_entry(), text.encode(errors="surrogateescape"))

    def _remove() -> None:
        _entry().unlink()
