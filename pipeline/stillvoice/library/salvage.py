"""Gathering what is left of each transcript in a damaged library."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

from stillvoice.library import records, schema
from stillvoice.library.pages import Pages
from stillvoice.library.snapshots import Row, Snapshot, row_of
from stillvoice.transcript import Segment


@dataclass
class Remains:
    row: Row | None = None
    #: By position, the page of each segment; None for one that only the index knows of.
    pages: dict[int, int | None] = field(default_factory=dict)
    attachments: dict[str, str] = field(default_factory=dict)


def survey(pages: Pages) -> dict[int, Remains]:
    """By entry. A row's shape tells its table, since the list of tables may be gone too."""
    found: defaultdict[int, Remains] = defaultdict(Remains)
    for number in range(1, pages.count + 1):
        for rowid, values in pages.cells(number):
            match values:
                case (int(entry), int(position), int()) if rowid is None:
                    found[entry].pages.setdefault(position, None)
                case (None, int(entry), int(position), str()):
                    found[entry].pages[position] = number
                case (int(entry), str(name), str(body)) if _is_json(body.partition("\n")[0]):
                    found[entry].attachments[name] = body
                case (None, *rest) if rowid and len(values) >= len(schema.FIRST_COLUMNS):
                    with suppress(OSError, *records.UNREADABLE):
                        snapshot = Snapshot(row_of((rowid, *rest)), [], {})
                        snapshot.entry(), snapshot.details()
                        found[rowid].row = snapshot.row
    return found


def segments_of(pages: Pages, entry_id: int, remains: Remains) -> list[Segment | None]:
    """In order, with None for each that is known to be lost. They are read only now, to spare memory."""
    found: dict[int, Segment | None] = dict.fromkeys(remains.pages)
    for number in filter(None, set(remains.pages.values())):
        for _, values in pages.cells(number):
            match values:
                case (None, int(entry), int(position), str(body)) if entry == entry_id:
                    with suppress(*records.UNREADABLE):
                        found[position] = records.decode_segment(body)
    return [found[position] for position in sorted(found)]


def _is_json(text: str) -> bool:
    with suppress(*records.UNREADABLE):
        json.loads(text)
        return True
    return False
