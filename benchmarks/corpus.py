"""The evaluation sets, drawn from a speech folder's manifest.jsonl.

The manifest has a JSON line a file: `path`, `seconds`, `language`, `text` ("" for no speech, null for
unknown), `corpus`, and `alignment` (a JSON list of `word`, `start` and `end`) where word times are known.
"""

import argparse
import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.audio import SAMPLE_RATE, read_samples
from benchmarks.cache import building, cache_folder
from stillvoice.transcript import Word

DEFAULT_SPEECH = Path(__file__).resolve().parents[2] / "shared" / "speech"
UNSPACED_LANGUAGES = ("zh", "ja")
SHORT_SECONDS = 6.0
JOINED_SECONDS = 300.0
PAUSE_SECONDS = 0.5


@dataclass(frozen=True)
class Recording:
    #: The path within the speech folder, or a digest of the parts of a joined recording.
    name: str
    path: Path
    seconds: float
    language: str | None
    text: str
    corpus: str
    alignment: Path | None = None

    def within(self, *folders: str) -> bool:
        return self.name.startswith(tuple(f"{folder}/" for folder in folders))

    def timed_words(self) -> list[Word]:
        entries = json.loads(self.alignment.read_text(encoding="utf-8")) if self.alignment else []
        return [Word(entry["word"], entry["start"], entry["end"]) for entry in entries]


def _is_fleurs_or_multilingual(recording: Recording) -> bool:
    return recording.within("english/fleurs", "multilingual") or (
        recording.within("long") and recording.corpus == "FLEURS"
    )


_MEMBERSHIP: dict[str, Callable[[Recording], bool]] = {
    "clean": lambda r: r.within("english/test-clean"),
    "test-other": lambda r: r.within("english/test-other"),
    "fleurs-en": lambda r: _is_fleurs_or_multilingual(r) and r.language == "en",
    "long": lambda r: r.within("long") and r.corpus.startswith(("LibriSpeech", "LJ Speech")),
    "meetings": lambda r: r.within("long", "conversation") and r.corpus.startswith("AMI"),
    "calls": lambda r: r.within("calls"),
    "other-languages": lambda r: (
        _is_fleurs_or_multilingual(r) and r.language not in ("en", *UNSPACED_LANGUAGES)
    ),
    "zh-ja": lambda r: r.within("multilingual") and r.language in UNSPACED_LANGUAGES,
    "aligned": lambda r: r.within("aligned"),
    "nonspeech": lambda r: r.within("nonspeech"),
    # These two reuse clips of the sets above.
    "language-id": lambda r: r.within("english/fleurs", "multilingual"),
    "short": lambda r: r.within("english") and r.seconds < SHORT_SECONDS,
}
#: "long-form" is the long set as the one file that benchmarks.speed times.
SETS = (*_MEMBERSHIP, "long-form")
#: Between them, these hold each recording that is scored in words exactly once.
WORD_SETS = ("clean", "test-other", "fleurs-en", "long", "meetings", "other-languages", "aligned")
_TUNING_MEETINGS, _TUNING_LANGUAGES = ("ami-EN2001e", "ami-EN2009b", "ami-ES2003a"), ("fr", "ru")
_JOINABLE_SETS = ("clean", "test-other", "fleurs-en", "other-languages", "zh-ja")


def add_speech_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--speech", type=Path, default=DEFAULT_SPEECH, metavar="DIR", help="folder with manifest.jsonl"
    )


def read_manifest(speech: Path = DEFAULT_SPEECH) -> list[Recording]:
    manifest = speech.absolute() / "manifest.jsonl"
    if not manifest.is_file():
        raise SystemExit(f"There is no {manifest}; name a speech folder with --speech.")
    entries = map(json.loads, filter(str.strip, manifest.read_text(encoding="utf-8").split("\n")))
    return [
        Recording(
            name=entry["path"],
            path=manifest.parent / entry["path"],
            seconds=entry["seconds"],
            language=entry["language"],
            text=entry["text"],
            corpus=entry["corpus"],
            alignment=manifest.parent / entry["alignment"] if entry.get("alignment") else None,
        )
        for entry in entries
        if entry["text"] is not None
    ]


def load_set(name: str, speech: Path = DEFAULT_SPEECH, *, joined: bool = False) -> list[Recording]:
    """`joined` packs clips into long recordings, since Whisper pays for 30 s however short the clip."""
    if name == "long-form":
        return [long_form(speech)]
    recordings = list(filter(_MEMBERSHIP[name], read_manifest(speech)))
    if not recordings:
        raise SystemExit(f"{speech} has no recordings of the {name} set; name another folder with --speech.")
    if joined and name in _JOINABLE_SETS:
        return [join(group) for group in _groups(recordings)]
    return recordings


def tuning_part(speech: Path = DEFAULT_SPEECH) -> list[Recording]:
    """The recordings on which shortcuts are chosen. The other ones judge them."""
    meetings = [r for r in load_set("meetings", speech) if r.path.stem.startswith(_TUNING_MEETINGS)]
    foreign = [r for r in load_set("other-languages", speech, joined=True) if r.language in _TUNING_LANGUAGES]
    return [*meetings, load_set("test-other", speech, joined=True)[-1], *foreign]


def long_form(speech: Path = DEFAULT_SPEECH, minutes: float | None = None) -> Recording:
    """The long set as one file. `minutes` keeps the shortest whole files that fit, and at least one."""
    recordings = load_set("long", speech)
    if minutes is not None:
        recordings.sort(key=lambda recording: recording.seconds)
        ends = np.cumsum([recording.seconds for recording in recordings])
        recordings = recordings[: max(1, int((ends <= minutes * 60).sum()))]
    return join(recordings)


def join(parts: Sequence[Recording]) -> Recording:
    """One cached recording of the parts, with a short pause between them."""
    if len(parts) == 1:
        return parts[0]
    digest = hashlib.sha256(repr([(part.name, part.seconds) for part in parts]).encode()).hexdigest()
    path = cache_folder("joined") / f"{parts[0].language}-{digest[:12]}.flac"
    if not path.exists():
        with building(path) as partial, soundfile.SoundFile(partial, "w", SAMPLE_RATE, 1, "PCM_16") as file:
            for index, part in enumerate(parts):
                if index:
                    file.write(np.zeros(round(PAUSE_SECONDS * SAMPLE_RATE), np.float32))
                file.write(read_samples(part.path))
    return Recording(
        name=f"joined/{path.name}",
        path=path,
        seconds=soundfile.info(path).duration,
        language=parts[0].language,
        text=" ".join(part.text for part in parts),
        corpus=", ".join(dict.fromkeys(part.corpus for part in parts)),
    )


def _groups(recordings: Sequence[Recording]) -> Iterator[list[Recording]]:
    for language in dict.fromkeys(recording.language for recording in recordings):
        group: list[Recording] = []
        for recording in (r for r in recordings if r.language == language):
            if sum(part.seconds for part in group) >= JOINED_SECONDS:
                yield group
                group = []
            group.append(recording)
        yield group
