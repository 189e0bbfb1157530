"""When cues that were cut from words appear and go, between those whose times are fixed."""

import math
from itertools import groupby

from stillvoice.cues.cue import Cue
from stillvoice.cues.style import SubtitleStyle
from stillvoice.text.timecodes import milliseconds

# In milliseconds: how far a cue may stray from its words to be readable.
_MAX_EARLY = 250
_MAX_LATE = 500
_MAX_LINGER = 1000
#: Speech waits this long for a fixed cue to go. One that stays longer is a sign, and shares the screen.
MAX_WAIT = 7000
#: Even when words share one instant, each cue lasts a frame or two.
_BRIEFEST = 80


def settle_times(cues: list[Cue], style: SubtitleStyle, duration: int) -> None:
    """The cues come with the times of their words."""
    runs = [list(run) for _, run in groupby(cues, lambda cue: cue.fixed is None)]
    is_within = bool(runs) and all(cue.end <= duration for cue in runs[-1])
    _make_readable(cues, style, duration)
    gap = milliseconds(style.gap)
    for index, run in enumerate(runs):
        if run[0].fixed:
            continue
        floor = runs[index - 1][-1].end if index else 0
        if index + 1 < len(runs):
            _fit_between(floor, runs[index + 1][0].start, run, gap)
        elif is_within and len(run) * (_BRIEFEST + gap) <= duration - floor:
            _end_by(duration, run, gap)


def _make_readable(cues: list[Cue], style: SubtitleStyle, duration: int) -> None:
    """Give each cue the time it needs from the silence after it, then before it, then from the next cue."""
    gap, longest = milliseconds(style.gap), milliseconds(style.max_duration)
    shortest = min(math.ceil(style.min_duration * 1000), longest)
    earliest = 0
    for cue, following in zip(cues, [*cues[1:], None], strict=False):
        if cue.fixed:
            if not following or cue.end - following.start <= MAX_WAIT:
                earliest = cue.end + gap
            continue
        if following:
            limit = following.start - gap
            spare = (
                0
                if following.fixed
                else min(_MAX_LATE, max(0, following.end - gap - following.start - shortest))
            )
        else:
            limit, spare = (duration if duration > cue.start else cue.end + longest), 0
        start = max(cue.start, earliest)
        reading = math.ceil(sum(map(len, cue.lines)) * 1000 / style.reading_speed)
        end = min(max(cue.end, start + shortest, min(start + reading, cue.end + _MAX_LINGER)), limit)
        if end - start < shortest:
            start = max(end - shortest, start - _MAX_EARLY, earliest)
            end = min(start + shortest, limit + spare)
        cue.start, cue.end = start, min(max(end, start + _BRIEFEST), start + longest)
        earliest = cue.end + gap


def _end_by(time: int, cues: list[Cue], gap: int) -> None:
    """Text too dense to read pushes its cues later and later. Push them back."""
    for cue in reversed(cues):
        if cue.end <= time:
            break
        cue.start, cue.end = min(cue.start, time - _BRIEFEST), time
        time = cue.start - gap


def _fit_between(floor: int, ceiling: int, cues: list[Cue], gap: int) -> None:
    """Where even that leaves them no room, they share what there is."""
    room = ceiling - floor
    if cues[-1].end <= ceiling or room < 0:
        return
    if len(cues) * (_BRIEFEST + gap) <= room:
        _end_by(ceiling - gap, cues, gap)
        return
    for index, cue in enumerate(cues):
        cue.start, cue.end = floor + room * index // len(cues), floor + room * (index + 1) // len(cues)
