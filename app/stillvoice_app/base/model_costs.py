"""What models cost and gain on this computer, as the command line and the window both say it."""

from collections.abc import Iterable

from stillvoice_models.family.listing import Measured
from stillvoice_models.store.catalogue import SPEAKERS, ModelEntry

CAVEAT = (
    "Times are estimates for this computer's processor. "
    "Errors are for read speech; expect more in conversation."
)
_HEADINGS = ("Model", "An hour of speech takes", "Word errors in English", "In other languages")


def comparison(entries: Iterable[ModelEntry], speed: float) -> list[tuple[str, ...]]:
    """The headings, and a row for each of these models that has been measured."""
    return [_HEADINGS, *((entry.name, *_cells(entry.measured, speed)) for entry in entries if entry.measured)]


def summary(measured: Measured, speed: float) -> str:
    """A row of the comparison as a sentence."""
    time, english, others = _cells(measured, speed)
    errors = [f"{english} in English"] * (measured.wer_english is not None)
    errors += [f"{others} in other languages"] * (measured.wer_other_languages is not None)
    return f"An hour of speech takes {time}." + f" Word errors: {', '.join(errors)}." * bool(errors)


def pace(measured: Measured, speed: float) -> str:
    return f"An hour of speech takes about {_roughly(measured.seconds / speed)} on this computer."


def reach(entry: ModelEntry) -> str:
    count = len(entry.abilities.languages)
    return f"It writes {count} {'European ' * entry.abilities.needs_detector}languages." if count > 1 else ""


def suggesting(entry: ModelEntry) -> str:
    return (
        f"The model {entry.name} is suggested, above all for languages other than English. "
        "It should run faster than real time here."
    )


def _cells(measured: Measured, speed: float) -> tuple[str, ...]:
    rates = measured.wer_english, measured.wer_other_languages
    errors = ("not measured" if rate is None else f"{rate:.{int(rate < 10)}f}%" for rate in rates)
    return f"about {_roughly(measured.seconds / speed)}", *errors


def _roughly(seconds: float) -> str:
    """No more exact than an estimate is."""
    minutes = seconds / 60
    if minutes >= 57.5:
        return f"{round(minutes / 30) / 2:g} h"
    return f"{max(1, round(minutes)) if minutes < 12.5 else 5 * round(minutes / 5)} min"


def languages(entry: ModelEntry) -> str:
    if count := len(entry.abilities.languages):
        return "English" if entry.abilities.english_only else f"{count} languages"
    return "Any language" if entry.name == SPEAKERS else "Unknown"
