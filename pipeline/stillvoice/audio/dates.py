"""When a recording was made."""

import re
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path

from stillvoice.audio.container import MediaFile, open_container
from stillvoice.errors import FileError

#: A camera whose clock was never set states 1904 or 1970.
_UNSET_CLOCK_YEAR = 1970
#: The day where the phone was, which a later trim or export keeps.
_PHONE_TAG = "com.apple.quicktime.creationdate"
_DAY = r"(?<!\d)((?:19|20)\d\d)[-_.:/]?(\d\d)[-_.:/]?(\d\d)"
#: As devices name their files. Without a time, the digits could be a case's number or a birthday.
_DAY_AND_TIME = _DAY + r"(?:[-_ T]| at )(?:[01]\d|2[0-3])[-_.h]?[0-5]\d"


def day_of(path: Path) -> date | None:
    """The day that the file states, in its tags or else in its name. Copying changes neither."""
    try:
        with open_container(MediaFile(path)) as container:
            tags = {name.lower(): value for name, value in container.metadata.items()}
    except FileError:
        return None
    return (
        _written(_DAY, tags.get(_PHONE_TAG, ""))
        or _local_day(tags.get("creation_time", ""))
        or _written(_DAY, tags.get("date", ""))  # of Broadcast Wave, ID3 and Vorbis comments
        or _written(_DAY_AND_TIME, path.stem)
    )


def _local_day(moment: str) -> date | None:
    with suppress(OSError, OverflowError, ValueError):
        if (made := datetime.fromisoformat(moment)).year > _UNSET_CLOCK_YEAR:
            return made.astimezone().date()
    return None


def _written(pattern: str, text: str) -> date | None:
    with suppress(ValueError):
        if (found := re.search(pattern, text)) and int(found[1]) > _UNSET_CLOCK_YEAR:
            return date(*map(int, found.groups()))
    return None
