"""Recordings with subtitles whose right times are known, and seeded ways of spoiling those times.

No time here comes from Stillvoice: they are the corpora's own, or the edges of clips that are laid out here.
"""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.audio import SAMPLE_RATE, read_samples
from benchmarks.cache import building, cache_folder
from benchmarks.corpus import Recording, read_manifest

SPLITS = ("tuning", "held-out")
TEXTS = ("as spoken", "condensed", "another language")
TIMINGS = ("offset", "drift", "scenes")
_RATES = (25 / 23.976, 23.976 / 25, 24 / 25, 25 / 24)
_SOUNDS = ("[phone rings]", "[door closes]", "(sighs)", "♪ ♪", "<i>London, 1984</i>")
_FILLERS = frozenset(("um", "uh", "mm", "hmm", "mm-hmm", "uh-huh"))
_TUNING_LANGUAGES = ("de", "fr", "ru", "zh")
_TUNING_CHAPTERS = ("1995-1836", "672-122797")
_SCENE_SECONDS = 360.0


@dataclass(frozen=True)
class Line:
    start: float
    end: float
    text: str
    #: Where it should start in the recording. None for a cue of a scene that the recording lacks.
    right: float | None = None


@dataclass(frozen=True)
class Programme:
    name: str
    path: Path
    lines: tuple[Line, ...]
    corpus: str


@dataclass(frozen=True)
class Case:
    programme: Programme
    text: str
    #: One of TIMINGS, or "wrong" for subtitles that must be refused.
    timing: str
    seed: int
    lines: tuple[Line, ...]

    @property
    def name(self) -> str:
        return f"{self.programme.name}, {self.text}, {self.timing}, {self.seed}"


def programmes(split: str, speech: Path) -> list[Programme]:
    recordings, tuning = read_manifest(speech), split == "tuning"
    english = [r for r in recordings if r.within("english/test-other" if tuning else "english/test-clean")]
    others = [
        r for r in recordings if r.within("multilingual") and (r.language in _TUNING_LANGUAGES) == tuning
    ]
    (meeting,) = (r for r in recordings if r.within("conversation"))
    excerpts = [(r, 0.0, r.seconds) for r in recordings if r.within("long") and r.corpus.startswith("AMI")]
    chapters = [r for r in recordings if r.within("long") and r.path.with_suffix(".segments.json").exists()]
    chapters = [r for r in chapters if any(name in r.name for name in _TUNING_CHAPTERS) == tuning]
    return [
        _scenes(f"{split}-scenes", [r for r in english if r.seconds < 9], recordings),
        _scenes(f"{split}-languages", [r for r in others if r.seconds < 12], recordings),
        _meeting(
            f"{split}-meeting", [(meeting, 0.0, 300.0)] if tuning else [(meeting, 300.0, 600.0), *excerpts]
        ),
        _chapters(f"{split}-chapters", chapters),
    ]


def cases(split: str, speech: Path, seeds: int) -> Iterator[Case]:
    found, recordings = programmes(split, speech), read_manifest(speech)
    for programme in found:
        other = "en" if "languages" in programme.name else "de"
        foreign = [word for r in recordings if r.language == other for word in r.text.lower().split()]
        strangers = [line for another in found if another is not programme for line in another.lines]
        for seed in range(seeds):
            for text in TEXTS:
                for timing in (*TIMINGS, "wrong"):
                    chance = random.Random(f"{programme.name} {text} {timing} {seed}")
                    lines = _with_sounds(programme.lines, chance)
                    if timing == "wrong":
                        lines = _wrong(lines, strangers, chance)
                    lines = _mistimed(_reworded(lines, text, foreign, chance), timing, strangers, chance)
                    yield Case(programme, text, timing, seed, tuple(lines))


def _saved(name: str, samples: np.ndarray) -> Path:
    path = cache_folder("retime") / f"{name}.flac"
    if not path.exists():
        with building(path) as partial:
            soundfile.write(partial, samples.clip(-1, 1), SAMPLE_RATE)
    return path


