"""The sign that a window is using the data folder."""

import sys
from typing import BinaryIO

from stillvoice_models.base.storage import home


class WindowLock:
    """The system's own lock, which ends with its process: what the file holds, or who made it, is nothing.

    filelock does the same, but importing it would slow the window's launch.
    """

    def __init__(self) -> None:
        self._file: BinaryIO | None = None

    def take(self) -> bool:
        """False only if another process has it. A disk that can't be written or locked stops nobody."""
        try:
            self._file = (home() / "window.lock").open("ab")
            if sys.platform == "win32":
                import msvcrt

                self._file.seek(0)
                msvcrt.locking(self._file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            held = self._file is not None and isinstance(error, BlockingIOError | PermissionError)
            self.release()
            return not held
        return True

    def release(self) -> None:
        if self._file:
            self._file.close()
        self._file = None
