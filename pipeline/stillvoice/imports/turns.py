"""Who says which part of each cue."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from stillvoice.cues.markup import Marked, read_markup
from stillvoice.editing.listing import quoted
from stillvoice.text.labels import Label, find_label, find_labels
from stillvoice.text.sentences import has_final_mark
from stillvoice.text.spacing import one_line
from stillvoice.transcript import FixedCue, Notice
from stillvoice_models.base.phrases import phrase, sentences

#: Where another voice may begin. What stands in ASS's braces is passed over.
_EDGES = {
    "srt": re.compile(r"(?P<edge>\n)"),
    "vtt": re.compile(r"(?P<edge>\n|(?=<v[\s.]))|</v>[^\w<\n]*(?P<after>)(?=\w)"),
    "ass": re.compile(r"\{[^{}]*\}|(?P<edge>\\N)"),
}
_DASH = re.compile(r"\s*(?:>>|[-–—](?![-\d]))")
_MOST_DOUBTS_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Turn:
    """What one voice says in one cue."""

    #: The cue's index.
    cue: int
    #: Its part of the cue's text, as it is written and as it is shown.
    written: str
    text: str
    #: Where `text` begins in all that the cue shows.
    place: int = 0
    #: What is written between it and the turn before.
    gap: str = ""
    speaker: str = ""
    label: Label | None = None

    def followed_by(self, other: "Turn") -> "Turn":
        return replace(
            self,
            written=self.written + other.gap + other.written,
            text=self.text + "\n" * bool(other.gap) + other.text,
        )


def find_turns(
    cues: Sequence[FixedCue], names: Sequence[str], *, like_ours: bool
) -> tuple[list[list[Turn]], list[Notice]]:
    """Each cue's turns. `names` are the speakers that the file gives beside the cues' texts."""
    lines = [
        list(_lines(index, cue, name)) for index, (cue, name) in enumerate(zip(cues, names, strict=True))
    ]
    known = {line.speaker for own in lines for line in own} - {""}
    heads = known | {label.name for own in lines if (label := find_label(own[0].text))}
    turns = [turn for own in lines for turn in _possible_turns(own, heads)]
    texts = [turn.text if _may_be_labelled(turn, known) else "" for turn in turns]
    labelling = find_labels(texts, known, like_ours=like_ours)
    found: list[list[Turn]] = []
    held = ""
    for _, group in groupby(zip(turns, labelling.labels, strict=True), lambda pair: pair[0].cue):
        own: list[Turn] = []
        for turn, label in group:
            # A dash says that somebody else speaks, and not who.
            is_other = _DASH.match(turn.text) and not (own and _is_aside(own[-1], turn))
            if label:
                held = label.name
            elif is_other and not (turn.speaker and (not own or "<v" in turn.written)):
                held = ""
            elif turn.speaker or known or not (own or labelling.holds):
                held = turn.speaker
            if own and not label and held == own[-1].speaker:
                own[-1] = own[-1].followed_by(turn)
            else:
                own.append(replace(turn, speaker=held, label=label))
        found.append(own)
    return found, doubt_notices(labelling.labels, labelling.doubts)


def doubt_notices(labels: Sequence[Label | None], doubts: Mapping[int, Label]) -> list[Notice]:
    notices = []
    for taken in True, False:
        names = dict.fromkeys(f"{label.name}:" for n, label in doubts.items() if bool(labels[n]) == taken)
        if listed := quoted(list(names), _MOST_DOUBTS_SHOWN):
            reading = (
                phrase("Read as a speaker's name: {labels}.", labels=listed)
                if taken
                else phrase("Read as speech, and not as a speaker's name: {labels}.", labels=listed)
            )
            notices.append(Notice("labels", sentences(reading, phrase("Check who speaks there."))))
    return notices


def has_name_lines(shown: Sequence[Marked], *, is_like_teams: bool) -> bool:
    """Whether each cue's first line is its speaker's name, as in the transcripts that Teams used to save."""
    texts = {marked.text for marked in shown if marked.text}
    firsts = Counter(text.partition("\n")[0] for text in texts if "\n" in text)
    if not firsts or firsts.total() < 0.9 * len(texts) or any(marked.voice for marked in shown):
        return False
    labels = ((find_label(f"{first}:"), first) for first in firsts if not _DASH.match(first))
    names = [first for label, first in labels if label and label.name == first and not label.is_phrase]
    named = sum(firsts[name] for name in names if not name.endswith((",", "?", "!")))
    recurring = sum(firsts[name] for name in names if firsts[name] > 1 and not has_final_mark(name))
    return (named if is_like_teams else recurring * (len(names) > 1)) * 2 > len(texts)


def _lines(index: int, cue: FixedCue, name: str) -> Iterator[Turn]:
    """A cue's lines, also cut where a voice tag opens or closes."""
    edges = [
        match.span(match.lastgroup) for match in _EDGES[cue.format].finditer(cue.text) if match.lastgroup
    ]
    done, place, gap, voice = 0, 0, "", one_line(name).replace("\u00a0", " ")
    for first, last in [*edges, (len(cue.text), len(cue.text))]:
        marked = read_markup(cue.text[done:first], cue.format)
        # A dash or a tag before a voice tag belongs to it.
        if first == last < len(cue.text) and not marked.voice and not any(map(str.isalnum, marked.text)):
            continue
        voice = one_line(marked.voice or voice)
        yield Turn(index, cue.text[done:first], marked.text, place, gap, voice)
        if [mark.voice for mark in marked.marks if mark.voice is not None][-1:] == [""]:
            voice = ""
        done, place, gap = last, place + len(marked.text) + (last > first), cue.text[first:last]


def _possible_turns(lines: Sequence[Turn], heads: set[str]) -> Iterable[Turn]:
    """The lines, joined where nothing suggests another voice."""
    groups = [[lines[0]]]
    for line in lines[1:]:
        opener, before = groups[-1][0], groups[-1][-1]
        has_ended = has_final_mark(before.text.strip())
        label = find_label(line.text)
        is_named = label and (
            label.sure
            or label.name in heads
            or (has_ended and not label.is_phrase)
            or (label.is_capitalised and not label.reads_on and find_label(opener.text))
        )
        is_new = line.speaker != before.speaker or is_named or _DASH.match(line.text)
        if is_new and line.text.strip() and (before.text.strip() or opener.text.strip()):
            groups.append([])
        groups[-1].append(line)
    for first, *rest in groups:
        yield replace(
            first,
            written=first.written + "".join(line.gap + line.written for line in rest),
            text=first.text + "".join("\n" * bool(line.gap) + line.text for line in rest),
            speaker=next((line.speaker for line in (first, *rest) if line.text.strip()), first.speaker),
        )


def _may_be_labelled(turn: Turn, known: set[str]) -> bool:
    """Not a reply after a bare dash, nor other words before a colon where the file names the voice."""
    if not (label := find_label(turn.text)):
        return not (turn.place and _DASH.match(turn.text))
    if not turn.speaker:
        return True
    is_later_line = bool(turn.gap) and "<v" not in turn.written
    return label.name == turn.speaker or (is_later_line and (label.sure or label.name in known))


def _is_aside(before: Turn, turn: Turn) -> bool:
    """Whether the dash only sets off a remark that happens to open a line."""
    said = before.text[len(before.label.written) :] if before.label else before.text
    is_dialogue = _DASH.match(before.text) or _DASH.match(said) or has_final_mark(said.strip())
    return not is_dialogue and turn.text.lstrip("-–— ")[:1].islower()
