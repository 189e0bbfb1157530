"""What models cost and gain on this computer, as the command line and the window both say it."""

from collections.abc import Iterable

from stillvoice.text.languages import language_name
from stillvoice_models.base.phrases import counted, phrase, sentences
from stillvoice_models.family.listing import Measured
from stillvoice_models.store.catalogue import SPEAKERS, ModelEntry

CAVEAT = phrase(
    "Times are estimates for this computer's processor. "
    "Errors are for read speech; expect more in conversation."
)
_HEADINGS = "Model", "An hour of speech takes", "Word errors in English", "In other languages"  # untranslated


def comparison(entries: Iterable[ModelEntry], speed: float) -> list[tuple[str, ...]]:
    """For the command line: the headings, and a row for each of these models that has been measured."""
    return [_HEADINGS, *((entry.name, *_cells(entry.measured, speed)) for entry in entries if entry.measured)]


def summary(measured: Measured, speed: float) -> str:
    """A row of the comparison as sentences."""
    time = phrase("An hour of speech takes about {time}.", time=_roughly(measured.seconds / speed))
    match _rates(measured):
        case "", "":
            errors = ""
        case english, "":
            errors = phrase("Word errors: {english} in English.", english=english)
        case "", others:
            errors = phrase("Word errors: {others} in other languages.", others=others)
        case english, others:
            errors = phrase(
                "Word errors: {english} in English, {others} in other languages.",
                english=english,
                others=others,
            )
    return sentences(time, errors)


def pace(measured: Measured, speed: float) -> str:
    time = _roughly(measured.seconds / speed)
    return phrase("An hour of speech takes about {time} on this computer.", time=time)


def reach(entry: ModelEntry) -> str:
    if (count := len(entry.abilities.languages)) <= 1:
        return ""
    if entry.abilities.needs_detector:
        # Translators: "It" is a speech model.
        return counted("It writes {count} European language.", "It writes {count} European languages.", count)
    # Translators: "It" is a speech model.
    return counted("It writes {count} language.", "It writes {count} languages.", count)


def suggesting(entry: ModelEntry) -> str:
    """For the command line."""
    return (  # untranslated
        f"The model {entry.name} is suggested, above all for languages other than English. "
        "It should run faster than real time here."
    )


def languages(entry: ModelEntry) -> str:
    if count := len(entry.abilities.languages):
        several = counted("{count} language", "{count} languages", count)
        return language_name("en") if entry.abilities.english_only else several
    return phrase("Any language") if entry.name == SPEAKERS else phrase("Unknown")


def _cells(measured: Measured, speed: float) -> tuple[str, ...]:
    errors = (rate or "not measured" for rate in _rates(measured))  # untranslated
    return f"about {_roughly(measured.seconds / speed)}", *errors  # untranslated


def _rates(measured: Measured) -> tuple[str, str]:
    return _rate(measured.wer_english), _rate(measured.wer_other_languages)


def _rate(rate: float | None) -> str:
    return "" if rate is None else phrase("{rate}%", rate=round(float(rate), 1 if rate < 10 else None))


def _roughly(seconds: float) -> str:
    """No more exact than an estimate is."""
    minutes = seconds / 60
    if minutes >= 57.5:
        halves = round(minutes / 30)
        return phrase("{hours} h", hours=halves / 2 if halves % 2 else halves // 2)
    rounded = max(1, round(minutes)) if minutes < 12.5 else 5 * round(minutes / 5)
    return phrase("{minutes} min", minutes=rounded)
