"""Telling a text's language from its words."""

from functools import cache
from typing import Any

from stillvoice.text.languages import LANGUAGES

_SAMPLE_CHARACTERS = 20_000
#: How many times likelier than the stated language another must be, to overrule it.
_OVERRULING_ODDS = 5
_SURE = 0.5


def checked_language(text: str, stated: str) -> str | None:
    """`stated`, unless the text is clearly not in it. Then its own language, or None if that is unclear."""
    ranked: list[tuple[str, float]] = _identifier().rank(text[:_SAMPLE_CHARACTERS])
    best, probability = ranked[0]
    if probability < _OVERRULING_ODDS * dict(ranked)[stated]:
        return stated
    return best if probability >= _SURE else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages([code for code in identifier.nb_classes if code in LANGUAGES])
    return identifier
