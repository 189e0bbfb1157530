"""What the window makes of a transcript's notices."""

from collections.abc import Iterable
from dataclasses import replace

from stillvoice import Notice, Transcript
from stillvoice.text.languages import LANGUAGES
from stillvoice.text.timecodes import short_timecode

#: Below this, the window asks whether the language is right.
UNSURE_LANGUAGE = 0.6
#: These matter only while the job runs.
_PASSING = ("journal", "resumed")
#: These say how the transcript was made, and spoil nothing. Any other kind is a warning.
_FACTS = ("track", "channel", "device", "speakers", "retimed")
#: These still hold when the text has been corrected.
_INCURABLE = ("partial", "no_speech", "damaged_media")
#: What spoils the most comes first.
_ORDER = ("language", *_INCURABLE, "separate_channels", "separate_tracks", "missed_speech", "skipped_sound")
#: For one place, and for several.
_SUMMARIES = {
    "missed_speech": (
        "What sounds like speech has no text from {start} to {end}.",
        "What sounds like speech has no text in {count} places, first at {start}.",
    ),
    "skipped_sound": (
        "Sound was skipped as not speech from {start} to {end}.",
        "Sound was skipped as not speech in {count} places, first at {start}.",
    ),
}


def lasting(details: Transcript) -> list[Notice]:
    return [notice for notice in details.notices if notice.kind not in _PASSING]


def warnings(details: Transcript, *, edited: bool = False) -> list[Notice]:
    """Why text may be wrong or missing: one for each kind. Whoever corrects a text has chosen to keep it.

    Those whose cure is another model are left to whoever knows the models.
    """
    details = replace(
        details, notices=tuple(notice for notice in lasting(details) if not needs_model(notice))
    )
    kinds = dict.fromkeys(notice.kind for notice in details.notices if notice.kind not in _FACTS)
    ranked = sorted(kinds, key=lambda kind: (*_ORDER, kind).index(kind))
    return [_summary(details, kind) for kind in ranked if not edited or kind in _INCURABLE]


def places(details: Transcript, kind: str) -> list[tuple[float, float]]:
    return sorted(
        (n.start, n.end or n.start) for n in details.notices if n.kind == kind and n.start is not None
    )


def heard_language(notices: Iterable[Notice]) -> str | None:
    """The language that a notice says was spoken, where another was chosen."""
    return next(iter(_named(notices, "sounds like {}, but")), None)


def unwritten_languages(notices: Iterable[Notice]) -> list[str]:
    """Those that were heard, and that the model can't write."""
    return _named(notices, "sounds like {}, which")


def needs_model(notice: Notice) -> bool:
    """Whether it tells of speech that the model can't write, in a language that is named or not."""
    return notice.kind == "language" and "can't write" in notice.message


def is_language_unsure(details: Transcript) -> bool:
    probability = details.language_probability
    return bool(details.language) and probability is not None and probability < UNSURE_LANGUAGE


def _summary(details: Transcript, kind: str) -> Notice:
    if kind in _SUMMARIES and (spans := places(details, kind)):
        start, end = map(short_timecode, spans[0])
        return Notice(kind, _SUMMARIES[kind][len(spans) > 1].format(start=start, end=end, count=len(spans)))
    return next(notice for notice in details.notices if notice.kind == kind)


def _named(notices: Iterable[Notice], phrase: str) -> list[str]:
    said = " ".join(dict.fromkeys(notice.message for notice in notices if notice.kind == "language"))
    return [code for code, name in LANGUAGES.items() if phrase.format(name) in said] if said else []
