"""Speakers' names at the head of a line, as in "Ann Lee: Hello."."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

_NAME = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}_'’.#-]{0,39}(?:,? [\p{L}\p{M}\p{N}_'’.#()/-]{1,30}){0,4}"
_LABEL = regex.compile(
    # WhisperX's way, whisper.cpp's, and everybody else's.
    rf"\s*(?:\[(?P<sure>{_NAME})\]:\s*|\((?P<sure>speaker [\d?])\)\s*"
    rf"|(?:>> ?)?(?P<name>{_NAME})(?: ?:(?:\s+|$)|：\s*))"
)
_PARTICLES = frozenset(("al", "bin", "da", "de", "del", "der", "di", "du", "la", "le", "van", "von"))
#: In a script without spaces, a whole clause may stand before a colon.
_LONGEST_CASELESS_WORD = 12


class Label(NamedTuple):
    name: str
    #: All the characters before what is said.
    written: str
    #: Whether its form alone shows that it names a speaker.
    sure: bool

    @property
    def is_capitalised(self) -> bool:
        words = self.name.split()
        if self.name.lower() == self.name.upper():
            return len(words) <= 3 and max(map(len, words)) <= _LONGEST_CASELESS_WORD
        return not self.name[0].islower() and all(
            not word[0].islower() or word in _PARTICLES for word in words
        )


def find_label(text: str) -> Label | None:
    """What may be a label. Only the other lines of a file can tell "Ann:" from "Note:"."""
    match = _LABEL.match(text[:200].replace("\u00a0", " "))
    if not match or not any(map(str.isalpha, name := match["sure"] or match["name"])):
        return None
    return Label(name, text[: match.end()], bool(match["sure"]) or name.isupper())


def find_labels(texts: Sequence[str]) -> list[Label | None]:
    """The label of each of a file's lines or cues."""
    found = [find_label(text) for text in texts]
    counts = Counter(label.name for label in found if label)
    opening = next((label for text, label in zip(texts, found, strict=True) if text.strip()), None)
    names = {label.name for label in found if label and label.is_capitalised}
    is_dialogue = len(names) > 1 and sum(counts[name] for name in names) * 3 >= len(texts)
    if opening and (opening.name in names or counts[opening.name] > 1):
        names |= {name for name, count in counts.items() if count > 1}
    elif not is_dialogue:
        names = {name for name in names if counts[name] > 2}
    return [label if label and (label.sure or label.name in names) else None for label in found]


def speakers_of(labels: Sequence[Label | None], *, always_hold: bool = False) -> list[str | None]:
    """A name holds until the next, where the file opens with one and names each turn.

    Subtitles for the deaf name only those who can't be seen, and so often the same person twice in a row.
    """
    names = [label and label.name for label in labels]
    named = [index for index, name in enumerate(names) if name]
    marks_turns = named[:1] == [0] and not any(b > a + 1 and names[a] == names[b] for a, b in pairwise(named))
    for index in range(1, len(names) if marks_turns or always_hold else 0):
        names[index] = names[index] or names[index - 1]
    return names
