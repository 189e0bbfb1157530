"""Install the peers in an environment of their own and convert the same weights for them.

The other benchmarks do this on first use. The environment takes several GB, as both converters need torch.
"""

import argparse
import os
import subprocess
import sys
import venv
from dataclasses import dataclass
from pathlib import Path

from benchmarks import machine
from benchmarks.cache import building, cache_folder
from benchmarks.report import progress

#: The releases behind the published figures.
RUNTIMES = {"faster-whisper": "1.2.1", "ctranslate2": "4.9.4", "openvino-genai": "2026.4.1.0"}
CONVERTERS = {"optimum-intel": "2.2.0", "nncf": "3.4.0", "transformers": "5.5.4", "av": "18.1.1"}
FORMATS = ("ctranslate2", "openvino")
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

    @classmethod
    def from_arguments(cls, args: argparse.Namespace) -> "Peers":
        return cls(args.peer_python, args.peer_threads)

    def python(self) -> Path:
        if not self.given_python:
            return install("peers", [f"{name}=={pin}" for name, pin in (RUNTIMES | CONVERTERS).items()])
        if not Path(self.given_python).is_file():
            raise SystemExit(f"There is no {self.given_python}; give --peer-python a Python interpreter.")
        return Path(self.given_python).absolute()

    def environment(self) -> dict[str, str]:
        return machine.child_environment(**({"OMP_NUM_THREADS": str(self.threads)} if self.threads else {}))

    def versions(self) -> str:
        code = "import sys, importlib.metadata as m; print(*map(m.version, sys.argv[1:]))"
        releases = machine.measure([self.python(), "-c", code, *RUNTIMES], self.environment()).output.split()
        return ", ".join(map(" ".join, zip(RUNTIMES, releases, strict=True)))

    def converted(self, model: str, format: str) -> Path:
        """The folder of `model` (a Whisper size or a hub id) with int8 weights in one of FORMATS."""
        target = cache_folder("models", format) / model.replace("/", "--")
        if not target.exists():
            progress(f"Converting {model} for {format}")
            source = model if "/" in model else f"openai/whisper-{model}"
            with building(target) as partial:
                command = [self.python(), "-c", _RUN_CONVERTER, *_converter(format, source, partial)]
                machine.measure(command, self.environment())
        return target


def _converter(format: str, source: str, target: Path) -> list[str | Path]:
    if format == "ctranslate2":
        return [
            *("ctranslate2.converters.transformers", "--model", source, "--quantization", "int8"),
            *("--copy_files", "tokenizer.json", "preprocessor_config.json", "--output_dir", target),
        ]
    return [
        *("optimum.commands.optimum_cli", "export", "openvino", "--model", source),
        *("--task", "automatic-speech-recognition-with-past", "--weight-format", "int8", target),
    ]


def install(name: str, requirements: list[str]) -> Path:
    """The Python of an environment in the cache that has these requirements."""
    folder = cache_folder(name)
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    record = folder / "installed.txt"
    if not record.exists() or record.read_text().split() != requirements:
        progress(f"Installing {name} in {folder}")
        venv.create(folder, with_pip=True)
        if subprocess.run([python, "-m", "pip", "install", *requirements], stdout=sys.stderr).returncode:
            raise SystemExit(f"Installing {name} failed; see pip's message.")
        record.write_text("\n".join(requirements))
    return python


def add_peer_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--peer-python",
        default=os.environ.get("STILLVOICE_PEER_PYTHON"),
        metavar="PYTHON",
        help="interpreter that has the peers and their converters (or STILLVOICE_PEER_PYTHON)",
    )
    parser.add_argument("--peer-threads", type=int, metavar="N", help="default: every core")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=["base", "small"])
    add_peer_arguments(parser)
    args = parser.parse_args()
    peers = Peers.from_arguments(args)
    print(peers.versions())
    for model in args.models:
        for format in FORMATS:
            print(peers.converted(model, format), flush=True)


if __name__ == "__main__":
    main()
