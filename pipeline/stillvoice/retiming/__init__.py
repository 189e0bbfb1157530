"""New times for subtitles that were made for another copy of a recording.

The cues keep their rhythm: all are stretched by one rate, and each part between two cuts moves as a whole.
`evidence` scores a cue at each moment, `search` finds the best route for them all, `fitting` makes that
exact, and `moving` takes the other cues along.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from stillvoice.errors import OptionError
from stillvoice.retiming.evidence import Speech, SpokenCue, stems_of
from stillvoice.retiming.fitting import Part, fit
from stillvoice.retiming.moving import INSTANT, move, stretched
from stillvoice.retiming.search import LEFT_OUT, Route, best_route
from stillvoice.text.timecodes import short_timecode
from stillvoice.transcript import Notice, Segment, Transcript
from stillvoice_models.base.phrases import counted, phrase, sentences

#: Over ten hours of dialogue.
MAX_CUES = 15_000
#: The least score of subtitles that belong, beyond the costs that allow for chance.
_CONVINCING = 5.0
#: They must also place this share of their cues, or cover this share of the speech.
_FITTING_SHARE = 0.5
#: Subtitles that are off by less are left alone, since they may well be more exact than our measurement.
_IN_TIME = 0.15
#: In seconds. A cue that lasts longer, or stands further from all others, has a slip in its times.
_LONGEST_CUE, _ALONE = 60.0, 1800.0
#: This many unmatched cues in a row get a notice.
_WORTH_CHECKING = 3
_JUMPS_NAMED = 8


def retime(subtitles: Transcript, heard: Transcript, check: Callable[[], None] = lambda: None) -> Transcript:
    """The same segments in the same order, at the times of `heard`, which is the recording's transcript."""
    order = sorted(range(len(subtitles.segments)), key=lambda index: subtitles.segments[index].start)
    segments = [subtitles.segments[index] for index in order]
    cues = spoken_cues(segments)
    if not heard.segments:
        raise OptionError(
            phrase("No speech was found to time the subtitles by; try with speech detection off.")
        )
    speech = Speech(heard)
    route = best_route(cues, speech, check)
    if not _belongs(cues, route, speech):
        raise OptionError(
            phrase(
                "The subtitles fit neither the words of the recording nor its pauses; check that they are "
                "for this episode and this audio track. Those in another language need a few minutes "
                "of speech."
            )
        )
    rate, parts = fit(cues, route, speech)
    if rate == 1 and len(parts) == 1 and abs(parts[0].offset) < _IN_TIME:
        parts[0].offset = 0.0
    placed = move(segments, rate, parts, speech)
    moved, notices = _with_homeless(segments, placed)
    notices += _unmatched(cues, route, {old.start: new for old, new in zip(segments, placed, strict=True)})
    about_media = (notice for notice in heard.notices if notice.kind in ("damaged_media", "track", "device"))
    return replace(
        subtitles,
        segments=tuple(
            segment for _, segment in sorted(zip(order, moved, strict=True), key=lambda pair: pair[0])
        ),
        duration=heard.duration,
        track=heard.track,
        notices=(*subtitles.notices, *about_media, Notice("retimed", _summary(rate, parts)), *notices),
    )


def spoken_cues(segments: Sequence[Segment]) -> list[SpokenCue]:
    """Those with words, in order of time. Of cues that start together, such as a sign's layers, only one."""
    cues: list[SpokenCue] = []
    for segment in sorted(segments, key=lambda segment: segment.start):
        text = segment.text.strip()[:2000]
        stems = tuple((stem, offset / len(text)) for stem, offset in stems_of(text))
        if stems and (not cues or segment.start - cues[-1].start > 0.05):
            gap = max(0.0, segment.start - cues[-1].end) if cues else 0.0
            end = min(max(segment.start, segment.end), segment.start + _LONGEST_CUE)
            cues.append(SpokenCue(segment.start, end, gap, stems))
    gaps = [math.inf, *(cue.gap for cue in cues[1:]), math.inf]
    cues = [cue for cue, *around in zip(cues, gaps, gaps[1:], strict=False) if min(around) < _ALONE] or cues[
        :1
    ]
    if not cues:
        raise OptionError(phrase("No cue of the subtitles has any speech; choose subtitles with dialogue."))
    if len(cues) > MAX_CUES:
        raise OptionError(
            phrase(
                "The subtitles have more than {most} cues with speech; retime them in parts.", most=MAX_CUES
            )
        )
    return cues


