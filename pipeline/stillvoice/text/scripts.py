"""Which scripts are written without spaces, and which from right to left."""

import unicodedata

import regex

# These three are parts of a character class, for the `regex` module.
_HAN_AND_KANA = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Bopomofo}ーｰ"
#: Korean is left out, since it uses spaces. Thai and its neighbours have them between phrases only.
UNSPACED_SCRIPTS = _HAN_AND_KANA + r"\p{Thai}\p{Lao}\p{Tibetan}\p{Myanmar}\p{Khmer}"
#: With the punctuation and full-width forms, which belong to no one script.
CJK = _HAN_AND_KANA + "\u3001-\u30ff\uff01-\uff9f"

_IS_CJK = regex.compile(f"[{CJK}]")
_IS_UNSPACED = regex.compile(f"[{CJK}{UNSPACED_SCRIPTS}]")


def is_cjk(character: str) -> bool:
    return _IS_CJK.match(character) is not None


def is_unspaced(character: str) -> bool:
    """Whether it is a letter or mark of a script that has no spaces between words."""
    return _IS_UNSPACED.match(character) is not None


def is_right_to_left(text: str) -> bool:
    """By most of its letters, since a Hebrew sentence may well open with a Latin name."""
    classes = [unicodedata.bidirectional(character) for character in text[:400]]
    return classes.count("R") + classes.count("AL") > classes.count("L")
