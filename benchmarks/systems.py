"""The systems under comparison: run whole, kept loaded, or answered from the cache."""

import hashlib
import json
import subprocess
import sys
from dataclasses import dataclass, fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import psutil

from benchmarks import machine
from benchmarks.cache import building, cache_folder
from benchmarks.corpus import Recording
from benchmarks.peers import FORMATS, Peers, silero_folder
from benchmarks.report import progress
from stillvoice.transcript import Segment, Transcript, Word

_PRESETS = ("stillvoice:fast", "stillvoice:balanced", "stillvoice:accurate")
#: The other two are the balanced preset without its shortcuts, and with --verbatim.
OURS = (*_PRESETS, "stillvoice:exact", "stillvoice:verbatim")
#: The peers at their fastest: int8, greedy, without word times.
FAST_PEERS = ("faster-whisper:batched", "genai")
#: The yardstick for accuracy: int8, beam 5, speech detection and word times.
ACCURATE_PEER = "faster-whisper:beam5"
#: As fast as they go with word times. onnx-asr runs Parakeet.
TIMED_PEERS = ("faster-whisper:timed", "onnx-asr:float32", "onnx-asr:int8")
SYSTEMS = (*OURS, *FAST_PEERS, *TIMED_PEERS, ACCURATE_PEER)
#: The systems that are timed through the command line, and their arguments.
_COMMANDS = {
    **{name: ("transcribe", "--preset", name.partition(":")[2]) for name in _PRESETS},
    "stillvoice:speakers": ("transcribe", "--speakers", "auto"),
    "stillvoice:align": ("align",),
}


@dataclass(frozen=True)
class System:
    name: str
    model: str
    peers: Peers

    @property
    def ours(self) -> bool:
        return self.name.startswith("stillvoice:")

    def environment(self) -> dict[str, str]:
        return machine.child_environment() if self.ours else self.peers.environment()

    def worker_command(self) -> list[str | Path]:
        arguments, peer = ["-m", "benchmarks.worker", self.name], self.name.partition(":")[0]
        threads = str(self.peers.threads or machine.cores())
        if self.ours:
            return [sys.executable, *arguments, self.model, threads]
        model = self.peers.converted(self.model, FORMATS[peer])
        silero: list[str | Path] = ["--silero", silero_folder()] if peer == "onnx-asr" else []
        return [self.peers.python(peer), *arguments, model, threads, *silero]

    def run_whole(self, path: Path, language: str | None, script: str = "") -> tuple[machine.Run, str]:
        """Time one process from its start to its exit. Returns the text too. `script` is for aligning."""
        if self.name not in _COMMANDS:
            request = json.dumps({"path": str(path), "language": language})
            run = machine.measure([*self.worker_command(), "--request", request], self.environment())
            return run, _transcript(json.loads(run.output.splitlines()[-1])).text
        verb, *flags = _COMMANDS[self.name]
        with TemporaryDirectory() as folder:
            command: list[str | Path] = [machine.stillvoice_command(), verb, path]
            if verb == "align":
                command.append(text_file := Path(folder, "script.txt"))
                text_file.write_text(script, encoding="utf-8")
            command += ["--model", self.model, "--device", "cpu", "--language", language or "auto", *flags]
            run = machine.measure([*command, "--format", "json", "-o", folder], self.environment())
            (saved,) = Path(folder).glob("*.json")
            return run, json.loads(saved.read_bytes())["text"]


class Worker:
    """A system's process, started on first use, that keeps its model loaded."""

    def __init__(self, system: System) -> None:
        self.system = system
        self._process: subprocess.Popen[str] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if self._process:
            if failure:
                self._process.kill()
            self._process.communicate()

    def timed(self, recording: Recording, language: str | None) -> tuple[float, Transcript]:
        """Seconds from samples in memory to the finished transcript."""
        reply = self._ask({"path": str(recording.path), "language": language, "preload": True})
        return reply["seconds"], _transcript(reply)

    def peak_mb(self) -> float:
        assert self._process
        return machine.peak_bytes(psutil.Process(self._process.pid)) / 1e6

    def cached(
        self, recording: Recording, language: str | None, *, detect_only: bool = False, since: float = 0.0
    ) -> Transcript:
        """The stored transcript if it was made after the time `since`, or else a new one."""
        key = repr((self.system.model, recording.name, recording.seconds, language, detect_only))
        folder = cache_folder("transcripts", self.system.name.replace(":", "-"), Path(self.system.model).name)
        path = folder / f"{recording.path.stem}-{hashlib.sha256(key.encode()).hexdigest()[:10]}.json"
        if not path.exists() or path.stat().st_mtime < since:
            reply = self._ask({"path": str(recording.path), "language": language, "detect_only": detect_only})
            progress(f"{self.system.name} {self.system.model} {recording.name}: {reply['seconds']:.1f} s")
            with building(path) as partial:
                partial.write_text(json.dumps(reply))
        return _transcript(json.loads(path.read_bytes()))

    def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        self._process = self._process or subprocess.Popen(
            self.system.worker_command(),
            cwd=machine.ROOT,
            env=self.system.environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        assert self._process.stdin and self._process.stdout
        print(json.dumps(request), file=self._process.stdin, flush=True)
        for line in self._process.stdout:
            # Native libraries print their warnings to stdout too.
            if line.startswith("{"):
                return dict(json.loads(line))
        raise SystemExit(f"{self.system.name} stopped on {request['path']}; its error is above.")


def _transcript(reply: dict[str, Any]) -> Transcript:
    """Every system names its fields as openai-whisper does."""
    segments = []
    for entry in reply["segments"]:
        known = {field.name: entry[field.name] for field in fields(Segment) if field.name in entry}
        known["words"] = tuple(Word(**word) for word in entry.get("words") or ())
        known["flags"] = tuple(entry.get("flags", ()))
        segments.append(Segment(**known))
    return Transcript(tuple(segments), language=reply["language"])
