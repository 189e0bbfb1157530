"""Seeded conversations, put together from the speech folder's LibriSpeech voices.

The voices are split into a tuning and a held-out part, which share nobody. Words and their times are
model-labelled: Whisper base hears each voice alone, once.
"""

import io
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy import signal

import stillvoice
from benchmarks import corpus, report
from benchmarks.audio import SAMPLE_RATE, read_samples
from benchmarks.cache import building, cache_folder
from stillvoice.transcript import Transcript, Word
from stillvoice.transcript.serialization import transcript_from_dict, transcript_to_dict

PARTS = ("tuning", "held-out")
Samples = NDArray[np.float32]
_NOISES = ("ambience-city", "ambience-train", "ambience-wind", "ambience-boat", "ambience-fireplace")
_MARGIN = 0.08


@dataclass(frozen=True)
class Style:
    """Pairs are ranges to draw from."""

    seconds: tuple[float, float]
    #: The median turn. Their lengths are log-normal.
    turn_seconds: float
    #: From one turn's end to the next one's start; under 0 they overlap.
    gap: tuple[float, float]
    #: Short replies made during another's turn, for each 10 s of it.
    backchannels: float = 0.0
    #: How unlike the shares are: the smaller, the more. This is a Dirichlet distribution's concentration.
    evenness: float = 20.0
    #: A turn varies in loudness and tone by up to this many dB, and in pitch and pace by half as many %.
    variation: float = 0.0
    room: bool = False
    telephone: bool = False


READ = Style((60, 150), 9.0, (0.2, 1.0))
LECTURE = Style((60, 300), 9.0, (0.2, 1.5), variation=5.0)
CALL = Style((30, 90), 2.8, (-0.4, 0.7), 0.8, 3.0, 3.0, telephone=True)
MEETING = Style((90, 150), 3.2, (-1.3, 0.6), 1.5, 2.0, 4.0, room=True)
LONG_MEETING = replace(MEETING, seconds=(300, 600), evenness=1.0)


@dataclass(frozen=True)
class Said:
    speaker: str
    words: tuple[Word, ...]
    #: False for a reply during another's turn, which Whisper seldom writes.
    holds_floor: bool = True


@dataclass(frozen=True)
class _Source:
    samples: Samples
    words: tuple[Word, ...]


def transcribed(recording: corpus.Recording, model: str) -> Transcript:
    path = cache_folder("speakers", "words") / f"{recording.path.stem}-{model}.json"
    if not path.exists():
        report.progress(f"Transcribing {recording.name}")
        transcript = _engine(model).transcribe(recording.path, stillvoice.Options(language="en")).result()
        with building(path) as partial:
            partial.write_text(json.dumps(transcript_to_dict(transcript)), encoding="utf-8")
    return transcript_from_dict(json.loads(path.read_text(encoding="utf-8")))


@cache
def _engine(model: str) -> stillvoice.Engine:
    return stillvoice.Engine(model, "cpu")


@cache
def voices(speech: Path, part: str) -> dict[str, list[corpus.Recording]]:
    """Each reader's recordings: their joined clips, and for some a whole chapter from another day."""
    clips, found = defaultdict(list), defaultdict(list)
    for recording in corpus.read_manifest(speech):
        if recording.within("english/test-clean", "english/test-other"):
            clips[recording.path.name.split("-")[0]].append(recording)
        elif recording.name.startswith("long/librispeech"):
            found[recording.path.name.split("-")[1]].append(recording)
    for reader, recordings in clips.items():
        found[reader].insert(0, corpus.join(recordings))
    ranked = sorted(found, key=lambda reader: sum(recording.seconds for recording in found[reader]))
    return {reader: found[reader] for reader in ranked[PARTS.index(part) :: 2]}


@cache
def _source(recording: corpus.Recording) -> _Source:
    samples = read_samples(recording.path)
    words = tuple(word for segment in transcribed(recording, "base").segments for word in segment.words)
    return _Source(samples * np.float32(0.05 / samples.std()), words)


class _Reader:
    """Hands out a voice's words in order, from each of its recordings in turn, and starts over at the end."""

    def __init__(self, recordings: Sequence[corpus.Recording]) -> None:
        self._sources = [_source(recording) for recording in recordings]
        self._places = [0] * len(recordings)

    def take(self, seconds: float, random: np.random.Generator) -> _Source:
        index = int(random.integers(len(self._sources)))
        source, first = self._sources[index], self._places[index]
        words = source.words

        def merit(stop: int) -> float:
            pause = words[stop].start - words[stop - 1].end if stop < len(words) else 1.0
            return min(pause, 0.5) - abs(np.log((words[stop - 1].end - words[first].start + 0.05) / seconds))

        stop = max(range(first + 1, len(words) + 1), key=merit)
        self._places[index] = stop % len(words)
        start = max(0.0, words[first].start - _MARGIN)
        samples = source.samples[
            round(start * SAMPLE_RATE) : round((words[stop - 1].end + _MARGIN) * SAMPLE_RATE)
        ]
        fade = np.minimum(1, np.arange(len(samples)) / 320, dtype=np.float32)
        return _Source(samples * fade * fade[::-1], _moved(words[first:stop], -start))


def _moved(words: Sequence[Word], shift: float, pace: float = 1.0) -> tuple[Word, ...]:
    return tuple(replace(w, start=w.start / pace + shift, end=w.end / pace + shift) for w in words)


