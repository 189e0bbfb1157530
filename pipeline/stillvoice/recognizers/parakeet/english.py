"""Writes Parakeet's English as Whisper would. In conversation it spells out what Whisper abbreviates."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from text_to_num import text2num

from stillvoice.text.sentences import has_final_mark
from stillvoice.transcript import Word
from stillvoice.words.segments import letters, text_of

_NUMBER_WORD = re.compile(
    r"(?:zero|oh|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|hundred|thousand"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty\w*"
    # These change what the number before them means, so it is left as it is.
    r"|point|first|second|third|(?:four|fif|six|seven|eigh|nin|hundred|thousand)th)"
)
_MULTIPLES = ("hundred", "thousand")
_SMALLEST_IN_DIGITS = 11
#: After these a number is only part of an amount, as in "two or three hundred".
_CONTINUED = re.compile(
    r"(?: [mb]illion(?: and)?| (?:one|two|three|four|five|six|seven|eight|nine) (?:or|to))$", re.I
)
#: Two words that become one. The word after them follows the bar.
_SYMBOLS = (
    (re.compile(r" (\d[\d,.]*(?<=\d)) percent([,.?!]?)\|"), r" \1%\2"),
    (re.compile(r" (\d[\d,.]*(?<=\d)) dollars([,.?!]?)\|"), r" $\1\2"),
    (re.compile(r" ([1-9]|1[0-2]) ([0-5]\d)\| (?:[AP]M|[ap]\.m)\b"), r" \1:\2"),
)
#: Without a vowel, so it is no word.
_FRAGMENT = re.compile(r" [b-df-hj-np-tv-z]{1,2}")
_SHORT_WORDS = ("my", "by", "vs", "mm", "hm", "km", "kg", "mg", "ml", "cm", "pm", "tv")
#: After these, "misses" can't be the verb.
_BEFORE_TITLES = ("to", "of", "with", "for", "by", "from", "at", "said", "dear")


def as_written(words: Sequence[Word]) -> list[Word]:
    texts = ["", *(word.word for word in words), "", ""]
    respelt = [replace(word, word=_respelt(*texts[at : at + 4])) for at, word in enumerate(words)]
    written: list[Word] = []
    for is_number, run in groupby(enumerate(respelt), lambda each: _is_in_number(*texts[each[0] :][:3])):
        group = [word for _, word in run]
        written += _in_digits(group) if is_number and not _CONTINUED.search(text_of(written[-2:])) else group
    return _with_symbols(written)


def _with_symbols(words: Sequence[Word]) -> list[Word]:
    written: list[Word] = []
    for place, word in enumerate(words):
        after = text_of(words[place + 1 : place + 2])
        for pattern, symbols in _SYMBOLS if written else ():
            if found := pattern.match(f"{written[-1].word}{word.word}|{after}"):
                written[-1] = _as_one([written[-1], word], found.expand(symbols))
                break
        else:
            written.append(word)
    return written


def _as_one(words: Sequence[Word], text: str) -> Word:
    return Word(text, words[0].start, words[-1].end, min(word.probability for word in words))


def _respelt(before: str, text: str, after: str, later: str) -> str:
    title, is_named = text.lower(), after[1:2].isupper() and letters(after) != "i"
    if is_named and title == " mister":
        return " Mr."
    if (
        is_named
        and title == " misses"
        and (not before or has_final_mark(before) or before[1:] in _BEFORE_TITLES)
    ):
        return " Mrs."
    if _FRAGMENT.fullmatch(text) and text[1:] not in _SHORT_WORDS and not before[-1:].isdigit():
        is_begun_again = any(word.lower().startswith(text) and word != text for word in (after, later))
        return f"{text}-" if is_begun_again else text
    return text


def _is_in_number(before: str, text: str, after: str) -> bool:
    if text == " and":
        return before[1:] in _MULTIPLES and bool(_NUMBER_WORD.fullmatch(letters(after)))
    if text.lower() == " a":
        return letters(after) in _MULTIPLES
    return bool(_NUMBER_WORD.fullmatch(letters(text)))


def _in_digits(run: list[Word]) -> list[Word]:
    """Only a run that is exactly one number. "Twelve fifty" may be a price, a time or a year."""
    spelt = re.fullmatch(r" ([a-z -]+)([,.?!]?)", text_of(run).lower())
    with suppress(ValueError):
        # A leading zero, as in a telephone number, would be lost.
        if spelt and not spelt[1].startswith((*_MULTIPLES, "zero")):
            value = text2num(re.sub("^a ", "one ", spelt[1]), "en")
            if value >= _SMALLEST_IN_DIGITS:
                digits = f"{value:,}" if value >= 10_000 else str(value)
                return [_as_one(run, f" {digits}{spelt[2]}")]
    return run
