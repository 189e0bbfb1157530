"""Which model to suggest for this computer. `speed` is `cpu_speed.estimate()`."""

from collections.abc import Collection, Iterable, Sequence

from stillvoice_models.store.catalogue import FIRST_MODEL, ModelEntry

HOUR = 3600
_TURBO = "large-v3-turbo"
_LARGEST = "large-v3"
_PARAKEET = "parakeet"


def suggestion(
    entries: Iterable[ModelEntry], speed: float, *, translating: bool = False
) -> ModelEntry | None:
    """Turbo, if it would run faster than real time and can do the task. Otherwise the default stands."""
    for entry in entries:
        if entry.name == _TURBO and entry.measured and (entry.abilities.translates or not translating):
            return entry if entry.measured.seconds / speed < HOUR else None
    return None


def downloads(entries: Sequence[ModelEntry], speed: float, languages: Collection[str]) -> list[ModelEntry]:
    """The models worth getting for recordings in these languages, the one to recommend first."""
    by_name = {entry.name: entry for entry in entries}
    quick = suggestion(entries, speed) if set(languages) != {"en"} else None
    names = dict.fromkeys([quick.name if quick else FIRST_MODEL, FIRST_MODEL, _TURBO, _LARGEST])
    worthwhile = [by_name[name] for name in names if name in by_name]
    if worthwhile and (parakeet := by_name.get(_PARAKEET)):
        is_better = all(parakeet.abilities.rank_in(code) > worthwhile[0].abilities.rank for code in languages)
        worthwhile.insert(0 if is_better else len(worthwhile), parakeet)
    return [entry for entry in worthwhile if not entry.abilities.missing_language(languages)]
