"""Which model to get or to try, where those on this computer do not serve a recipe."""

from collections.abc import Sequence

from PySide6.QtCore import QLocale

from stillvoice import Options
from stillvoice.options import AUTO_MODEL
from stillvoice.recognizers.abilities import is_able
from stillvoice.recognizers.lineup import NoAbleModel, automatic, detector, installed
from stillvoice.text.languages import LANGUAGES
from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.settings import Recipe
from stillvoice_models.base.phrases import phrase
from stillvoice_models.store.catalogue import CATALOGUE, DETECTOR, FIRST_MODEL, ModelEntry
from stillvoice_models.store.recommending import downloads

#: A model must rank this many times as high to count as more accurate.
_CLEARLY = 1.1
#: From here on, a model is worth a second opinion on any text.
_NEAR_RANK = CATALOGUE["large-v3-turbo"].abilities.rank


def expected_languages(options: Options) -> tuple[str, ...]:
    """Until a language is chosen, the computer's own is the best guess."""
    own = QLocale().name().partition("_")[0].replace("nb", "no")
    return tuple(options.possible_languages) or (own if own in LANGUAGES else "en",)


def recommended(models: ModelStore, options: Options) -> ModelEntry | None:
    return next(iter(_worth_getting(models, options)), None)


def to_get(models: ModelStore, recipe: Recipe) -> ModelEntry | None:
    """For a recipe whose speech model is missing. None if there is no such download."""
    return recommended(models, recipe.options) if recipe.is_automatic else models.row(recipe.model)


def for_languages(models: ModelStore, languages: Sequence[str]) -> ModelEntry | None:
    """The download that these languages need, if any. With none given, they are those that Parakeet lacks."""
    recipe = Recipe(AUTO_MODEL, "auto", Options(candidates=tuple(languages)))
    if languages:
        return None if models.can_write(recipe) else to_get(models, recipe)
    used = filter(None, map(models.row, models.used_by(recipe)))
    has_one = any(row.available and row.abilities.detects_language for row in used)
    return None if has_one else models.row(FIRST_MODEL)


def why_missing(models: ModelStore, recipe: Recipe) -> str:
    if not recipe.is_automatic:
        return phrase("The model {model} is not on this computer.", model=recipe.model)
    try:
        automatic(models.rows or (), recipe.options)
    except NoAbleModel as error:
        return error.lack
    return phrase("There is no speech model on this computer.")


def stand_in(models: ModelStore, recipe: Recipe) -> ModelEntry | None:
    """The best model on this computer for a recipe whose own is missing."""
    return _best(_at_hand(models, recipe.options), recipe.options)


def more_accurate(models: ModelStore, used: Sequence[str], options: Options) -> ModelEntry | None:
    """The best model on this computer, if it clearly beats those that wrote a text."""
    best = second_opinion(models, used, options)
    return best if best and _beats(models, best, used, options) else None


def second_opinion(models: ModelStore, used: Sequence[str], options: Options) -> ModelEntry | None:
    return _best([row for row in _at_hand(models, options) if row.name not in used], options)


def upgrade(models: ModelStore, used: Sequence[str], options: Options) -> ModelEntry | None:
    """A download that beats the models that wrote a text, or else the quickest that comes near them."""
    missing = [row for row in _worth_getting(models, options) if not row.available and row.name not in used]
    better = (row for row in missing if _beats(models, row, used, options))
    near = (row for row in missing if _rank(row, options) >= _NEAR_RANK)
    return next(better, None) or next(near, None)


def detecting(models: ModelStore) -> str | None:
    """The model that tells the language for another, if there is such a pair."""
    rows = models.rows or ()
    return detector(rows) if any(row.abilities.needs_detector for row in installed(rows)) else None


def _worth_getting(models: ModelStore, options: Options) -> list[ModelEntry]:
    offered = downloads(models.rows or [], models.cpu_speed, expected_languages(options))
    return [row for row in offered if is_able(options, row.abilities)]


def _at_hand(models: ModelStore, options: Options) -> list[ModelEntry]:
    """Without a model that came only as a detector."""
    idle = DETECTOR if detecting(models) else None
    usable = (row for row in models.available() if row.abilities.languages and row.name != idle)
    return [row for row in usable if is_able(options, row.abilities)]


def _best(rows: Sequence[ModelEntry], options: Options) -> ModelEntry | None:
    """With no language given, one that knows several."""

    def merit(row: ModelEntry) -> tuple[bool, int]:
        return bool(options.language) or not row.abilities.english_only, _rank(row, options)

    return max(reversed(rows), key=merit, default=None)


def _beats(models: ModelStore, row: ModelEntry, used: Sequence[str], options: Options) -> bool:
    writers = (old for old in map(models.row, used) if old and is_able(options, old.abilities))
    return all(_rank(row, options) > _CLEARLY * _rank(old, options) for old in writers)


def _rank(row: ModelEntry, options: Options) -> int:
    return row.abilities.rank_in(options.language)
