"""Text as the search index sees it: no case, no accents, and each CJK character a term of its own."""

import re
import unicodedata

# Fixed ranges, not script properties: they decide the terms in stored indexes, so they must never shift.
_OWN_TERM = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff"  # South-East Asia and Tibet
    "\u3005\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # kana and Han
    "\uac00-\ud7a3]"  # Korean has spaces, but glues particles to the word that people search for.
)
# Only marks that people leave out when typing. Indic vowel signs and kana voicing marks spell words.
_OPTIONAL_MARK = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670\u00ad\ufe00-\ufe0f]"
)
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"})


class _Folding(dict[int, str]):
    """A table for `str.translate` that fills itself as characters turn up."""

    def __missing__(self, code: int) -> str:
        bare = _OPTIONAL_MARK.sub("", unicodedata.normalize("NFKD", chr(code)).casefold())
        letters = unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)
        self[code] = folded = "".join(map(_as_term, letters))
        return folded


def _as_term(character: str) -> str:
    category = unicodedata.category(character)
    if category[0] in "LNM":
        return f" {character} " if _OWN_TERM.match(character) else character
    return f" {character} " if category in ("So", "Sc") and not character.isascii() else " "


_FOLDING = _Folding()


def terms(text: str) -> list[str]:
    return unicodedata.normalize("NFKC", text).translate(_FOLDING).split()


def locate(text: str, wanted: list[str]) -> int | None:
    """Where in `text` these terms stand in a row; the last may be a word's beginning."""
    pieces = [_FOLDING[ord(character)] for character in text]
    match = re.search(r"(?<!\S)" + r"\s+".join(map(re.escape, wanted)), "".join(pieces))
    if match:
        remaining = match.start()
        for offset, piece in enumerate(pieces):
            remaining -= len(piece)
            if remaining < 0:
                return offset
    return None
