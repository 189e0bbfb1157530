"""What `--model auto` stands for on this computer, for the commands that show it or need its models."""

from collections.abc import Callable, Sequence

from stillvoice.options import AUTO_MODEL, Options
from stillvoice.recognizers import lineup
from stillvoice_models.store.catalogue import DETECTOR, FIRST_MODEL, ModelEntry


def is_auto(name: str) -> bool:
    return name.lower() == AUTO_MODEL


def models_for(name: str) -> list[str]:
    """The model of that name, or those that a job with the default options may use, the main one first."""
    from stillvoice_models.store.inventory import list_models

    if not is_auto(name):
        return [name]
    chosen = lineup.automatic(list_models(), Options())
    return list(filter(None, (chosen.model, chosen.second)))


def fields(entries: Sequence[ModelEntry]) -> dict[str, object]:
    chosen, main = _chosen(entries)
    return {
        "model": main.name,
        "languages": sorted(chosen.languages or main.abilities.languages),
        "second": chosen.second,
        "detector": lineup.detector(entries) if main.abilities.needs_detector else None,
    }


def description(entries: Sequence[ModelEntry], shown: Callable[[str], str] = str) -> str:
    chosen, main = _chosen(entries)
    if not lineup.installed(entries):
        return f"No model is installed, so --model auto, the default, gets {main.name}."
    text = f"--model auto, the default, uses {shown(main.name)}"
    if chosen.second:
        text += f" for {len(chosen.languages)} languages, and {shown(chosen.second)} for the others"
    elif main.abilities.english_only:
        text += ", which knows only English"
    elif main.abilities.needs_detector:
        text += f", which knows {len(main.abilities.languages)} languages"
    elif main.name == DETECTOR:
        text += f"; `stillvoice models download {FIRST_MODEL}` gets a more accurate one"
    if not main.abilities.needs_detector:
        return f"{text}."
    if detector := lineup.detector(entries):
        return f"{text}; {shown(detector)} tells which is spoken."
    return f"{text}. No model can tell which is spoken; `stillvoice models download {DETECTOR}` gets one."


def _chosen(entries: Sequence[ModelEntry]) -> tuple[lineup.Lineup, ModelEntry]:
    chosen = lineup.automatic(entries, Options())
    return chosen, next(entry for entry in entries if entry.name == chosen.model)
