"""Install the peers in an environment of their own and convert the same weights for them.

The other benchmarks do this on first use, and only for the systems that they run. The converters have
further environments, which take a few GB because they need torch.
"""

import argparse
import os
import subprocess
import sys
import venv
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from benchmarks import machine
from benchmarks.cache import building, cache_folder
from benchmarks.report import progress

#: The releases behind the published figures.
RUNTIMES = {
    "faster-whisper": ["faster-whisper==1.2.1", "ctranslate2==4.9.4"],
    "onnx-asr": ["onnx-asr==0.12.0", "onnxruntime==1.32.0"],
    "genai": ["openvino-genai==2026.4.1.0"],
}
FORMATS = {"faster-whisper": "ctranslate2", "onnx-asr": "onnx", "genai": "openvino"}
_TORCH = ["torch==2.13.0", "transformers==5.27.1"]
#: For each format, the converter's environment and its requirements.
CONVERTERS = {
    "ctranslate2": ("converters", [*_TORCH, "ctranslate2==4.9.4"]),
    "onnx": ("converters", [*_TORCH, "onnxruntime==1.32.0", "onnx"]),
    "openvino": ("converter-openvino", ["optimum-intel==2.2.0", "nncf==3.4.0", "transformers==5.5.4"]),
}
_READER = "av==18.1.1"
_SILERO = "silero-vad==6.3"
_PARAKEET_EXPORTER = machine.ROOT.parent / "shared" / "tools" / "parakeet-onnx"
# Whisper needs no torchvision, but transformers fails to import beside one built for another torch.
_RUN_CONVERTER = (
    "import runpy, sys; sys.modules['torchvision'] = None; "
    "runpy.run_module(sys.argv.pop(1), run_name='__main__')"
)


@dataclass(frozen=True)
class Peers:
    #: An interpreter that has the peers already; None installs them.
    given_python: str | None = None
    threads: int | None = None
    #: Parakeet as onnx-asr takes it; None exports it.
    parakeet_export: Path | None = None

    @classmethod
    def from_arguments(cls, args: argparse.Namespace) -> "Peers":
        return cls(args.peer_python, args.peer_threads, args.parakeet_onnx)

    def python(self, peer: str) -> Path:
        return self._python("peers", [*RUNTIMES[peer], _READER])

    def _python(self, environment: str, requirements: list[str]) -> Path:
        if not self.given_python:
            return install(environment, requirements)
        if not Path(self.given_python).is_file():
            raise SystemExit(f"There is no {self.given_python}; give --peer-python a Python interpreter.")
        return Path(self.given_python).absolute()

    def environment(self) -> dict[str, str]:
        return machine.child_environment(**({"OMP_NUM_THREADS": str(self.threads)} if self.threads else {}))

    def versions(self, systems: Iterable[str]) -> str:
        """Of the peers among these systems."""
        code = "import sys, importlib.metadata as m; print(*map(m.version, sys.argv[1:]))"
        found: list[str] = []
        for peer in sorted(RUNTIMES.keys() & {system.partition(":")[0] for system in systems}):
            names = [requirement.partition("==")[0] for requirement in RUNTIMES[peer]]
            releases = machine.measure([self.python(peer), "-c", code, *names], self.environment()).output
            found += map(" ".join, zip(names, releases.split(), strict=True))
        return ", ".join(found)

    def converted(self, model: str, format: str) -> Path:
        """The folder of `model` (parakeet, a Whisper size or a hub id) in one of FORMATS."""
        if (model == "parakeet") != (format == "onnx"):
            raise SystemExit(
                "The peer for parakeet is onnx-asr, which runs no other model; change --systems."
            )
        if format == "onnx" and self.parakeet_export:
            return self.parakeet_export.absolute()
        target = cache_folder("models", format) / model.replace("/", "--")
        if not target.exists():
            progress(f"Converting {model} for {format}")
            with building(target) as partial:
                arguments = _converter(format, model if "/" in model else f"openai/whisper-{model}", partial)
                python = self._python(*CONVERTERS[format])
                machine.measure([python, *arguments], self.environment())
        return target


def _converter(format: str, source: str, target: Path) -> list[str | Path]:
    if format == "onnx":
        if not _PARAKEET_EXPORTER.is_file():
            raise SystemExit("onnx-asr needs Parakeet as ONNX files; name their folder with --parakeet-onnx.")
        return [_PARAKEET_EXPORTER, target]
    if format == "ctranslate2":
        return [
            *("-c", _RUN_CONVERTER, "ctranslate2.converters.transformers", "--model", source),
            *("--quantization", "int8", "--copy_files", "tokenizer.json", "preprocessor_config.json"),
            *("--output_dir", target),
        ]
    return [
        *("-c", _RUN_CONVERTER, "optimum.commands.optimum_cli", "export", "openvino", "--model", source),
        *("--task", "automatic-speech-recognition-with-past", "--weight-format", "int8", target),
    ]


def silero_folder() -> Path:
    """The speech detector that onnx-asr takes, from its makers' wheel."""
    target = cache_folder("models") / "silero"
    if not target.exists():
        with building(target) as partial:
            _pip_install(Path(sys.executable), ["--no-deps", "--target", str(partial), _SILERO])
    return target / "silero_vad" / "data"


def install(name: str, requirements: list[str]) -> Path:
    """The Python of an environment in the cache that has these requirements."""
    folder = cache_folder(name)
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    record = folder / "installed.txt"
    installed = record.read_text().split() if record.exists() else []
    if missing := [requirement for requirement in requirements if requirement not in installed]:
        progress(f"Installing {' '.join(missing)} in {folder}")
        venv.create(folder, with_pip=True)
        _pip_install(python, missing)
        record.write_text("\n".join([*installed, *missing]))
    return python


def _pip_install(python: Path, arguments: list[str]) -> None:
    if subprocess.run([python, "-m", "pip", "install", *arguments], stdout=sys.stderr).returncode:
        raise SystemExit(f"Installing {arguments[-1]} failed; see pip's message.")


def add_peer_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--peer-python",
        default=os.environ.get("STILLVOICE_PEER_PYTHON"),
        metavar="PYTHON",
        help="interpreter that has the peers and their converters (or STILLVOICE_PEER_PYTHON)",
    )
    parser.add_argument("--peer-threads", type=int, metavar="N", help="default: every core")
    parser.add_argument("--parakeet-onnx", type=Path, metavar="DIR", help="Parakeet as onnx-asr takes it")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=RUNTIMES)
    parser.add_argument("models", nargs="+")
    add_peer_arguments(parser)
    args = parser.parse_args()
    peers = Peers.from_arguments(args)
    print(peers.versions([args.peer]))
    for model in args.models:
        print(peers.converted(model, FORMATS[args.peer]), flush=True)


if __name__ == "__main__":
    main()