def _scenes(name: str, clips: list[Recording], recordings: list[Recording]) -> Programme:
    """Clips in scenes, over music or noise that is 15 dB softer. A cue is a clip."""
    chance = random.Random(name)
    beds = [r for r in recordings if r.name.startswith(("nonspeech/ambience", "nonspeech/music"))]
    chance.shuffle(clips)
    clips.sort(key=lambda clip: clip.language or "")
    scenes, spoken, clock = [], [], 0.0
    while clips and clock < _SCENE_SECONDS:
        parts = [np.zeros(round(chance.uniform(3, 12) * SAMPLE_RATE), np.float32)]
        for clip in [clips.pop() for _ in range(min(len(clips), chance.randint(4, 9)))]:
            samples = _levelled(_trimmed(read_samples(clip.path)), 0.06)
            start = clock + sum(map(len, parts)) / SAMPLE_RATE
            spoken.append((Line(start, start + len(samples) / SAMPLE_RATE, clip.text), clip.corpus))
            parts += [samples, np.zeros(round(chance.uniform(0.2, 1.5) * SAMPLE_RATE), np.float32)]
        scene = np.concatenate(parts)
        scenes.append(
            scene + _levelled(np.resize(read_samples(chance.choice(beds).path), len(scene)), 0.0107)
        )
        clock += len(scene) / SAMPLE_RATE
    lines = _as_shown([line for line, _ in spoken], chance)
    corpora = ", ".join(sorted({corpus for _, corpus in spoken}))
    return Programme(name, _saved(name, np.concatenate(scenes)), lines, corpora)


