"""When a recording was made."""

from contextlib import suppress
from datetime import date, datetime
from pathlib import Path

from stillvoice.audio.container import MediaFile, open_container
from stillvoice.audio.parts import first_file
from stillvoice.errors import FileError

#: A camera whose clock was never set states 1904 or 1970.
_UNSET_CLOCK_YEAR = 1970


def day_of(path: Path) -> date | None:
    """The day that the file states, or else the day it was last changed. None if it is no recording."""
    path = first_file(path)
    with suppress(FileError, OSError, OverflowError, ValueError):
        with open_container(MediaFile(path)) as container:
            stated = container.metadata.get("creation_time", "")
        with suppress(OSError, OverflowError, ValueError):
            if (made := datetime.fromisoformat(stated)).year > _UNSET_CLOCK_YEAR:
                return made.astimezone().date()
        return date.fromtimestamp(path.stat().st_mtime)
    return None
