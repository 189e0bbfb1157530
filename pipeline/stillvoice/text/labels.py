"""Speakers' names at the head of a line, as in "Ann Lee: Hello."."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from stillvoice.text.headings import is_heading
from stillvoice.text.sentences import has_final_mark
from stillvoice.text.spacing import one_line

_LABEL = regex.compile(
    # WhisperX's way, whisper.cpp's, and everybody else's. A colon may stand inside a name, as in "Room 1:1".
    r"\s*(?P<turn>>> ?|[-–—] ?)?(?:\[(?P<sure>[^\s:][^:\n]{0,99}?)\]:\s*|\((?P<sure>speaker [\d?])\)\s*"
    r"|(?P<name>[^\s:：][^\n]{0,99}?)(?: ?:(?:\s+|$)|：\s*))"
)
_NUMBERED_SPEAKER = regex.compile(r"speaker[ _]?(?:\d+|[a-z])", regex.IGNORECASE)
#: Pronouns, a firm or a role, as in "Ann (she/her)" and "Ann | head of sales".
_ADDITION = regex.compile(r"[(\[（][^()\[\]（）]*[)\]）]|\s[-–—|/@]\s.*|\b\p{Ll}+(?:/\p{Ll}+)+")
_PLAIN_WORD = regex.compile(r"\p{Ll}[\p{Ll}\p{M}'’-]*[,.?!]*")
_PARTICLES = frozenset(("al", "bin", "da", "de", "del", "den", "der", "di", "du", "la", "le", "van", "von"))
_MOST_WORDS = 5
_MOST_CASELESS_WORDS = 3
#: In a script without spaces, a whole clause may stand before a colon.
_LONGEST_CASELESS_WORD = 12
#: The share of lines with a colon from which a file names nearly each of them.
_NEARLY_ALL = 0.75


class Label(NamedTuple):
    name: str
    #: All the characters before what is said.
    written: str
    #: Whether its form alone shows that it names a speaker.
    sure: bool
    #: The start of what follows it.
    said: str

    @property
    def is_capitalised(self) -> bool:
        """Whether it has no word in small letters, as speech has. "iPhone" and addresses are not such."""
        name = _ADDITION.sub(" ", self.name).strip() or self.name
        words = name.split()
        if name.lower() == name.upper() and any(map(str.isalpha, name)):
            return len(words) <= _MOST_CASELESS_WORDS and max(map(len, words)) <= _LONGEST_CASELESS_WORD
        plain = [word for word in words if _PLAIN_WORD.fullmatch(word) and word not in _PARTICLES]
        return not plain and len(words) <= _MOST_WORDS

    @property
    def reads_on(self) -> bool:
        """Whether a sentence seems to go on after the colon, as in "He said: no"."""
        return self.said.startswith(tuple('"“„«「')) or (self.said[:1].islower() and self.said[:2].islower())

    @property
    def is_phrase(self) -> bool:
        """Whether it is written as speech is. A name that was typed in small letters is short."""
        return not self.is_capitalised and not (self.name.islower() and len(self.name.split()) <= 2)


def find_label(text: str) -> Label | None:
    """What may be a label. Only the other lines of a file can tell "Ann:" from "Paris:"."""
    if not (match := _LABEL.match(text[:200].replace("\u00a0", " "))):
        return None
    name, said = one_line(match["sure"] or match["name"]), text[match.end() :][:200]
    if not name:
        return None
    # Captions for television are in capitals throughout.
    stands_out = bool(match["turn"]) or not said.isupper() or len(said.split()) < 3
    words = _ADDITION.sub(" ", name).split()
    in_capitals = "".join(words).isupper() and len(words) <= _MOST_CASELESS_WORDS and stands_out
    sure = match["sure"] or _NUMBERED_SPEAKER.fullmatch(name) or (in_capitals and not is_heading(name))
    return Label(name, text[: match.end()], bool(sure), said)


class Labelling(NamedTuple):
    #: For each line.
    labels: list[Label | None]
    #: Whether a name holds until the next.
    holds: bool
    #: What might as well have been read the other way, by its line.
    doubts: dict[int, Label]


def find_labels(
    texts: Sequence[str], known: Collection[str] = (), *, prose: bool = False, like_ours: bool = False
) -> Labelling:
    """Decides from all of a file's lines or cues whether it is labelled. If so, any display name is a name.

    The `known` names are speakers already. In `prose`, a name always holds. Cues that are timed
    `like_ours` may name their only speaker once, before the first sentence.
    """
    found = {
        index: label
        for index, label in enumerate(map(find_label, texts))
        if label and (label.sure or label.name in known or not is_heading(label.name))
    }
    counts = Counter(label.name for label in found.values())
    lines = [index for index, text in enumerate(texts) if text.strip()]
    likely = _likely_names(found.values(), counts) | set(known)
    named = [index for index, label in found.items() if label.name in likely]
    opens = bool(named) and named[0] == lines[0]
    is_dense = len(found) >= _NEARLY_ALL * len(lines) and bool(named)
    voices = likely & counts.keys()
    is_solo = (
        like_ours and opens and len(named) == 1 and _opens_a_sentence(found[named[0]], texts[named[0] :])
    )
    is_labelled = (
        is_dense
        or is_solo
        or (
            len(named) > 1
            and (
                opens
                or (len(voices) > 1 and len(named) * 3 >= len(lines))
                or sum(counts[name] > 1 for name in voices) > 1
            )
        )
    )
    # Zoom names every cue, and subtitles for the deaf whoever can't be seen: often one person twice in a row.
    repeats = any(found[a].name == found[b].name and found[a] != found[b] for a, b in pairwise(named))
    names_each = is_dense and (repeats or len(found) == len(lines))

    def is_name(label: Label) -> bool:
        if label.sure or label.name in known:
            return True
        if not is_labelled:
            return label.name in likely and label.is_capitalised and counts[label.name] > 2
        return label.name in likely or (names_each and not (label.is_phrase and label.reads_on))

    taken = {index: label for index, label in found.items() if is_name(label)}
    # One name at the top may be a title, unless a program wrote it.
    is_ours = opens and bool(_NUMBERED_SPEAKER.fullmatch(found[named[0]].name))
    holds = prose or (opens and (is_labelled or is_ours) and not repeats)
    first = min(taken, default=len(texts))
    is_thin = len(named) * 3 < len(lines) and all(counts[name] == 1 for name in voices)

    def is_doubtful(index: int, label: Label) -> bool:
        if index not in taken:
            return (holds and index > first) or (opens and index == lines[0])
        if label.name in known or _NUMBERED_SPEAKER.fullmatch(label.name) or names_each:
            return False
        return (is_thin and opens) or (holds and not label.sure and not label.is_capitalised)

    doubts = {index: label for index, label in found.items() if is_doubtful(index, label)}
    return Labelling([taken.get(index) for index in range(len(texts))], holds, doubts)


def _opens_a_sentence(label: Label, texts: Sequence[str]) -> bool:
    """A title has no full stop, and does not run on into the next cue."""
    runs_on = label.said.rstrip().endswith(",") or "".join(texts[1:2]).lstrip()[:1].islower()
    return not label.is_phrase and (runs_on or any(map(has_final_mark, label.said.split())))


def _likely_names(labels: Collection[Label], counts: Counter[str]) -> set[str]:
    """By their form, by the sentence that starts after them, or since they come back."""
    likely = set()
    for label in labels:
        recurs = counts[label.name] > 1
        if label.is_phrase:
            is_likely = recurs and not label.reads_on
        else:
            is_likely = recurs or not label.reads_on or (label.is_capitalised and " " in label.name)
        if label.sure or is_likely:
            likely.add(label.name)
    return likely
