"""The saved transcripts: an SQLite file with full-text search, and its backup."""

from stillvoice.library.database import DamagedLibrary
from stillvoice.library.entries import Library
from stillvoice.library.entry import Entry, MissingEntry
from stillvoice.library.search import Hit

__all__ = ["DamagedLibrary", "Entry", "Hit", "Library", "MissingEntry"]
