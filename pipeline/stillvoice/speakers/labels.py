"""Cuts segments where the speaker changes, and names the speakers."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, pairwise

import numpy as np

from stillvoice.errors import OptionError
from stillvoice.speakers.assignment import Assignment, assign
from stillvoice.speakers.diarization import Diarization
from stillvoice.text.timecodes import short_timecode
from stillvoice.transcript import Segment, Word
from stillvoice.transcript.cutting import changes, cut, may_be_cut
from stillvoice.transcript.types import OVERLAP
from stillvoice_models.base.phrases import phrase

#: 1 is kept for a speaker that a person gave.
SUREST = 0.99
#: A segment is flagged when this share of its words is overlapped. A murmur of assent is not worth a listen.
_OVERLAPPED_SHARE = 0.3
#: A word that starts later than this after the recording's end is not of this recording.
_SLACK_SECONDS = 2.0
_NUMBERED = re.compile(r"Speaker \d+")


def numbered_names() -> Iterator[str]:
    return (f"Speaker {number}" for number in count(1))


def timed_words(segment: Segment) -> Sequence[Word]:
    """A segment that must stay whole counts as one long word."""
    return segment.words if may_be_cut(segment) else [Word(segment.text, segment.start, segment.end)]


def require_recording_of(last_word: float, duration: float) -> None:
    if last_word > duration + _SLACK_SECONDS:
        raise OptionError(
            phrase(
                "The transcript runs to {end} and the recording only to {duration}; "
                "give the recording that it was made from.",
                end=short_timecode(last_word),
                duration=short_timecode(duration),
            )
        )


def label(
    segments: Sequence[Segment],
    origin: float,
    diarization: Diarization,
    check: Callable[[], None],
    delays: Mapping[int | None, float] | None = None,
) -> list[Segment]:
    """No word changes, and a segment whose speaker was given stays as it is.

    With `delays`, each feed lies that much later in `diarization` than in the recording.
    """
    if delays:
        segments = sorted(segments, key=lambda segment: delays[segment.feed])
    words = list(map(timed_words, segments))
    later = np.repeat([delays[s.feed] if delays else 0.0 for s in segments], list(map(len, words)))
    assignment = assign(words, origin - later[:, None], diarization, check)
    parts: list[tuple[int, Segment]] = []
    offset = 0
    for segment, own in zip(segments, words, strict=True):
        speakers = assignment.speakers[offset : offset + len(own)].tolist()
        if segment.speaker_is_given:
            parts.append((Counter(speakers).most_common(1)[0][0], segment))
        else:
            places = changes(speakers)
            for part, (first, stop) in zip(
                cut(segment, places), pairwise([0, *places, len(own)]), strict=True
            ):
                parts.append(
                    (speakers[first], _judged(part, assignment, slice(offset + first, offset + stop)))
                )
        offset += len(own)
    if delays:
        parts.sort(key=lambda entry: entry[1].start)
    names = _names(parts)
    return [part if part.speaker_is_given else replace(part, speaker=names[who]) for who, part in parts]


def _judged(part: Segment, assignment: Assignment, words: slice) -> Segment:
    flags = tuple(flag for flag in part.flags if flag != OVERLAP)
    flags += (OVERLAP,) * bool(assignment.overlapped[words].mean() >= _OVERLAPPED_SHARE)
    sureness = min(SUREST, round(float(np.mean(assignment.support[words])), 2))
    return replace(part, flags=flags, speaker_probability=sureness)


def _names(parts: Sequence[tuple[int, Segment]]) -> dict[int, str]:
    """A name that somebody chose goes to the voice that says most under it. The others are numbered."""
    said: Counter[tuple[int, str]] = Counter()
    for who, part in parts:
        if part.speaker:
            said[who, part.speaker] += len(part.text)
    earlier: dict[int, str] = {}
    for (who, name), _ in said.most_common():
        if who not in earlier and name not in earlier.values():
            earlier[who] = name
    given = {part.speaker for _, part in parts if part.speaker_is_given}
    names = {who: name for who, name in earlier.items() if name in given or not _NUMBERED.fullmatch(name)}
    free = (name for name in numbered_names() if name not in given)
    for who, part in parts:
        if who not in names and not part.speaker_is_given:
            names[who] = next(free)
    return names
