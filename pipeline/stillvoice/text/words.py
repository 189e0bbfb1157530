"""Where words begin in scripts that are written without spaces, by ICU's dictionaries."""

from itertools import accumulate

from stillvoice.text.spacing import controls_as_spaces


def split_words(text: str) -> list[tuple[int, str]]:
    """Each word, space and punctuation mark, after its offset."""
    # Its dictionaries are large, and most languages never need them.
    from icu4py.breakers import WordBreaker

    parts = list(WordBreaker(controls_as_spaces(text), "und"))
    return list(zip(accumulate(map(len, parts), initial=0), parts, strict=False))
