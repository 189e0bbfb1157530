"""How the library's transcripts and a search's hits are listed."""

from PySide6.QtCore import QDate, QLocale

from stillvoice.library import Entry, Hit, labels
from stillvoice.library.spellings import spellings
from stillvoice.text.timecodes import short_timecode
from stillvoice_app.gui import wording
from stillvoice_app.gui.sidebar.rows import Row

MAX_HITS = 200
MAX_QUERY_CHARACTERS = 200
TYPING_PAUSE_MS = 150
_KINDS = {labels.SPEAKER: "Speaker: ", labels.NOTE: "Note: "}


def marked_words(query: str) -> tuple[str, ...]:
    """The words to mark in its hits, in every spelling."""
    return tuple(dict.fromkeys(" ".join(spellings(query)).replace('"', " ").split()))


def matches(count: int) -> str:
    shown = f"First {MAX_HITS}" if count > MAX_HITS else str(count or "No")
    return f"{shown} {'match' if count == 1 else 'matches'}"


def hit_row(hit: Hit, marked: tuple[str, ...]) -> Row:
    when = "Title" if hit.kind == labels.TITLE else short_timecode(hit.start)
    return Row(hit.title, _KINDS.get(hit.kind, "") + hit.snippet, when, tip=hit.snippet, marked=marked)


def entry_row(entry: Entry) -> Row:
    day = QDate(entry.created.year, entry.created.month, entry.created.day)
    today = QDate.currentDate()
    when = QLocale().toString(day, "d MMM" if day.year() == today.year() else "d MMM yyyy")
    language = wording.written_language(entry.language, entry.translated_from)
    facts = wording.joined("Partial" if entry.partial else "", wording.span(entry.duration), language)
    return Row(entry.title, facts, "Today" if day == today else when, tip=str(entry.media or entry.title))
