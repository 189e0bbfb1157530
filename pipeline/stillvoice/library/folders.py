"""Folders and sorting. A folder is only a name on entries, so an empty one does not exist."""

import json
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from stillvoice.errors import OptionError
from stillvoice.library.entries import Library
from stillvoice.library.entry import Entry
from stillvoice.library.terms import terms
from stillvoice.options import require_choice
from stillvoice.text.spacing import one_line

MAX_FOLDER_CHARACTERS = 80
_NUMBER = re.compile(r"([0-9]+)")


def _alphabetical(name: str) -> list[str | int]:
    """Without case or accents, and with "Talk 2" before "Talk 10"."""
    parts = _NUMBER.split(" ".join(terms(name)))
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


_SORT_KEYS: dict[str, Callable[[Entry], Any]] = {
    "newest": lambda entry: -entry.created.timestamp(),
    "oldest": lambda entry: entry.created.timestamp(),
    "title": lambda entry: _alphabetical(entry.title),
    "longest": lambda entry: -entry.duration,
}
ORDERS = tuple(_SORT_KEYS)


def in_order(entries: Iterable[Entry], order: str) -> list[Entry]:
    require_choice("order", order, ORDERS)
    return sorted(entries, key=_SORT_KEYS[order])


def names(entries: Iterable[Entry]) -> list[str]:
    return sorted({entry.folder for entry in entries} - {""}, key=lambda name: (_alphabetical(name), name))


def inside(entries: list[Entry], folder: str | None) -> list[Entry]:
    """None stands for all entries, and "" for those that are in no folder."""
    if folder is None:
        return entries
    known = names(entries)
    if (name := spelt_as_among(known, folder)) and name not in known:
        remedy = f"use one of {', '.join(map(repr, known[:20]))}" if known else "it has no folders yet"
        raise OptionError(f"The library has no folder {name!r}; {remedy}.")  # untranslated
    return [entry for entry in entries if entry.folder == name]


def chosen(library: Library, ids: Iterable[int], folder: str | None, everything: bool) -> list[int]:
    """The ids of the transcripts that exactly one of the three names."""
    ids = list(ids)
    if bool(ids) + (folder is not None) + everything != 1:
        raise OptionError(  # untranslated
            "Say which transcripts: give either their ids, or a folder, or all."
        )
    if folder is not None:
        return [entry.id for entry in inside(library.entries(), folder)]
    known = library.titles()
    if absent := [entry_id for entry_id in ids if entry_id not in known]:
        raise OptionError(  # untranslated
            f"The library has no transcript {absent[0]}; list its entries to see their ids."
        )
    return ids or list(known)


def move(library: Library, entry_ids: Iterable[int], folder: str) -> str:
    """Returns the folder's name. A blank one takes them out of their folders."""
    moving = set(entry_ids)
    with library.changing() as db:
        name = spelt_as_among(_used(db, but=moving), folder) if folder else ""
        for entry_id in moving:
            library.note(entry_id, folder=name)
    return name


def _used(db: sqlite3.Connection, but: set[int]) -> Iterator[str]:
    """Newest first and lazily, so that filing many in one folder reads only the last of them."""
    for entry_id, facts in db.execute("SELECT id, facts FROM entries ORDER BY id DESC"):
        if entry_id not in but:
            yield {**json.loads(facts)}.get("folder", "")


def spelt_as_among(known: Iterable[str], folder: str) -> str:
    """Names that differ only in case are one folder."""
    name = one_line(folder)[:MAX_FOLDER_CHARACTERS].strip()
    return next((other for other in known if other.casefold() == name.casefold()), name)
