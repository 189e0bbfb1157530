"""Sorting what the user dropped into recordings, transcripts and models."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from stillvoice.audio.folders import recordings_in
from stillvoice.imports.pairing import best_named, recording_beside, without_exports
from stillvoice.imports.transcripts import TRANSCRIPT_SUFFIXES
from stillvoice_models.base.phrases import counted, phrase
from stillvoice_models.store.catalogue import SPEAKER_FILES

MAX_FOLDER_RECORDINGS = 5000

_MODEL_SUFFIXES = (".zip", ".pt")
_MODEL_FILES = (
    "model.safetensors",
    "model.safetensors.index.json",
    "openvino_encoder_model.xml",
    SPEAKER_FILES[-1].name,
)


@dataclass
class Intake:
    recordings: list[Path] = field(default_factory=list)
    models: list[Path] = field(default_factory=list)
    #: Subtitle and JSON files, each with its recording if that was found.
    transcripts: dict[Path, Path | None] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def sort_paths(paths: Iterable[Path]) -> Intake:
    """A file named outright is tried whatever its suffix; a folder gives only known kinds."""
    intake = Intake()
    transcripts: list[Path] = []
    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises when access is denied)
            suffix = path.suffix.lower()
            others = intake.models if suffix in _MODEL_SUFFIXES else intake.recordings
            (transcripts if suffix in TRANSCRIPT_SUFFIXES else others).append(path)
        elif any(os.path.lexists(path / name) for name in _MODEL_FILES):
            intake.models.append(path)
        elif not (found := list(islice(recordings_in(path), MAX_FOLDER_RECORDINGS + 1))):
            intake.problems.append(
                phrase("There is no audio or video in {folder}; choose another folder.", folder=path)
            )
        elif len(found) > MAX_FOLDER_RECORDINGS:
            intake.problems.append(
                counted(
                    "{folder} holds over {count} recording; add its subfolders one by one.",
                    "{folder} holds over {count} recordings; add its subfolders one by one.",
                    MAX_FOLDER_RECORDINGS,
                    folder=path,
                )
            )
        else:
            intake.recordings += found
    _pair(intake, without_exports(transcripts))
    return intake


def _pair(intake: Intake, transcripts: list[Path]) -> None:
    """A recording that comes with its transcript is not transcribed."""
    only = intake.recordings[0] if len(transcripts) == len(intake.recordings) == 1 else None
    for path in transcripts:
        intake.transcripts[path] = best_named(path, intake.recordings) or recording_beside(path) or only
    paired = set(intake.transcripts.values())
    intake.recordings = [path for path in intake.recordings if path not in paired]


def title_of(path: Path) -> str:
    """A file's name may hold bytes that are not text, which Qt and SQLite refuse."""
    return path.stem.encode(errors="replace").decode()
