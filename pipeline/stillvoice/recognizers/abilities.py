"""What both engines make of a job's options."""

from bisect import bisect
from collections.abc import Callable

from stillvoice.errors import OptionError
from stillvoice.options import Options
from stillvoice.text.languages import LANGUAGES
from stillvoice.transcript import Notice
from stillvoice_models.family.abilities import Abilities

#: No text this long fits, so it is not tokenised.
_MOST_CHARACTERS = 20_000
#: In characters: what a long glossary leaves to the prompt.
_ROOM_FOR_PROMPT = 100


def require_abilities(options: Options, model: str, abilities: Abilities) -> None:
    if options.translate and not abilities.translates:
        why = "knows only English" if abilities.english_only else "was not trained to translate"
        raise OptionError(f"The model {model} {why}; translate with small, medium or large-v3.")
    if code := abilities.missing_language((options.language, *options.candidates)):
        raise OptionError(
            f"The model {model} does not know {LANGUAGES[code]}; choose another, such as large-v3."
        )


def previous_text(options: Options, fits: Callable[[str], bool]) -> tuple[str, tuple[Notice, ...]]:
    """As much of the glossary and the prompt as the model can take, as the text before each window."""
    terms, words = options.glossary, options.prompt.strip()

    def joined(term_count: int, length: int) -> str:
        glossary = f"{', '.join(terms[:term_count])}." if term_count else ""
        return f"{glossary} {words[len(words) - length :]}".strip()

    def most(limit: int, text: Callable[[int], str]) -> int:
        return bisect(range(1, min(limit, _MOST_CHARACTERS) + 1), False, key=lambda n: not fits(text(n)))

    if len(whole := joined(len(terms), len(words))) <= _MOST_CHARACTERS and (not whole or fits(whole)):
        return whole, ()
    kept = most(len(terms), lambda count: joined(count, min(len(words), _ROOM_FOR_PROMPT))[:_MOST_CHARACTERS])
    length = most(len(words), lambda length: joined(kept, length))
    seen = []
    if kept < len(terms):
        last = f", up to “{terms[kept - 1]}”" if kept else ""
        seen.append(f"the first {kept} of the glossary's {len(terms):,} terms{last}")
    if length < len(words):
        seen.append(f"the last {length} characters of the prompt")
    message = f"The model has room for only {' and '.join(seen)}; keep just what this recording needs."
    return joined(kept, length), (Notice("glossary", message),)
