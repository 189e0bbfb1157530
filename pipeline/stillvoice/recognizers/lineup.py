"""Which of the installed models do a job. It loads no model, so the window can ask too."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from stillvoice.errors import OptionError
from stillvoice.options import Options
from stillvoice.text.languages import LANGUAGES, language_name
from stillvoice_models.base.phrases import phrase, sentences
from stillvoice_models.store.catalogue import CATALOGUE, DETECTOR, FIRST_MODEL, ModelEntry


@dataclass(frozen=True)
class Lineup:
    model: str
    #: Does the languages that `model` lacks, or does worse.
    second: str | None = None
    #: Those that `model` does although there is a second.
    languages: frozenset[str] = frozenset()


class NoAbleModel(OptionError):
    #: The message's first sentence, without the remedy: "No model on this computer can write Japanese."
    lack = ""


def installed(entries: Iterable[ModelEntry]) -> list[ModelEntry]:
    return [entry for entry in entries if (entry.installed or entry.bundled) and entry.abilities.languages]


def automatic(entries: Iterable[ModelEntry], options: Options, *, aligning: bool = False) -> Lineup:
    if not (ready := installed(entries)):
        return Lineup(FIRST_MODEL)
    if not aligning and any(entry.abilities.needs_detector for entry in ready):
        # It came as a detector, and writes nonsense in many languages.
        ready = [entry for entry in ready if entry.name != DETECTOR]
    able = _able(ready, options, aligning)
    # An imported model may be tuned for one language or subject.
    able = [entry for entry in able if entry.name in CATALOGUE] or able
    if len(languages := options.possible_languages or tuple(LANGUAGES)) == 1:
        return Lineup(_best(able, languages[0]).name)

    able = [entry for entry in able if not entry.abilities.english_only] or able
    fast = [entry for entry in able if entry.abilities.needs_detector]
    general = [entry for entry in able if entry not in fast]
    if not (fast and general):
        return Lineup(_best(able, None).name)
    first, second = _best(fast, None), _best(general, None)
    known = set(languages).intersection(first.abilities.languages)
    won = frozenset(code for code in known if _best([first, second], code) is first)
    if not won or len(won) == len(languages):
        return Lineup((first if won else second).name)
    return Lineup(first.name, second.name, won)


def detector(entries: Iterable[ModelEntry]) -> str | None:
    """The quickest model that can tell languages apart and needs no download."""
    able = [entry for entry in entries if entry.available and entry.abilities.detects_language]
    return min(able, key=lambda entry: entry.abilities.rank).name if able else None


def model_to_get(language: str) -> str:
    return FIRST_MODEL if language in CATALOGUE[FIRST_MODEL].abilities.languages else "large-v3-turbo"


def _able(entries: Sequence[ModelEntry], options: Options, aligning: bool) -> list[ModelEntry]:
    needs = [
        (options.translate, "translates", phrase("No model on this computer can translate.")),
        (aligning, "aligns", phrase("No model on this computer can align a text.")),
        (options.prompt.strip(), "takes_prompts", phrase("No model on this computer can take a prompt.")),
    ]
    able = list(entries)
    for is_needed, ability, lack in needs:
        if is_needed and not (able := [entry for entry in able if getattr(entry.abilities, ability)]):
            raise _lacking(lack, FIRST_MODEL)
    for code in options.possible_languages:
        if not any(code in entry.abilities.languages for entry in able):
            lack = phrase("No model on this computer can write {language}.", language=language_name(code))
            raise _lacking(lack, model_to_get(code))
    wanted = set(options.possible_languages)
    return [entry for entry in able if not wanted or wanted.intersection(entry.abilities.languages)]


def _lacking(lack: str, model: str) -> NoAbleModel:
    remedy = phrase("Get {model} with `stillvoice models download {model}`.", model=model)
    error = NoAbleModel(sentences(lack, remedy))
    error.lack = lack
    return error


def _best(entries: Sequence[ModelEntry], language: str | None) -> ModelEntry:
    """Of equals, the catalogue lists the newer one or the one for English later."""
    return max(reversed(entries), key=lambda entry: entry.abilities.rank_in(language))
