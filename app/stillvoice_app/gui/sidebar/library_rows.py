"""How the library's transcripts and a search's hits are listed."""

from datetime import date

from PySide6.QtCore import QDate, QLocale

from stillvoice.library import Entry, Hit, labels
from stillvoice.library.spellings import spellings
from stillvoice.text.timecodes import short_timecode
from stillvoice.transcript.speaker_names import speaker_label
from stillvoice_app.base.locale import present, tr, trn
from stillvoice_app.gui import wording
from stillvoice_app.gui.sidebar.rows import Row

MAX_HITS = 200
MAX_QUERY_CHARACTERS = 200
TYPING_PAUSE_MS = 150


def marked_words(query: str) -> tuple[str, ...]:
    """The words to mark in its hits, in every spelling."""
    return tuple(dict.fromkeys(" ".join(spellings(query)).replace('"', " ").split()))


def matches(count: int) -> str:
    if count > MAX_HITS:
        return trn("First {count} match", "First {count} matches", MAX_HITS)
    return trn("{count} match", "{count} matches", count) if count else tr("No matches")


def hit_row(hit: Hit, marked: tuple[str, ...]) -> Row:
    when = tr("Title") if hit.kind == labels.TITLE else short_timecode(hit.start)
    found = hit.snippet
    if hit.kind == labels.SPEAKER:
        found = tr("Speaker: {name}", name=speaker_label(found))
    elif hit.kind == labels.NOTE:
        found = tr("Note: {note}", note=found)
    return Row(hit.title, found, when, tip=hit.snippet, marked=marked)


def entry_row(entry: Entry) -> Row:
    language = wording.written_language(entry.language, entry.translated_from)
    # Translators: a transcript that covers only a part of its recording.
    facts = wording.joined(tr("Partial") if entry.partial else "", wording.span(entry.duration), language)
    return Row(entry.title, facts, short_date(entry.created.date()), tip=str(entry.media or entry.title))


def short_date(day: date) -> str:
    today, region = date.today(), QLocale(present().region)
    if day == today:
        return tr("Today")
    has_year = day.year != today.year
    if region.language() != QLocale.Language.English:
        return present().date(day, "yMMMd" if has_year else "MMMd")
    # ICU is slow to load, and English has only two orders.
    is_month_first = region.dateFormat().removeprefix("dddd").lstrip(", ").startswith("M")
    patterns = ("MMM d", "MMM d, yyyy") if is_month_first else ("d MMM", "d MMM yyyy")  # untranslated
    return region.toString(QDate(day.year, day.month, day.day), patterns[has_year])
