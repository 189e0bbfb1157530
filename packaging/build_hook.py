"""Adds to our wheel what its packages' folders lack: the speech detector, the translations and the manual.

The detector and its licence come from its makers' wheel. That requires torch, so it is downloaded without
dependencies instead of being one.
"""

import hashlib
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

RELEASE = "6.3"
MODEL = "silero_vad/data/silero_vad_16k_sequence.onnx"
MODEL_SHA256 = "b8918bcf4e9e13870dd43a6eda22ab4faaa0afcb22b9c7cd6bc85900d30cffca"
LICENCE = f"silero_vad-{RELEASE}.dist-info/licenses/LICENSE"


def is_pinned_model(content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == MODEL_SHA256


def fetch_silero(folder: Path) -> None:
    target = folder / "silero_vad.onnx"
    if target.exists() and is_pinned_model(target.read_bytes()):
        return
    with tempfile.TemporaryDirectory() as scratch:
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
        subprocess.run([*download, "--dest", scratch, f"silero-vad=={RELEASE}"], check=True)
        with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
            model, licence = wheel.read(MODEL), wheel.read(LICENCE)
    if not is_pinned_model(model):
        raise RuntimeError(f"The speech detector in silero-vad {RELEASE} does not have the pinned checksum.")
    folder.mkdir(exist_ok=True)
    (folder / "LICENSE").write_bytes(licence)
    target.write_bytes(model)


class BuildHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        fetch_silero(Path(self.root, "models", "stillvoice_models", "silero"))
        subprocess.run([sys.executable, Path(self.root, "packaging", "locales.py"), "--compile"], check=True)
        if version != "editable":  # which reads the checkout's own
            for name in ("README.md", "CHANGELOG.md", "docs"):
                build_data["force_include"][str(Path(self.root, name))] = f"stillvoice_app/manual/{name}"
