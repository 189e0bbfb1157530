"""Groups tokens into words, without ever cutting a character in two."""

import codecs
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from stillvoice.text.scripts import is_unspaced

_OPENING = set("\"'“‘¿¡([{-«„「『（《§#@")


@dataclass
class Spelling:
    text: str = ""
    #: Places in the token sequence of the parts that are spoken. Punctuation is not.
    spoken: list[int] = field(default_factory=list)


def spell(pieces: Sequence[bytes]) -> list[Spelling]:
    """Words with their leading space and their punctuation. Their texts join to the whole text."""
    decoder = codecs.getincrementaldecoder("utf-8")("ignore")
    words: list[Spelling] = []
    text = ""
    places: list[int] = []
    for place, piece in enumerate(pieces):
        text += decoder.decode(piece).replace("\ufffd", "")
        places.append(place)
        if not text or (decoder.getstate()[0] and place < len(pieces) - 1):
            continue
        spoken = any(unicodedata.category(character)[0] in "LMN" for character in text)
        if not words or (words[-1].spoken and _starts_word(text, spoken, words[-1].text)):
            words.append(Spelling())
        words[-1].text += text
        words[-1].spoken += places if spoken else []
        text, places = "", []
    if len(words) > 1 and not words[-1].spoken:
        trailing = words.pop().text
        words[-1].text += trailing.rstrip()
    return [word for word in words if word.spoken]


def _starts_word(text: str, spoken: bool, before: str) -> bool:
    if not spoken:
        # A lone space may be the start of a word whose first letter takes several tokens.
        mark = text.lstrip()[:1]
        return text[0].isspace() and (not mark or mark in _OPENING or unicodedata.category(mark) == "Sc")
    if text[0].isspace():
        return True
    if unicodedata.category(text[0])[0] == "M":
        return False
    return is_unspaced(text[0]) or is_unspaced(before[-1])
