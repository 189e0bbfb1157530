"""What the window makes of a transcript's notices."""

from collections.abc import Iterable
from dataclasses import replace

from stillvoice import Notice, Transcript
from stillvoice.text.languages import LANGUAGES
from stillvoice.text.timecodes import short_timecode
from stillvoice.transcript.types import UNWRITTEN_SPEECH
from stillvoice_app.base.locale import tr, trn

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


def lasting(details: Transcript) -> list[Notice]:
    return [notice for notice in details.notices if notice.kind not in _PASSING]


def warnings(details: Transcript, *, edited: bool = False) -> list[Notice]:
    """Why text may be wrong or missing: one for each kind. Whoever corrects a text has chosen to keep it.

    Those whose cure is another model are left to whoever knows the models.
    """
    details = replace(
        details, notices=tuple(notice for notice in lasting(details) if notice.kind != UNWRITTEN_SPEECH)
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
    return next(iter(_languages(notices, "language")), None)


def unwritten_languages(notices: Iterable[Notice]) -> list[str]:
    """Those that were heard, and that the model can't write."""
    return _languages(notices, UNWRITTEN_SPEECH)


def is_language_unsure(details: Transcript) -> bool:
    probability = details.language_probability
    return bool(details.language) and probability is not None and probability < UNSURE_LANGUAGE


def _summary(details: Transcript, kind: str) -> Notice:
    if kind in _SUMMARIES and (spans := places(details, kind)):
        start, end = map(short_timecode, spans[0])
        return Notice(kind, _SUMMARIES[kind](len(spans), start, end))
    return next(notice for notice in details.notices if notice.kind == kind)


def _languages(notices: Iterable[Notice], kind: str) -> list[str]:
    named = dict.fromkeys(notice.language for notice in notices if notice.kind == kind)
    return [code for code in named if code in LANGUAGES]


def _missed(count: int, start: str, end: str) -> str:
    if count == 1:
        return tr("What sounds like speech has no text from {start} to {end}.", start=start, end=end)
    return trn(
        "What sounds like speech has no text in {count} place, first at {start}.",
        "What sounds like speech has no text in {count} places, first at {start}.",
        count,
        start=start,
    )


def _skipped(count: int, start: str, end: str) -> str:
    if count == 1:
        return tr("Sound was skipped as not speech from {start} to {end}.", start=start, end=end)
    return trn(
        "Sound was skipped as not speech in {count} place, first at {start}.",
        "Sound was skipped as not speech in {count} places, first at {start}.",
        count,
        start=start,
    )


_SUMMARIES = {"missed_speech": _missed, "skipped_sound": _skipped}
