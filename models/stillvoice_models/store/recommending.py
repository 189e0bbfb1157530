"""Which model to suggest for this computer. `speed` is `cpu_speed.estimate()`."""

from collections.abc import Iterable

from stillvoice_models.store.catalogue import ModelEntry

HOUR = 3600
_TURBO = "large-v3-turbo"


def suggestion(
    entries: Iterable[ModelEntry], speed: float, *, translating: bool = False
) -> ModelEntry | None:
    """Turbo, if it would run faster than real time and can do the task. Otherwise the default stands."""
    for entry in entries:
        if entry.name == _TURBO and entry.measured and (entry.abilities.translates or not translating):
            return entry if entry.measured.seconds / speed < HOUR else None
    return None
