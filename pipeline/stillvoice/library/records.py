"""Segments and transcript details as the JSON that the library stores.

Fields are stored by name, and left out where they have their default, so a new optional field of `Segment`
or `Transcript` is kept with no change here. Words are bare arrays, not the export's objects: a long
transcript is a third the size and opens sooner.
"""

import json
import re
from dataclasses import asdict, fields, is_dataclass, replace
from itertools import starmap
from operator import attrgetter
from typing import Any

import msgspec

from stillvoice.transcript import FixedCue, Notice, Segment, Transcript, Word
from stillvoice.transcript.serialization import notice_to_dict
from stillvoice_models.base.phrases import phrase_from_dict

#: What decoding raises on a record that damage has altered.
UNREADABLE = (ValueError, TypeError, LookupError, OverflowError, RecursionError)

# A word is stored as an array in the order of its fields, so new fields must come last.
_word = attrgetter(*(field.name for field in fields(Word)))
_DEFAULTS = {kind: {field.name: field.default for field in fields(kind)} for kind in (Segment, Transcript)}
#: Version 1 stored a segment as an array of these.
_FIRST_ORDER = (
    "start", "end", "text", "words", "language", "speaker", "flags", "avg_logprob", "no_speech_prob",
    "temperature",
)  # fmt: skip


def dump(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=_plain)
    return text.encode(errors="replace").decode()  # SQLite refuses the lone surrogates of file names


def _plain(value: Any) -> object:
    return asdict(value) if is_dataclass(type(value)) else float(value)


def _stated(item: Segment | Transcript, *left_out: str) -> dict[str, Any]:
    defaults = _DEFAULTS[type(item)].items()
    return {
        n: value for n, default in defaults if n not in left_out and (value := getattr(item, n)) != default
    }


def encode_segment(segment: Segment) -> str:
    return dump(_stated(segment, "words") | {"words": list(map(_word, segment.words))})


def _named(body: str) -> dict[str, Any]:
    stored = json.loads(body)
    return stored if isinstance(stored, dict) else dict(zip(_FIRST_ORDER, stored, strict=False))


def start_and_speaker(body: str) -> tuple[float, str | None]:
    named = _named(body)
    return named["start"], named.get("speaker")


def decode_segment(body: str) -> Segment:
    named = _named(body)
    return msgspec.convert(named | {"words": tuple(starmap(Word, named["words"]))}, Segment)


class _SkimmedWord(msgspec.Struct, array_like=True, gc=False):
    word: str


class Skimmed(msgspec.Struct, gc=False):
    """All of a segment that can hold words."""

    start: float
    text: str
    words: list[_SkimmedWord]
    speaker: str | None = None
    cue: FixedCue | None = None


def skim(bodies: list[str]) -> list[Skimmed]:
    """Several times quicker than decoding them."""
    try:
        return msgspec.json.decode(f"[{','.join(bodies)}]", type=list[Skimmed])
    except msgspec.DecodeError:  # the arrays of version 1, or a NaN
        return msgspec.convert(list(map(_named, bodies)), list[Skimmed])


def with_speaker(body: str, old: str | None, new: str | None) -> str:
    # Quotes in a text are escaped, so nothing else in a body reads like this.
    if (field := f'"speaker":{dump(old)}') in body:
        return body.replace(field, f'"speaker":{dump(new)}', 1)
    return encode_segment(replace(decode_segment(body), speaker=new))


def encode_details(transcript: Transcript) -> str:
    stated = _stated(transcript, "segments", "language", "duration", "voice_matches")
    if transcript.notices:
        stated["notices"] = list(map(notice_to_dict, transcript.notices))
    return dump(stated)


def decode_details(details: str, language: str | None, duration: float) -> Transcript:
    """The transcript without its segments."""
    named = {**json.loads(details), "segments": (), "language": language, "duration": duration}
    if any(isinstance(notice, list) for notice in named.get("notices", ())):
        # Version 1 stored notices as arrays, and the track only in a notice's sentence.
        notices = list(starmap(Notice, named["notices"]))
        named["notices"] = list(map(asdict, notices))
        tracks = (re.match(r"Used audio track (\d+)", n.message) for n in notices if n.kind == "track")
        named["track"] = next((int(found[1]) for found in tracks if found), None)
    read = msgspec.convert(named, Transcript)
    phrased = (
        replace(notice, message=phrase_from_dict(notice.message, stored.get("phrase")))
        for notice, stored in zip(read.notices, named.get("notices", ()), strict=True)
    )
    return replace(read, notices=tuple(phrased))
