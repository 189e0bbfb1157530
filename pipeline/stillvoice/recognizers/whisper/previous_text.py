"""The glossary and the prompt as the text before each window, for both engines."""

from bisect import bisect
from collections.abc import Callable

from stillvoice.options import Options
from stillvoice.transcript import Notice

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
    seen = []
    if kept < len(terms):
        last = f", up to “{terms[kept - 1]}”" if kept else ""
        seen.append(f"the first {kept} of the glossary's {len(terms):,} terms{last}")
    if length < len(words):
        seen.append(f"the last {length} characters of the prompt")
    message = f"The model has room for only {' and '.join(seen)}; keep just what this recording needs."
    return joined(kept, length), (Notice("glossary", message),)
