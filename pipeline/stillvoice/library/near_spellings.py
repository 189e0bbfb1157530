"""Words that may be a name as a model misheard it, a part of it, or an inflected form."""

import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import regex
from rapidfuzz.distance import OSA

from stillvoice.editing.patterns import GAP, LETTER
from stillvoice.editing.substitution import Substitution
from stillvoice.library.spellings import spellings
from stillvoice.library.terms import terms
from stillvoice.text.scripts import is_unspaced
from stillvoice.text.spacing import one_line

MAX_OFFERED = 40
_WORD = regex.compile(f"{LETTER}+", regex.V1)
#: Ways to write one sound, applied in order.
_SOUNDS = [
    (regex.compile(written), sound)
    for written, sound in (
        ("ph", "f"), ("c(?=[eiy])|z", "s"), ("ck|c|q", "k"), ("x", "ks"), ("g(?=[eiy])", "j"),
        ("(?<=.)h|(?<=[aeo])w|(?<=...)e$", ""), ("w", "v"), ("[aeiouy]+", "a"), (r"(.)\1+", r"\1"),
    )
]  # fmt: skip
_KANA = {code: code + 0x60 for code in range(0x3041, 0x3097)}
_OTHER_KANA = _KANA | {katakana: hiragana for hiragana, katakana in _KANA.items()}
#: From this many letters on, a word may differ in two of them.
_LONG = 6
#: Past this many, the memory of which words are near starts afresh.
_MAX_REMEMBERED = 500_000


@dataclass(frozen=True, slots=True)
class Spelling:
    text: str
    count: int


class NearSpellings:
    """Gathers them from one text after another. Each distinct word is judged once."""

    def __init__(self, names: Substitution) -> None:
        self._names = names
        self._parts = [_folded(word) for word in _WORD.findall(names.old)]
        self._whole = "".join(self._parts)
        self._targets = {part: _sound(part) for part in (*self._parts, self._whole) if part}
        #: Where the name could be written as two words.
        self._halves = {(self._whole[:n], self._whole[n:]) for n in range(2, len(self._whole) - 1)}
        self._unspaced = _unspaced_pattern(names.old)
        self._judged, self._near = set[str](), dict[str, list[str]]()
        self._counts = Counter[str]()

    def read(self, text: str) -> None:
        if len(self._judged) > _MAX_REMEMBERED:
            self._judged.clear()
        chunks = set(text.split()) if self._targets else set()
        for chunk in chunks - self._judged:
            if near := [word for word in _WORD.findall(chunk) if self._may_belong(_folded(word))]:
                self._near[chunk] = near
        self._judged |= chunks
        if words := {word for chunk in chunks & self._near.keys() for word in self._near[chunk]}:
            self._read_runs(text, words)
        if self._unspaced:
            self._counts.update(self._unspaced.findall(self._names.in_labels.sub("\0", text)))

    def offered(self) -> list[Spelling]:
        """The commonest first. A word that is mostly written small, as "and" is, is no name."""
        forms: dict[str, Counter[str]] = {}
        for text, count in self._counts.items():
            forms.setdefault(text.casefold(), Counter())[text] = count
        found = []
        for written in forms.values():
            capitalised = [text for text, _ in written.most_common() if not _is_small(text)]
            text, small = (
                (capitalised or list(written))[0],
                sum(n for t, n in written.items() if _is_small(t)),
            )
            is_alike = _folded(text) == self._whole or _folded(text) in self._parts
            if 2 * small <= written.total() or (is_alike and (capitalised or len(text) > 3)):
                found.append(Spelling(text, written.total()))
        return sorted(found, key=lambda spelling: (-spelling.count, spelling.text))[:MAX_OFFERED]

    def _read_runs(self, text: str, words: set[str]) -> None:
        # The exact name is left out, so that its own words are not offered as its parts.
        rest = self._names.in_labels.sub("\0", text)
        spans = sorted(span for word in words for span in _whole_words(rest, word))
        index = 0
        while index < len(spans):
            size = next(
                n for n in range(max(2, len(self._parts)), -1, -1) if self._is_name(rest, spans, index, n)
            )
            if size:
                self._counts[one_line(rest[spans[index][0] : spans[index + size - 1][1]])] += 1
            index += size or 1

    def _is_name(self, text: str, spans: list[tuple[int, int]], index: int, size: int) -> bool:
        """Whether so many words in a row, from the one at `index`, are like the name or a part of it."""
        run = spans[index : index + size]
        if len(run) < size or not size:
            return not size
        words = [_folded(text[first:last]) for first, last in run]
        if size == 1:
            return len(words[0]) > 1 and any(_is_near(words[0], *target) for target in self._targets.items())
        if not all(_JOINT.fullmatch(text, a[1], b[0]) for a, b in pairwise(run)):
            return False
        return "".join(words) == self._whole or any(
            all(
                _is_near(w, part, self._targets[part])
                for w, part in zip(words, self._parts[n:], strict=False)
            )
            for n in range(len(self._parts) - size + 1)
        )

    def _may_belong(self, word: str) -> bool:
        return any(_is_near(word, *target) for target in self._targets.items()) or any(
            word in halves for halves in self._halves
        )


_JOINT = regex.compile(f"{GAP}|['’]")
_IS_LETTER = regex.compile(LETTER, regex.V1)


def _whole_words(text: str, word: str) -> list[tuple[int, int]]:
    spans, first = [], text.find(word)
    while first >= 0:
        last = first + len(word)
        if not (first and _IS_LETTER.match(text[first - 1])) and not _IS_LETTER.match(text[last : last + 1]):
            spans.append((first, last))
        first = text.find(word, last)
    return spans


def _is_near(word: str, name: str, sound: str) -> bool:
    if len(name) < 3 or len(word) < 2 or abs(len(word) - len(name)) > 3:
        return word == name
    allowed = 2 if len(name) >= _LONG else 1
    if OSA.distance(word, name, score_cutoff=allowed) <= allowed:
        return True
    # Endings as in "Анной" and "Lauralle". Arabic and Hebrew write short words onto the front.
    if (len(name) > 3 and word.startswith(name[:-1])) or word[:-2] == name:
        return True
    if name in (word[1:], word[2:]) and unicodedata.bidirectional(name[0]) in ("R", "AL"):
        return True
    if _first_sound(word[:2]) != sound[:1]:
        return False
    allowed = int(len(sound) >= _LONG)
    return OSA.distance(_sound(word), sound, score_cutoff=allowed) <= allowed


def _folded(text: str) -> str:
    return "".join(terms(text))


def _sound(word: str) -> str:
    for written, sound in _SOUNDS:
        word = written.sub(sound, word)
    return word


@lru_cache(maxsize=4096)
def _first_sound(letters: str) -> str:
    return _sound(letters)[:1]


def _is_small(text: str) -> bool:
    return text.islower() and text.title() != text


def _unspaced_pattern(name: str) -> regex.Pattern[str] | None:
    """The other Chinese script, the other kana, each word alone, and a long name with one other character."""
    whole = name.replace(" ", "")
    if not all(map(is_unspaced, whole)):
        return None
    forms = [regex.escape(text) for text in (*spellings(whole), whole.translate(_OTHER_KANA))]
    if len(whole) > 2:
        letters = list(map(regex.escape, whole))
        forms += ["".join([*letters[:n], r"\p{L}", *letters[n + 1 :]]) for n in range(len(whole))]
    return regex.compile("|".join([*forms, *map(regex.escape, name.split())]))
