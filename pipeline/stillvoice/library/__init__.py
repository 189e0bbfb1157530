"""The saved transcripts: an SQLite file with full-text search. No Qt."""

from stillvoice.library.database import DamagedLibrary, set_aside
from stillvoice.library.search import Hit
from stillvoice.library.store import Entry, Library, MissingEntry

__all__ = ["DamagedLibrary", "Entry", "Hit", "Library", "MissingEntry", "set_aside"]
