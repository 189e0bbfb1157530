"""Other ways to write a query: in the other Chinese script, and with other digits or groups of digits.

The query is varied and the index is not, so a stored or read-only library needs no new index.
"""

import math
import re
import unicodedata
from collections import defaultdict
from functools import cache
from itertools import product

from stillvoice.text.chinese import converted

#: Past this many combinations, a query is tried only in one script, or one grouping, throughout.
_MAX_COMBINATIONS = 32
_HAN = re.compile("[\u3400-\u9fff\U00020000-\U0003ffff]")
_TO_SIMPLIFIED = ("t2s", "tw2s")
_TO_TRADITIONAL = ("s2t", "s2tw", "s2hk")
_NUMBER = re.compile(r"(?<!\d)(?!0)(?:\d{1,3}([,.'’٬ ])(?:\d{2,3}\1)*\d{3}|\d{4,})(?!\d)")
#: Arabic, Persian, Devanagari, Bengali and Thai.
_OTHER_ZEROS = "\u0660\u06f0\u0966\u09e6\u0e50"
_OTHER_DIGITS = [{ord("0") + n: ord(zero) + n for n in range(10)} for zero in _OTHER_ZEROS]
_THOUSANDS = re.compile(r"(?<=\d)(?=(?:\d{3})+$)")
_LAKHS = re.compile(r"(?<=\d)(?=(?:\d\d)*\d{3}$)")


def spellings(query: str) -> list[str]:
    """The query itself comes first."""
    typed = unicodedata.normalize("NFKC", query)
    plain = re.sub(r"\d", lambda digit: str(int(digit[0])), typed)
    found = [spelling for text in _scripts(plain) for spelling in _groupings(text)]
    in_other_digits = (text.translate(digits) for text in _groupings(plain) for digits in _OTHER_DIGITS)
    return list(dict.fromkeys([typed, *found, *in_other_digits]))


def _scripts(text: str) -> list[str]:
    if not _HAN.search(text):
        return [text]
    whole = [text, *(converted(text, conversion) for conversion in _TO_SIMPLIFIED + _TO_TRADITIONAL)]
    # A conversion picks one form by the context, which a short query lacks: 发 is both 發 and 髮.
    choices = [sorted(_forms().get(character, character)) for character in text]
    return whole + _combinations(choices)


@cache
def _forms() -> dict[str, set[str]]:
    """For a Han character, all that have the same Simplified form."""
    characters = list(map(chr, range(0x3400, 0xA000)))
    forms = defaultdict[str, set[str]](set)
    for conversion in _TO_SIMPLIFIED:
        simplified = converted("\n".join(characters), conversion).split("\n")
        for character, simple in zip(characters, simplified, strict=True):
            if character != simple:
                forms[simple] |= {character, simple}
    for group in list(map(tuple, forms.values())):
        for character in group:
            forms[character].update(group)
    return dict(forms)


def _groupings(text: str) -> list[str]:
    """The index splits at any separator, so a comma stands for them all."""
    pieces, end = list[tuple[str, ...]](), 0
    for number in _NUMBER.finditer(text):
        digits = re.sub(r"\D", "", number[0])
        pieces.append((text[end : number.start()],) * 3)
        pieces.append((digits, _THOUSANDS.sub(",", digits), _LAKHS.sub(",", digits)))
        end = number.end()
    pieces.append((text[end:],) * 3)
    uniform = map("".join, zip(*pieces, strict=True))
    return [text, *uniform, *_combinations([sorted(set(piece)) for piece in pieces])]


def _combinations(choices: list[list[str]]) -> list[str]:
    few = math.prod(map(len, choices)) <= _MAX_COMBINATIONS
    return list(map("".join, product(*choices))) if few else []
