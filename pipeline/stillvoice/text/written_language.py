"""Telling a text's language from its words."""

from collections.abc import Collection
from functools import cache
from threading import Lock, Thread
from typing import Any

from stillvoice.text.languages import LANGUAGES

_SAMPLE_CHARACTERS = 20_000
#: How many times likelier than the stated language another must be, to overrule it.
_OVERRULING_ODDS = 5
_SURE = 0.5
_LOADING = Lock()


def checked_language(text: str, stated: str) -> str | None:
    """`stated`, unless the text is clearly not in it. Then its own language, or None if that is unclear."""
    chances = language_chances(text, LANGUAGES)
    best = max(chances, key=chances.__getitem__)
    if chances[best] < _OVERRULING_ODDS * chances[stated]:
        return stated
    return best if chances[best] >= _SURE else None


def language_chances(text: str, among: Collection[str]) -> dict[str, float]:
    """The probability of each of these languages, given that the text is in one of them."""
    ranked = dict(_identifier().rank(text[:_SAMPLE_CHARACTERS]))
    chances = {code: max(float(ranked.get(code, 0)), 1e-30) for code in among}
    total = sum(chances.values())
    return {code: chance / total for code, chance in chances.items()}


def load_in_background() -> None:
    """The identifier takes about half a second to unpack, which can pass while a model starts."""
    Thread(target=_identifier, name="written language").start()


def _identifier() -> Any:
    with _LOADING:
        return _loaded()


@cache
def _loaded() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages([code for code in identifier.nb_classes if code in LANGUAGES])
    return identifier
