"""Moving all the times of a transcript, or of its cues, by an offset."""

from dataclasses import replace

from stillvoice.cues.cue import Cue
from stillvoice.cues.markup import WORD_TIME
from stillvoice.text.timecodes import milliseconds, parse_cue_time, timecode
from stillvoice.transcript import FixedCue, Segment, Transcript


def shifted(transcript: Transcript, seconds: float) -> Transcript:
    """What would come before zero stands at zero, so that no word is lost."""
    if not seconds:
        return transcript

    def at(time: float) -> float:
        return max(0.0, round(time + seconds, 3))

    def moved(segment: Segment) -> Segment:
        words = tuple(replace(word, start=at(word.start), end=at(word.end)) for word in segment.words)
        cue = _shifted_fixed(segment.cue, round(seconds * 1000))
        return replace(segment, start=at(segment.start), end=at(segment.end), words=words, cue=cue)

    return replace(
        transcript,
        segments=tuple(map(moved, transcript.segments)),
        highlights=tuple(replace(h, start=at(h.start), end=at(h.end)) for h in transcript.highlights),
        notices=tuple(
            replace(
                n, start=None if n.start is None else at(n.start), end=None if n.end is None else at(n.end)
            )
            for n in transcript.notices
        ),
    )


def shifted_cue(cue: Cue, millis: int) -> Cue:
    """Cues are moved once they are cut and timed, so that an offset changes nothing else about them."""
    if not millis:
        return cue
    return replace(
        cue,
        start=max(0, cue.start + millis),
        end=max(0, cue.end + millis),
        pieces=[replace(p, start=max(0, p.start + millis), end=max(0, p.end + millis)) for p in cue.pieces],
        fixed=_shifted_fixed(cue.fixed, millis),
        marks=tuple(replace(mark, written=_shifted_marks(mark.written, millis)) for mark in cue.marks),
    )


def _shifted_fixed(cue: FixedCue | None, millis: int) -> FixedCue | None:
    return replace(cue, text=_shifted_marks(cue.text, millis)) if cue and cue.format == "vtt" else cue


def _shifted_marks(text: str, millis: int) -> str:
    """WebVTT's word marks hold times of their own."""
    return WORD_TIME.sub(
        lambda mark: f"<{timecode(max(0, milliseconds(parse_cue_time(mark[1]) or 0) + millis), '.')}>", text
    )
