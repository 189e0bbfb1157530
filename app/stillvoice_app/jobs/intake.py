"""Sorting what the user dropped into recordings and models."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from stillvoice.audio.folders import recordings_in

MAX_FOLDER_RECORDINGS = 5000

_MODEL_SUFFIXES = (".zip", ".pt")
_MODEL_FILES = ("model.safetensors", "model.safetensors.index.json", "openvino_encoder_model.xml")


@dataclass
class Intake:
    recordings: list[Path] = field(default_factory=list)
    models: list[Path] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def sort_paths(paths: Iterable[Path]) -> Intake:
    """A file named outright is tried whatever its suffix; a folder gives only known kinds."""
    intake = Intake()
    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises when access is denied)
            is_model = path.suffix.lower() in _MODEL_SUFFIXES
            (intake.models if is_model else intake.recordings).append(path)
        elif any(os.path.lexists(path / name) for name in _MODEL_FILES):
            intake.models.append(path)
        elif not (found := list(islice(recordings_in(path), MAX_FOLDER_RECORDINGS + 1))):
            intake.problems.append(f"There is no audio or video in {path}; choose another folder.")
        elif len(found) > MAX_FOLDER_RECORDINGS:
            intake.problems.append(
                f"{path} holds over {MAX_FOLDER_RECORDINGS:,} recordings; add its subfolders one by one."
            )
        else:
            intake.recordings += found
    return intake


def title_of(path: Path) -> str:
    """A file's name may hold bytes that are not text, which Qt and SQLite refuse."""
    return path.stem.encode(errors="replace").decode()
