"""Takes the hesitations out of English. A word that may mean something stays."""

import re
from collections.abc import Sequence
from dataclasses import replace

from stillvoice.text.sentences import has_final_mark
from stillvoice.transcript import Word
from stillvoice.words.segments import letters

_FILLER = re.compile(r"\s*(?:[Uu]+[hm]+|[Ee]rm?)(?P<marks>[,.?!…]*)")
#: Two dashes follow a whole word that was interrupted. A lone capital may be a grade or a blood group.
_FRAGMENT = re.compile(r"\s*(?:[A-Z][a-z]+|[a-z]+)-(?P<marks>,?)")
#: "Uh huh" and "um hum" say yes, "uh uh" says no, and "uh oh" warns.
_SECOND_HALVES = ("huh", "hum", "hm", "hmm", "oh")
#: After these, a filler is being quoted.
_MENTIONS = ("say", "says", "said", "saying", "word", "every")
#: These begin longer words by chance, as in "no- nothing".
_WHOLE_WORDS = ("no", "not", "yes", "a", "an", "one")
#: The first of "pre- and prewar" is whole.
_CONJUNCTIONS = ("and", "or", "to")
#: The comma after these is their own. After other words it only set the hesitation off.
_OPENERS = (" well,", " yeah,", " yes,", " no,", " okay,", " right,", " oh,", " anyway,", " mean,", " know,")


def without_hesitations(words: Sequence[Word]) -> list[Word]:
    """Without "um", "uh" and the starts of words that are begun again. Capitals and marks are mended."""
    texts = ["", *(word.word.strip() for word in words), "", ""]
    kept: list[Word] = []
    lost_capital = False
    for place, word in enumerate(words):
        before, text, *after = texts[place : place + 4]
        hesitation = _filler(before, text, after[0]) or _fragment(before, text, after)
        if not hesitation:
            kept.append(replace(word, word=f" {text[:1].upper()}{text[1:]}") if lost_capital else word)
            lost_capital = False
        elif not kept or has_final_mark(kept[-1].word):
            lost_capital = lost_capital or text[0].isupper()
        elif hesitation["marks"] in (".", "?", "!"):
            kept[-1] = replace(kept[-1], word=kept[-1].word.rstrip(",") + hesitation["marks"])
        elif hesitation["marks"] == "," and kept[-1].word.lower() not in _OPENERS:
            kept[-1] = replace(kept[-1], word=kept[-1].word.rstrip(","))
    return kept


def _filler(before: str, text: str, after: str) -> re.Match[str] | None:
    if not (filler := _FILLER.fullmatch(text)):
        return None
    sound, marks = letters(text), filler["marks"]
    runs_on, opens = before[-1:].isalnum(), not before or has_final_mark(before)
    is_half_of_reply = (
        (letters(after) in _SECOND_HALVES and (not marks or (marks == "," and not after[-1].isalnum())))
        or (opens and text.lower() == "uh" == letters(after) and not after[-1].isalnum())
        or (before == "Uh" and sound == "uh" and bool(marks))
    )
    is_exclamation = opens and marks in ("?", "!")
    is_unit = before[-1:].isdigit() and sound == "um"
    is_name = text[0].isupper() and (
        runs_on
        or before in ("Mr.", "Mrs.", "Ms.", "Dr.")
        or (not marks and sound != "uh" and _is_name(after))
    )
    is_quoted = runs_on and (before.lower() in _MENTIONS or (sound == "er" and marks != ","))
    return None if is_half_of_reply or is_exclamation or is_unit or is_name or is_quoted else filler


def _is_name(text: str) -> bool:
    return text.startswith("al-") or (text[:1].isupper() and text.rstrip(",.").partition("'")[0] != "I")


def _fragment(before: str, text: str, after: Sequence[str]) -> re.Match[str] | None:
    """Only a restart shows that a word broke off: one of the next two words is the whole of it."""
    start, wholes = letters(text), [letters(word) for word in after]
    if start in _WHOLE_WORDS or wholes[0] in _CONJUNCTIONS or (text[:1].isupper() and before[-1:].isalnum()):
        return None
    restarted = any(whole != start and whole.startswith(start) for whole in wholes)
    return _FRAGMENT.fullmatch(text) if restarted else None