def _varied(turn: _Source, variation: float, random: np.random.Generator) -> _Source:
    if not variation:
        return turn
    gain, tilt, pace = random.uniform(-variation, variation, 3)
    pace = round(200 + pace)
    samples = signal.resample_poly(turn.samples, 200, pace)
    ratio = 10 ** (tilt / 20)
    samples = signal.lfilter([(1 + ratio) / 2, (1 - ratio) / 2], 1, samples) * 10 ** (gain / 20)
    return _Source(samples.astype(np.float32), _moved(turn.words, 0.0, pace / 200))


def _turns(
    readers: dict[str, _Reader], style: Style, seconds: float, random: np.random.Generator
) -> Iterator[tuple[Samples, float, Said]]:
    names = list(readers)
    shares = 0.06 + random.dirichlet([style.evenness] * len(names))
    spoken, busy_until = np.zeros(len(names)), np.zeros(len(names))
    time, speaker = 0.3, -1

    def say(who: int, at: float, length: float, holds_floor: bool) -> tuple[Samples, float, Said]:
        turn = _varied(readers[names[who]].take(length, random), style.variation, random)
        at = max(at, busy_until[who])
        busy_until[who] = at + len(turn.samples) / SAMPLE_RATE
        return turn.samples, at, Said(names[who], _moved(turn.words, at), holds_floor)

    while time < seconds or spoken.min() < 4.0:
        behind = (spoken + random.uniform(0, 2 * style.turn_seconds, len(names))) / shares
        behind[spoken < 4.0] -= 1e6 * (time >= seconds)
        others = [who for who in range(len(names)) if who != speaker] or [0]
        speaker = min(others, key=behind.__getitem__)
        length = style.turn_seconds * random.lognormal(0, 0.7) * (shares[speaker] / shares.mean()) ** 0.5
        _, start, _ = said = say(speaker, time, min(length, 25.0), True)
        yield said
        length = busy_until[speaker] - start
        spoken[speaker] += length
        listeners = [who for who in range(len(names)) if who != speaker]
        for at in np.sort(random.uniform(0, length, random.poisson(style.backchannels * length / 10))):
            yield say(int(random.choice(listeners)), start + at, random.uniform(0.3, 1.2), False)
        time = busy_until[speaker] + max(random.uniform(*style.gap), -length / 2)


def in_a_room(samples: Samples, reverberation: float, random: np.random.Generator) -> Samples:
    times = np.arange(round(reverberation * SAMPLE_RATE)) / SAMPLE_RATE
    echoes = random.standard_normal(len(times)) * 10 ** (-3 * times / reverberation) * (times > 0.003)
    echoes *= 10 ** (-random.uniform(3, 14) / 20) / np.linalg.norm(echoes)
    echoes[0] = 1
    return signal.oaconvolve(samples, echoes)[: len(samples)].astype(np.float32)


@cache
def _noise(path: Path) -> Samples:
    return read_samples(path)


def with_noise(samples: Samples, speech: Path, random: np.random.Generator) -> Samples:
    noise = np.resize(_noise(speech / "nonspeech" / f"{random.choice(_NOISES)}.ogg"), len(samples))
    return samples + noise * samples.std() / noise.std() * 10 ** (-random.uniform(12, 30) / 20)


def through_a_telephone(samples: Samples, codec: str) -> Samples:
    """300 to 3,400 Hz at 8 kHz, in one of libsndfile's codecs."""
    band = signal.butter(4, [300, 3400], "bandpass", fs=8000, output="sos")
    narrow = signal.sosfilt(band, signal.resample_poly(samples, 1, 2))
    file = io.BytesIO()
    soundfile.write(file, narrow * 0.7 / np.abs(narrow).max(), 8000, codec, format="WAV")
    file.seek(0)
    return signal.resample_poly(soundfile.read(file)[0], 2, 1)[: len(samples)].astype(np.float32)


def mix(speech: Path, part: str, style: Style, count: int, seed: int) -> tuple[Samples, list[Said]]:
    random = np.random.default_rng([PARTS.index(part), count, seed])
    available, seconds = voices(speech, part), random.uniform(*style.seconds)
    # Those with little speech would repeat themselves in a long mix.
    lengths = np.array([sum(recording.seconds for recording in found) for found in available.values()])
    weights = np.minimum(1, lengths * count / seconds) ** 4
    names = random.choice(list(available), count, replace=False, p=weights / weights.sum()).tolist()
    turns = list(_turns({name: _Reader(available[name]) for name in names}, style, seconds, random))
    length = max(round(at * SAMPLE_RATE) + len(samples) for samples, at, _ in turns) + SAMPLE_RATE // 2
    mixed, reverberation = np.zeros(length, np.float32), random.uniform(0.2, 0.6)
    for name in names:
        track = np.zeros(length, np.float32)
        for samples, at, said in turns:
            if said.speaker == name:
                track[round(at * SAMPLE_RATE) :][: len(samples)] += samples
        track = in_a_room(track, reverberation, random) if style.room else track
        mixed += track * 10 ** (random.uniform(-1.2, 1.2) * style.variation / 20)
    if style.room or style.telephone:
        mixed = with_noise(mixed, speech, random)
    if style.telephone:
        mixed = through_a_telephone(mixed, random.choice(["ULAW", "GSM610"]))
    return mixed * np.float32(0.8 / np.abs(mixed).max()), [said for _, _, said in turns]
