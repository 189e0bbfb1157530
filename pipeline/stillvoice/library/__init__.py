"""The saved transcripts: an SQLite file with full-text search."""

from stillvoice.library.database import DamagedLibrary, set_aside
from stillvoice.library.entries import Entry, Library, MissingEntry
from stillvoice.library.search import Hit

__all__ = ["DamagedLibrary", "Entry", "Hit", "Library", "MissingEntry", "set_aside"]
