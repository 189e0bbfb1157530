"""What the window makes of a finished transcript's notices."""

from stillvoice import Notice, Transcript
from stillvoice.library.entry import PARTIAL
from stillvoice.text.timecodes import short_timecode

#: These matter only while the job runs.
_PASSING = ("journal", "resumed")
_SHOWN = (PARTIAL, "no_speech", "damaged_media")
_MOST_WARNINGS = 2


def lasting(details: Transcript) -> list[Notice]:
    return [notice for notice in details.notices if notice.kind not in _PASSING]


def warnings(details: Transcript, *, edited: bool = False) -> list[str]:
    """Why text may be missing or misspelt, in few enough lines not to crowd out the transcript."""
    lines = [notice.message for kind in _SHOWN for notice in details.notices if notice.kind == kind]
    if edited:  # the gaps may have been filled by now
        return lines[:_MOST_WARNINGS]
    if where := _where(details, "missed_speech"):
        lines.append(f"What sounds like speech has no text {where}.")
    if where := _where(details, "skipped_sound"):
        lines.append(
            f"Sound was skipped as not speech {where}; "
            "if it is speech, turn off speech detection in Settings and transcribe again."
        )
    lines += [notice.message for notice in details.notices if notice.kind == "glossary"]
    return lines[:_MOST_WARNINGS]


def gaps(details: Transcript) -> list[tuple[float, float]]:
    """The stretches that the warnings name, those of speech first."""
    return [*_spans(details, "missed_speech"), *_spans(details, "skipped_sound")]


def _spans(details: Transcript, kind: str) -> list[tuple[float, float]]:
    return sorted((n.start or 0.0, n.end or 0.0) for n in details.notices if n.kind == kind)


def _where(details: Transcript, kind: str) -> str:
    spans = _spans(details, kind)
    if len(spans) > 1:
        return f"in {len(spans)} places, first at {short_timecode(spans[0][0])}"
    return f"from {short_timecode(spans[0][0])} to {short_timecode(spans[0][1])}" if spans else ""
