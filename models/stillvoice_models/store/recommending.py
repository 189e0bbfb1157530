"""Which model to suggest for this computer. `speed` is `cpu_speed.estimate()`."""

from collections.abc import Collection, Iterable, Sequence

from stillvoice_models.store.catalogue import ModelEntry

HOUR = 3600
_TURBO = "large-v3-turbo"
_USUAL = "small"


def suggestion(
    entries: Iterable[ModelEntry], speed: float, *, translating: bool = False
) -> ModelEntry | None:
    """Turbo, if it would run faster than real time and can do the task. Otherwise the default stands."""
    for entry in entries:
        if entry.name == _TURBO and entry.measured and (entry.abilities.translates or not translating):
            return entry if entry.measured.seconds / speed < HOUR else None
    return None


def first_download(
    entries: Sequence[ModelEntry], speed: float, languages: Collection[str], *, translating: bool = False
) -> ModelEntry | None:
    """The one model to recommend to somebody who expects recordings in these languages."""
    better = suggestion(entries, speed, translating=translating) if set(languages) != {"en"} else None
    return better or next((entry for entry in entries if entry.name == _USUAL), None)
