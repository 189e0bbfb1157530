"""A single voice that nobody has named, whose label would tell a reader nothing."""

from collections.abc import Sequence
from dataclasses import replace

from stillvoice.transcript.speaker_names import is_numbered
from stillvoice.transcript.types import Segment, Transcript


def has_lone_speaker(segments: Sequence[Segment]) -> bool:
    """Not where a person has begun to label the text, nor where subtitles came with the label."""
    name = next((segment.speaker for segment in segments if segment.speaker), "")
    if not is_numbered(name) or any(s.speaker and s.speaker != name for s in segments):
        return False
    given = [segment for segment in segments if segment.speaker_is_given]
    if any(segment.cue for segment in given):
        return False
    return not given or all(segment.speaker for segment in segments if segment.text.strip())


def without_lone_speaker(transcript: Transcript) -> Transcript:
    return without_speakers(transcript) if has_lone_speaker(transcript.segments) else transcript


def without_speakers(transcript: Transcript) -> Transcript:
    return replace(transcript, segments=tuple(replace(s, speaker=None) for s in transcript.segments))
