"""Gathering what is left of each transcript in a damaged library."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

from stillvoice.library import records
from stillvoice.library.pages import Pages
from stillvoice.library.snapshots import Row, Snapshot, row_of
from stillvoice.transcript import Segment


@dataclass
class Remains:
    row: Row | None = None
    #: By position, the page of each segment; None if only its row in the index is left.
    pages: dict[int, int | None] = field(default_factory=dict)
    attachments: dict[str, str] = field(default_factory=dict)


def survey(pages: Pages) -> dict[int, Remains]:
    """By entry. A row's table is inferred from its values' types, as the schema may be lost."""
    found: defaultdict[int, Remains] = defaultdict(Remains)
    for number in pages.leaves:
        for values in pages.rows(number):
            match values:
                case (None, int(entry), int(position), int()):
                    found[entry].pages.setdefault(position, None)
                case (int(), None, int(entry), int(position), str(), None, *_):
                    found[entry].pages[position] = number
                case (int(), int(entry), str(name), str(body), None, *_):
                    with suppress(*records.UNREADABLE):
                        json.loads(body.partition("\n")[0])
                        found[entry].attachments[name] = body
                case (int(entry), None, *rest) if entry:
                    while rest and rest[-1] is None:  # Version 1 has fewer columns.
                        rest.pop()
                    with suppress(OSError, *records.UNREADABLE):
                        snapshot = Snapshot(row_of((entry, *rest)), [], {})
                        snapshot.entry(), snapshot.details()
                        found[entry].row = snapshot.row
    return found


def segments_of(pages: Pages, entry_id: int, remains: Remains) -> list[Segment | None]:
    """In order, with None for each that is known to be lost. They are read only now, to spare memory."""
    found: dict[int, Segment | None] = dict.fromkeys(remains.pages)
    for number in filter(None, set(remains.pages.values())):
        for values in pages.rows(number):
            match values:
                case (int(), None, int(entry), int(position), str(body), None, *_) if entry == entry_id:
                    with suppress(*records.UNREADABLE):
                        found[position] = records.decode_segment(body)
    return [found[position] for position in sorted(found)]
