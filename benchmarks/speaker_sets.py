"""The recordings on which finding speakers is tuned and judged, each with who spoke when."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import soundfile

from benchmarks import corpus
from benchmarks import speaker_mixes as mixes
from benchmarks.audio import SAMPLE_RATE
from benchmarks.cache import building, cache_folder
from benchmarks.speaker_scores import Turn
from stillvoice.transcript import Transcript, Word
from stillvoice.words.segments import letters, segment_of, sentences

#: Each set of mixes: their style, and the number of voices in each.
MIXES = {
    "read-1": (mixes.LECTURE, [1] * 8),
    "read-2": (mixes.READ, [2] * 10),
    "read-4": (mixes.READ, [4] * 10),
    "read-8": (replace(mixes.READ, seconds=(180, 240)), [8] * 2),
    "call": (mixes.CALL, [2] * 30),
    "meeting": (mixes.MEETING, [4] * 20),
    "long-meeting": (mixes.LONG_MEETING, [3, 4, 6]),
}
SETS = (*MIXES, "ami", "conversation")
#: No speaker of these meetings takes part in the others.
_HELD_OUT_MEETINGS = ("EN2003a", "EN2004a", "EN2006a", "EN2006b", "ES2002a")
#: Whisper starts a new sentence at about this share of the changes of speaker.
_MARKED_CHANGES = 0.75
_PAUSE_IN_A_TURN = 0.3


@dataclass(frozen=True)
class Case:
    path: Path
    turns: Sequence[Turn]
    #: As Whisper wrote it, without speakers.
    transcript: Transcript
    #: Who said each of its words.
    speakers: Sequence[str]


def cases(name: str, part: str, speech: Path = corpus.DEFAULT_SPEECH) -> Iterator[Case]:
    if name in MIXES:
        style, counts = MIXES[name]
        for number, count in enumerate(counts):
            path = cache_folder("speakers", part) / f"{name}-{number}.flac"
            if not path.exists():
                _write(path, *mixes.mix(speech, part, style, count, 100 * SETS.index(name) + number))
            yield _mixed_case(path)
        return
    for recording in corpus.read_manifest(speech):
        held_out = is_held_out(recording)
        chosen = recording.within("long" if name == "ami" else name) and held_out == (part == "held-out")
        if chosen and recording.corpus.startswith("AMI"):
            yield _real_case(recording)


def is_held_out(meeting: corpus.Recording) -> bool:
    return any(name in meeting.name for name in _HELD_OUT_MEETINGS)


def real_turns(recording: corpus.Recording) -> list[Turn]:
    lines = map(str.split, recording.path.with_suffix(".rttm").read_text(encoding="utf-8").splitlines())
    return [(float(line[3]), float(line[3]) + float(line[4]), line[7]) for line in lines]


def _write(path: Path, samples: mixes.Samples, said: list[mixes.Said]) -> None:
    turns = [(s.speaker, s.holds_floor, [(w.word, w.start, w.end) for w in s.words]) for s in said]
    path.with_suffix(".json").write_text(json.dumps(turns), encoding="utf-8")
    with building(path) as partial:
        soundfile.write(partial, samples, SAMPLE_RATE, "PCM_16")


def _mixed_case(path: Path) -> Case:
    """Like Whisper, its transcript follows one speaker at a time, and loses what others say meanwhile."""
    turns: list[Turn] = []
    words: list[Word] = []
    speakers: list[str] = []
    random = np.random.default_rng(0)
    for speaker, holds_floor, said in json.loads(path.with_suffix(".json").read_text(encoding="utf-8")):
        for index, (_, start, end) in enumerate(said):
            goes_on = index and start - turns[-1][1] < _PAUSE_IN_A_TURN
            turns.append((turns.pop()[0] if goes_on else start, end, speaker))
        after = words[-1].end - 0.05 if words else 0.0
        heard = [Word(*word) for word in said if holds_floor and word[1] >= after]
        if heard and words and speakers[-1] != speaker and random.random() < _MARKED_CHANGES:
            words[-1] = replace(words[-1], word=words[-1].word.rstrip(".,;:") + ".")
            heard[0] = replace(heard[0], word=heard[0].word.title())
        words += heard
        speakers += [speaker] * len(heard)
    transcript = Transcript(tuple(map(segment_of, sentences(words))), duration=soundfile.info(path).duration)
    return Case(path, turns, transcript, speakers)


def _real_case(recording: corpus.Recording) -> Case:
    turns = real_turns(recording)
    reference = json.loads(Path(recording.alignment or "").read_text(encoding="utf-8"))
    transcript = mixes.transcribed(recording, "small")

    def speaker_of(word: Word) -> str:
        """Who says that word within a second, or else whoever's word is nearest in time."""

        def distance(other: dict) -> tuple[bool, float]:
            apart = abs(other["start"] + other["end"] - word.start - word.end) / 2
            gap = max(other["start"] - word.end, word.start - other["end"])
            return not (gap < 1 and letters(other["word"]) == letters(word.word)), max(gap, 0) + apart / 10

        return min(reference, key=distance)["speaker"]

    words = (word for segment in transcript.segments for word in segment.words)
    return Case(recording.path, turns, transcript, list(map(speaker_of, words)))