def _belongs(cues: Sequence[SpokenCue], route: Route, speech: Speech) -> bool:
    """A part that fits is not enough, since episodes share their opening."""
    placed = [(cue, offset) for cue, offset in zip(cues, route.offsets, strict=True) if offset is not None]
    said = speech.said_by(
        [edge * route.rate + offset for cue, offset in placed for edge in (cue.start, cue.end)]
    )
    covered = (said[1::2] - said[::2]).sum() >= _FITTING_SHARE * speech.said_by([speech.seconds])[0]
    enough = bool(placed) and (covered or len(placed) >= _FITTING_SHARE * len(cues))
    return enough and route.score + LEFT_OUT * (len(cues) - len(placed)) >= _CONVINCING


def _with_homeless(
    segments: list[Segment], moved: list[Segment | None]
) -> tuple[list[Segment], list[Notice]]:
    """Cues of a scene that the recording lacks stay in the file, in order, too briefly to be seen."""
    found: list[Segment] = []
    notices = []
    for is_homeless, group in groupby(moved, lambda segment: segment is None):
        run = list(group)
        if not is_homeless:
            found += filter(None, run)
            continue
        first, stop = len(found), len(found) + len(run)
        following = moved[stop] if stop < len(moved) else None
        start = found[-1].end if found else 0.0
        if following:
            start = max(found[-1].start if found else 0.0, min(start, following.start - len(run) * INSTANT))
        if found and found[-1].start < start < found[-1].end:
            found[-1] = stretched(found[-1], found[-1].start, start)
        for count, segment in enumerate(segments[first:stop]):
            found.append(stretched(segment, start + count * INSTANT, start + (count + 1) * INSTANT))
        message = counted(
            "The recording lacks the scene of {count} cue, from {start} in the subtitles; "
            "kept at {time}, too briefly to be seen.",
            "The recording lacks the scene of {count} cues, from {start} in the subtitles; "
            "kept at {time}, too briefly to be seen.",
            len(run),
            start=short_timecode(segments[first].start),
            time=short_timecode(start),
        )
        notices.append(Notice("unheard_text", message, start, found[-1].end))
    return found, notices


def _unmatched(
    cues: Sequence[SpokenCue], route: Route, moved: dict[float, Segment | None]
) -> Iterator[Notice]:
    """`moved` has each cue by its old start."""
    guessed = (
        moved[cue.start] if offset is None else None for cue, offset in zip(cues, route.offsets, strict=True)
    )
    for _, group in groupby(guessed, bool):
        if len(run := list(filter(None, group))) >= _WORTH_CHECKING:
            start, end = run[0].start, run[-1].end
            message = counted(
                "{count} cue from {start} to {end} was not heard, and moved with its neighbours; "
                "check its times.",
                "{count} cues from {start} to {end} were not heard, and moved with their neighbours; "
                "check their times.",
                len(run),
                start=short_timecode(start),
                end=short_timecode(end),
            )
            yield Notice("unheard_text", message, start, end)


def _summary(rate: float, parts: Sequence[Part]) -> str:
    return sentences(*_changes(rate, parts)) or phrase("The subtitles were in time already.")


def _changes(rate: float, parts: Sequence[Part]) -> Iterator[str]:
    start = parts[0].cues[0].start
    shift, percent = start * rate + parts[0].offset - start, round(100 * abs(rate - 1), 1)
    if shift >= 0.05:
        yield phrase("The subtitles began {seconds} s early.", seconds=round(shift, 1))
    elif shift <= -0.05:
        yield phrase("The subtitles began {seconds} s late.", seconds=round(-shift, 1))
    if rate > 1:
        yield phrase("The subtitles ran {percent}% too fast.", percent=percent)
    elif rate < 1:
        yield phrase("The subtitles ran {percent}% too slow.", percent=percent)
    places = [short_timecode(max(0, part.cues[0].start * rate + part.offset)) for part in parts[1:]]
    if len(places) > _JUMPS_NAMED:
        yield counted(
            "The subtitles jumped at {times} and {count} more place.",
            "The subtitles jumped at {times} and {count} more places.",
            len(places) - _JUMPS_NAMED,
            times=places[:_JUMPS_NAMED],
        )
    elif places:
        yield phrase("The subtitles jumped at {times}.", times=places)
