"""The saved transcripts: an SQLite file with full-text search. No Qt."""

from stillvoice_app.library.database import DamagedLibrary, set_aside
from stillvoice_app.library.search import Hit
from stillvoice_app.library.store import Entry, Library, MissingEntry

__all__ = ["DamagedLibrary", "Entry", "Hit", "Library", "MissingEntry", "set_aside"]
