"""Segments and transcript details as the JSON that the library stores.

Words are bare arrays, not the export's objects: a long transcript is a third the size and opens sooner.
"""

import json
import re
from dataclasses import astuple, replace
from itertools import starmap
from operator import attrgetter

from stillvoice.transcript import FixedCue, Notice, Segment, Transcript, Word

#: What decoding raises on a record that damage has altered.
UNREADABLE = (ValueError, TypeError, KeyError)

#: The fields in the order of storing. A new one goes last, and older records give it its default.
_SEGMENT = (
    "start", "end", "text", "words", "language", "speaker", "flags", "avg_logprob", "no_speech_prob",
    "temperature", "speaker_probability", "cue",
)  # fmt: skip
_DETAILS = ("language_probability", "model", "device")
# These two follow their classes' released signatures, which can only grow at the end.
_word = attrgetter("word", "start", "end", "probability")
_notice = attrgetter("kind", "message", "start", "end")


def _dump(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=float)
    return text.encode(errors="replace").decode()  # SQLite refuses the lone surrogates of file names


def encode_segment(segment: Segment) -> str:
    arrays = {"words": list(map(_word, segment.words)), "cue": segment.cue and astuple(segment.cue)}
    # Version 1's readers take an eleventh field for damage, so it is written only where it says something.
    names = _SEGMENT if segment.cue else _SEGMENT[:-1] if segment.speaker_probability < 1 else _SEGMENT[:-2]
    return _dump([arrays[name] if name in arrays else getattr(segment, name) for name in names])


def decode_segment(body: str) -> Segment:
    fields = dict(zip(_SEGMENT, json.loads(body), strict=False))
    fields.update(words=tuple(starmap(Word, fields["words"])), flags=tuple(fields["flags"]))
    if cue := fields.get("cue"):
        fields["cue"] = FixedCue(*cue)
    return Segment(**fields)


def encode_details(transcript: Transcript) -> str:
    """Version 1's readers take a new key for damage, so the track is stored as the `end` of its notice."""
    track, notices = transcript.track, transcript.notices
    if track and all(notice.kind != "track" for notice in notices):
        notices += (Notice("track", f"Used audio track {track}, as chosen."),)
    rows = [_notice(replace(notice, end=track) if notice.kind == "track" else notice) for notice in notices]
    names = (*_DETAILS, "subtitle_header") if transcript.subtitle_header else _DETAILS
    return _dump({name: getattr(transcript, name) for name in names} | {"notices": rows})


def decode_details(details: str, language: str | None, duration: float) -> Transcript:
    """The transcript without its segments."""
    fields = json.loads(details)
    notices = list(starmap(Notice, fields["notices"]))
    fields["track"] = next((_track_in(notice) for notice in notices if notice.kind == "track"), None)
    fields["notices"] = tuple(replace(n, end=None) if n.kind == "track" else n for n in notices)
    return Transcript((), language=language, duration=duration, **fields)


def _track_in(notice: Notice) -> int | None:
    if notice.end is not None:
        return int(notice.end)
    # The first release stored only the sentence.
    match = re.match(r"Used audio track (\d+)", notice.message)
    return int(match[1]) if match else None
