"""What a model would cost on this computer, and which to suggest. `speed` is `cpu_speed.estimate()`."""

from collections.abc import Iterable

from stillvoice_models.family.listing import Measured
from stillvoice_models.store.catalogue import ModelEntry

HOUR = 3600
_TURBO = "large-v3-turbo"


def seconds_for_an_hour(measured: Measured, speed: float) -> float:
    return measured.seconds / speed


def suggestion(
    entries: Iterable[ModelEntry], speed: float, *, translating: bool = False
) -> ModelEntry | None:
    """Turbo, if it would run faster than real time and can do the task. Otherwise the default stands."""
    for entry in entries:
        if entry.name == _TURBO and entry.measured and (entry.abilities.translates or not translating):
            return entry if seconds_for_an_hour(entry.measured, speed) < HOUR else None
    return None
