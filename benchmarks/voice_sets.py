"""The people on whom known voices are tuned and judged, each with one clip to remember and others to name."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks import corpus
from benchmarks import speaker_mixes as mixes
from benchmarks.audio import SAMPLE_RATE, read_samples
from benchmarks.speaker_mixes import PARTS, Samples
from benchmarks.speaker_scores import Turn
from benchmarks.speaker_sets import is_held_out, real_turns
from stillvoice.audio.reading import open_audio
from stillvoice.speech.window import runs

REMEMBERED_SECONDS = 10.0
_STRETCH_SECONDS, _MOST_STRETCHES, _MOST_UTTERANCES = 15.0, 3, 5
_LEAST_SECONDS = 2.0
#: The mono call's turns give roles, and the manifest says who its caller is.
_CALLERS = {"caller": "hv-44"}


@dataclass(frozen=True, eq=False)
class Clip:
    name: str
    person: str
    #: A chapter, a meeting or a call.
    session: str
    #: "readers", "meetings", "calls", "cold", or "strangers" for those who are never remembered.
    kind: str
    part: str
    samples: Samples

    @property
    def seconds(self) -> float:
        return len(self.samples) / SAMPLE_RATE


@cache
def clips(speech: Path) -> tuple[dict[str, Clip], list[Clip]]:
    """The clip from which each person is remembered, and all the other clips."""
    people = defaultdict(list)
    for clip in (*_readers(speech), *_meetings(speech), *_calls(speech), *_others(speech)):
        people[clip.person].append(clip)
    remembered = {}
    for person, own in people.items():
        long = [clip for clip in own if clip.seconds >= REMEMBERED_SECONDS and clip.kind != "strangers"]
        remembered |= {person: long[0]} if long else {}
    others = [clip for own in people.values() for clip in own if clip is not remembered.get(clip.person)]
    return remembered, [clip for clip in others if clip.seconds >= _LEAST_SECONDS]


def changed(samples: Samples, name: str, how: str, speech: Path) -> Samples:
    """In another "room", or by "telephone". Each has noise, and differs from clip to clip."""
    random = np.random.default_rng(zlib.crc32(f"{name} {how}".encode()))
    if how == "room":
        samples = mixes.in_a_room(samples, random.uniform(0.2, 0.6), random)
    samples = mixes.with_noise(samples, speech, random)
    if how == "telephone":
        samples = mixes.through_a_telephone(samples, random.choice(["ULAW", "GSM610"]))
    return samples * np.float32(0.8 / np.abs(samples).max())


def whole_calls(speech: Path) -> Iterator[tuple[str, Samples, list[Turn]]]:
    """Each call's session, its sound in mono, and its turns in order."""
    for recording in corpus.read_manifest(speech):
        if "Harper Valley" in recording.corpus:
            turns = sorted((a, b, _CALLERS.get(person, person)) for a, b, person in real_turns(recording))
            yield recording.path.stem[-16:], read_samples(recording.path), turns


def _readers(speech: Path) -> Iterator[Clip]:
    part_of = {reader: part for part in PARTS for reader in mixes.voices(speech, part)}
    utterances, chapters = defaultdict(list), []
    for recording in corpus.read_manifest(speech):
        if recording.within("english/test-clean", "english/test-other"):
            utterances[tuple(recording.path.name.split("-")[:2])].append(read_samples(recording.path))
        elif recording.name.startswith("long/librispeech"):
            chapters.append((*recording.path.stem.split("-")[1:], read_samples(recording.path)))
    for (reader, chapter), own in utterances.items():
        count = np.searchsorted(np.cumsum(list(map(len, own))), REMEMBERED_SECONDS * SAMPLE_RATE) + 1
        joined = [np.concatenate(own[:count]), *own[count:][:_MOST_UTTERANCES]]
        yield from _numbered(joined, reader, chapter, "readers", part_of[reader])
    for reader, chapter, samples in chapters:
        yield from _numbered(_stretches(samples), reader, chapter, "readers", part_of[reader])


def _meetings(speech: Path) -> Iterator[Clip]:
    """What each person says while nobody else speaks."""
    for recording in corpus.read_manifest(speech):
        if recording.corpus.startswith("AMI") and recording.within("long", "conversation"):
            samples, meeting = read_samples(recording.path), recording.path.stem.split("-")[1]
            speaks = defaultdict(partial(np.zeros, len(samples), bool))
            for start, end, person in real_turns(recording):
                speaks[person][round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)] = True
            alone = np.sum(list(speaks.values()), axis=0, dtype=np.uint8) == 1
            for person, own in speaks.items():
                turns = [samples[a:b] for a, b in runs(own & alone) if b - a > SAMPLE_RATE // 2]
                said = _stretches(np.concatenate([samples[:0], *turns]))
                yield from _numbered(said, person, meeting, "meetings", PARTS[is_held_out(recording)])


def _calls(speech: Path) -> Iterator[Clip]:
    """Each side of the stereo calls, with its silences."""
    for recording in corpus.read_manifest(speech):
        if "Harper Valley" in recording.corpus and open_audio(recording.path).channels() == 2:
            turns = real_turns(recording)
            sides = [np.concatenate(list(open_audio(recording.path, channel=n).blocks())) for n in (1, 2)]
            for person in dict.fromkeys(person for _, _, person in turns):
                spans = [
                    slice(round(a * SAMPLE_RATE), round(b * SAMPLE_RATE)) for a, b, p in turns if p == person
                ]
                side = max(sides, key=lambda side: sum(np.abs(side[span]).sum() for span in spans))
                yield from _numbered([side], person, recording.path.stem[-16:], "calls", "held-out")


def _others(speech: Path) -> Iterator[Clip]:
    """Who speaks in FLEURS and the like is not known, but it is none of the people above."""
    for number, recording in enumerate(corpus.read_manifest(speech)):
        stem = recording.path.stem
        if recording.within("aligned"):
            yield Clip(stem, "aligner", stem, "cold", "held-out", read_samples(recording.path))
        elif recording.within("english/fleurs", "multilingual"):
            samples = read_samples(recording.path)[: 10 * SAMPLE_RATE]
            yield Clip(stem, stem, stem, "strangers", PARTS[number % 2], samples)


def _stretches(samples: Samples) -> list[Samples]:
    step = round(_STRETCH_SECONDS * SAMPLE_RATE)
    return [samples[start : start + step] for start in range(0, len(samples), step)][:_MOST_STRETCHES]


def _numbered(said: Sequence[Samples], person: str, session: str, kind: str, part: str) -> Iterator[Clip]:
    for number, samples in enumerate(said):
        yield Clip(f"{person}-{session}-{number}", person, session, kind, part, samples)
