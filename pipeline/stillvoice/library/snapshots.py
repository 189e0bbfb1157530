"""All that the library holds of one transcript, as a value: for the backup, for repair and for undo."""

import json
from dataclasses import replace
from typing import Any

import msgspec

from stillvoice.library import records, schema
from stillvoice.library.entry import LISTED_COLUMNS, Entry, entry_of
from stillvoice.transcript import Transcript
from stillvoice_models.base.errors import refuse_newer_version


class Row(msgspec.Struct):
    """Of the table `entries`."""

    id: int
    title: str
    media: bytes | None
    duration: float
    language: str | None
    created: float
    revision: int
    edited: int
    shard: int
    details: str
    facts: str = "{}"
    changed: float = 0.0
    segment_count: int = 0


class Snapshot(msgspec.Struct):
    row: Row
    #: The segments' JSON, in order.
    bodies: list[str]
    attachments: dict[str, str]

    def entry(self) -> Entry:
        return entry_of(tuple(getattr(self.row, name) for name in LISTED_COLUMNS.split(", ")))

    def details(self) -> Transcript:
        return records.decode_details(self.row.details, self.row.language, self.row.duration)

    def transcript(self) -> Transcript:
        return replace(self.details(), segments=tuple(map(records.decode_segment, self.bodies)))

    def to_text(self) -> str:
        """JSON lines: a header, and then each segment as it is stored."""
        header = {"version": schema.VERSION, "entry": self.row, "attachments": self.attachments}
        return "\n".join([json.dumps(msgspec.to_builtins(header)), *self.bodies])


def row_of(values: tuple[Any, ...]) -> Row:
    """Checks the types, which SQLite does not."""
    return msgspec.convert(dict(zip(schema.COLUMNS, values, strict=False)), Row)


def from_text(text: str) -> Snapshot:
    """Raises one of `records.UNREADABLE` unless it is whole."""
    first, *bodies = text.split("\n")
    header = json.loads(first)
    named = {"row": header["entry"], "bodies": bodies, "attachments": header["attachments"]}
    snapshot = msgspec.convert(named, Snapshot)
    refuse_newer_version("a newer snapshot", header["version"], schema.VERSION, ValueError)
    if snapshot.row.segment_count != len(bodies):
        raise ValueError("not a whole snapshot")
    return snapshot
