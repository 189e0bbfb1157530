"""The glossary and the prompt as the text before each window, for both engines."""

from bisect import bisect
from collections.abc import Callable

from stillvoice.options import Options
from stillvoice.transcript import Notice
from stillvoice_models.base.phrases import counted, phrase, sentences

#: No text this long fits, so it is not tokenised.
_MOST_CHARACTERS = 20_000
#: In characters: what a long glossary leaves to the prompt.
_ROOM_FOR_PROMPT = 100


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
    seen: list[str] = []
    if terms and not kept:
        seen.append(phrase("The model has room for none of the glossary's terms."))
    elif kept < len(terms):
        seen.append(
            phrase(
                "The model has room for only the first {kept} of the glossary's {total} terms, "
                "up to “{term}”.",
                kept=kept,
                total=len(terms),
                term=terms[kept - 1],
            )
        )
    if length < len(words):
        seen.append(
            counted(
                "The model has room for only the last character of the prompt.",
                "The model has room for only the last {count} characters of the prompt.",
                length,
            )
        )
    message = sentences(*seen, phrase("Keep just what this recording needs."))
    return joined(kept, length), (Notice("glossary", message),)
