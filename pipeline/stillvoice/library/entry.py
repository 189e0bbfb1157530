"""What the library's list shows of a transcript."""

import json
from dataclasses import KW_ONLY, dataclass, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from stillvoice.errors import StillvoiceError
from stillvoice_models.base.phrases import phrase

#: The columns that `entry_of` takes.
LISTED_COLUMNS = "id, title, media, duration, language, created, revision, edited, facts"
#: The kind of the notice that a transcript has if its job did not reach the end.
PARTIAL = "partial"


@dataclass(frozen=True, slots=True)
class Entry:
    """The keyword fields are its *facts*: plain values that are stored by name, so more can be added."""

    id: int
    title: str
    media: Path | None
    duration: float
    language: str | None
    #: In the local time zone.
    created: datetime
    #: Goes up whenever the text changes.
    revision: int = 0
    #: Whether the text holds corrections, so that a new transcription should not replace it.
    edited: bool = False
    _: KW_ONLY
    partial: bool = False
    translated_from: str | None = None
    #: Whether it took the place of another text, which `Library.swap_back` brings back.
    replaced: bool = False
    #: Names the attempt that last filed it, so that one that is repeated after a crash files nothing twice.
    job: str = ""
    #: Empty for one that is in no folder.
    folder: str = ""
    #: The id of the entry that has the words as they were spoken.
    translation_of: int | None = None
    #: Whether its recording has a channel for each side of a call.
    call: bool = False


FACTS = frozenset(field.name for field in fields(Entry) if field.kw_only)


class MissingEntry(StillvoiceError):
    def __init__(self) -> None:
        super().__init__(phrase("That transcript is no longer in the library; choose another."))


def stored_path(path: Path | None) -> bytes | None:
    return None if path is None else str(Path(path).absolute()).encode("utf-8", "surrogatepass")


def entry_of(row: tuple[Any, ...]) -> Entry:
    entry_id, title, media, duration, language, created, revision, edited, facts = row
    path = None if media is None else Path(str(media, "utf-8", "surrogatepass"))
    when = datetime.fromtimestamp(created, UTC).astimezone()
    known = {name: value for name, value in {**json.loads(facts)}.items() if name in FACTS}
    return Entry(entry_id, title, path, duration, language, when, revision, bool(edited), **known)