def _trimmed(samples: np.ndarray) -> np.ndarray:
    """From the first to the last 60 ms that are within 22 dB of the loud parts."""
    frame = SAMPLE_RATE // 50
    levels = samples[: len(samples) // frame * frame].reshape(-1, frame).std(axis=1)
    loud = np.flatnonzero(np.convolve(levels > np.percentile(levels, 90) / 12.6, np.ones(3), "valid") == 3)
    return samples[loud[0] * frame : (loud[-1] + 3) * frame]


def _levelled(samples: np.ndarray, level: float) -> np.ndarray:
    return samples * np.float32(level / samples.std())


def _meeting(name: str, parts: Sequence[tuple[Recording, float, float]]) -> Programme:
    """Cues cut from the corpus's word times, without fillers and without what is said over another's turn."""
    sound, spoken, clock = [], [], 0.0
    for recording, first, last in parts:
        assert recording.alignment
        sound.append(read_samples(recording.path)[round(first * SAMPLE_RATE) : round(last * SAMPLE_RATE)])
        turns: dict[object, list[Line]] = {}
        for word in json.loads(recording.alignment.read_text(encoding="utf-8")):
            if first <= word["start"] < last and word["word"].lower().strip(".,") not in _FILLERS:
                line = Line(clock + word["start"] - first, clock + word["end"] - first, word["word"])
                own = turns.setdefault(word.get("speaker"), [])
                if (
                    own
                    and 0 <= line.start - own[-1].end < 0.4
                    and len(own[-1].text) < 65
                    and line.end - own[-1].start < 6
                ):
                    own[-1] = Line(own[-1].start, line.end, f"{own[-1].text} {line.text}")
                else:
                    own.append(line)
        for line in sorted((line for own in turns.values() for line in own), key=lambda line: line.start):
            if line.end - line.start > 0.3 and (not spoken or line.start > spoken[-1].end - 0.2):
                spoken.append(line)
        clock += len(sound[-1]) / SAMPLE_RATE
    lines = _as_shown(spoken, random.Random(name))
    return Programme(name, _saved(name, np.concatenate(sound)), lines, parts[0][0].corpus)


def _chapters(name: str, recordings: list[Recording]) -> Programme:
    """The corpora's own utterances, which are long, follow without a gap, and begin before their speech."""
    sound, lines, clock = [], [], 0.0
    for recording in recordings:
        for said in json.loads(recording.path.with_suffix(".segments.json").read_text(encoding="utf-8")):
            lines.append(
                Line(clock + said["start"], clock + said["end"], said["text"], clock + said["start"])
            )
        sound.append(read_samples(recording.path))
        clock += len(sound[-1]) / SAMPLE_RATE
    corpora = ", ".join(sorted({recording.corpus for recording in recordings}))
    return Programme(name, _saved(name, np.concatenate(sound)), tuple(lines), corpora)


def _as_shown(spoken: list[Line], chance: random.Random) -> tuple[Line, ...]:
    """As a subtitler sets them: up to 0.15 s early, and staying up to 0.6 s longer."""
    starts = [max(0.0, line.start - chance.uniform(0, 0.15)) for line in spoken]
    return tuple(
        Line(
            start,
            max(start + 0.1, min(line.end + chance.uniform(0.1, 0.6), following - 0.083)),
            line.text,
            start,
        )
        for line, start, following in zip(spoken, starts, [*starts[1:], np.inf], strict=True)
    )


def _with_sounds(lines: Sequence[Line], chance: random.Random) -> list[Line]:
    starts = [
        a.end + chance.uniform(0.2, b.start - a.end - 1.7) for a, b in pairwise(lines) if b.start - a.end > 2
    ]
    sounds = [
        Line(start, start + 1.5, chance.choice(_SOUNDS), start) for start in starts if chance.random() < 0.6
    ]
    return sorted([*lines, *sounds], key=lambda line: line.start)


def _reworded(lines: list[Line], text: str, foreign: list[str], chance: random.Random) -> list[Line]:
    """An editor leaves out one cue in ten, and joins some. Words are changed by chance, and make no sense."""
    if text == "as spoken":
        return lines
    vocabulary = [word for line in lines for word in line.text.split()]
    edited: list[Line] = []
    for line in (line for line in lines if chance.random() > 0.1):
        words = line.text.split() if " " in line.text or line.text.isascii() else list(line.text)
        if line.text in _SOUNDS:
            words = [line.text]
        elif text == "condensed":
            words = [
                w if chance.random() > 0.25 else chance.choice(vocabulary)
                for w in words
                if chance.random() > 0.3
            ] or words[-1:]
            turn = chance.randrange(len(words)) if chance.random() < 0.3 else 0
            words = words[turn:] + words[:turn]
        else:
            first = chance.randrange(len(foreign) - len(words))
            words = foreign[first : first + len(words)]
        if (
            edited
            and line.end - edited[-1].start < 7
            and line.start - edited[-1].end < 0.5
            and chance.random() < 0.3
        ):
            edited[-1] = replace(edited[-1], end=line.end, text=f"{edited[-1].text} {' '.join(words)}")
        else:
            edited.append(replace(line, text=" ".join(words)))
    return edited


def _wrong(lines: list[Line], strangers: list[Line], chance: random.Random) -> list[Line]:
    """Cues of the same lengths and pauses in another order, with the words of other recordings."""
    rhythm = [(a.end - a.start, max(0.0, b.start - a.end)) for a, b in pairwise(lines)]
    chance.shuffle(rhythm)
    starts = np.cumsum([0.0, *map(sum, rhythm)]).tolist()
    first = chance.randrange(len(strangers))
    return [
        Line(start, start + length, strangers[(first + index) % len(strangers)].text)
        for index, (start, (length, _)) in enumerate(zip(starts, rhythm, strict=False))
    ]


def _mistimed(lines: list[Line], timing: str, strangers: list[Line], chance: random.Random) -> list[Line]:
    if timing == "scenes":
        lines = _with_scene_of_its_own(_without_scene(lines, chance), strangers, chance)
    rate = chance.choice(_RATES) if timing == "drift" or (timing == "scenes" and chance.random() < 0.5) else 1
    offset = chance.uniform(-lines[0].start * rate, chance.choice((3, 30)))
    return [replace(line, start=line.start * rate + offset, end=line.end * rate + offset) for line in lines]


def _without_scene(lines: list[Line], chance: random.Random) -> list[Line]:
    """The recording has a scene of 10 to 40 s that the subtitles lack."""
    first = chance.randrange(len(lines) // 6, len(lines) * 2 // 3)
    end = lines[first].start + chance.uniform(10, 40)
    stop = next((index for index, line in enumerate(lines) if line.start > end), len(lines) - 1)
    return lines[:first] + _later(lines[stop:], lines[first].start - lines[stop].start)


def _with_scene_of_its_own(lines: list[Line], strangers: list[Line], chance: random.Random) -> list[Line]:
    """The subtitles have a scene of 10 to 40 s that the recording lacks."""
    place = chance.randrange(len(lines) // 6, len(lines) * 5 // 6)
    start = clock = lines[place].start
    scene, end = [], start + chance.uniform(10, 40)
    while clock < end:
        length = chance.uniform(1, 6)
        scene.append(Line(clock, clock + length, chance.choice(strangers).text))
        clock += length + chance.uniform(0.1, 2)
    return lines[:place] + scene + _later(lines[place:], clock - start)


def _later(lines: list[Line], seconds: float) -> list[Line]:
    return [replace(line, start=line.start + seconds, end=line.end + seconds) for line in lines]
