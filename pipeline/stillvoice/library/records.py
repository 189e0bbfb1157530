"""Segments and transcript details as the JSON that the library stores.

Words are bare arrays, not the export's objects: a long transcript is a third the size and opens sooner.
"""

import json
from dataclasses import replace
from itertools import starmap

from stillvoice.transcript import Notice, Segment, Transcript, Word

#: What decoding raises on a record that damage has altered.
UNREADABLE = (ValueError, TypeError, KeyError)


def storable(text: str) -> str:
    """File names can hold lone surrogates, which SQLite refuses."""
    return text.encode("utf-8", "replace").decode()


def _dump(value: object) -> str:
    return storable(json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=float))


def encode_segment(segment: Segment) -> str:
    words = [(word.word, word.start, word.end, word.probability) for word in segment.words]
    scores = [segment.avg_logprob, segment.no_speech_prob, segment.temperature]
    labels = [segment.language, segment.speaker, segment.flags]
    return _dump([segment.start, segment.end, segment.text, words, *labels, *scores])


def decode_segment(body: str) -> Segment:
    start, end, text, words, language, speaker, flags, logprob, no_speech, temperature = json.loads(body)
    return Segment(
        start,
        end,
        text,
        tuple(starmap(Word, words)),
        language=language,
        speaker=speaker,
        flags=tuple(flags),
        avg_logprob=logprob,
        no_speech_prob=no_speech,
        temperature=temperature,
    )


def encode_details(transcript: Transcript) -> str:
    return _dump(
        {
            "language_probability": transcript.language_probability,
            "model": transcript.model,
            "device": transcript.device,
            "notices": [(n.kind, n.message, n.start, n.end) for n in transcript.notices],
        }
    )


def decode_details(details: str, language: str | None, duration: float) -> Transcript:
    """The transcript without its segments."""
    fields = json.loads(details)
    notices = tuple(starmap(Notice, fields["notices"]))
    return replace(Transcript((), language=language, duration=duration, **fields), notices=notices)
