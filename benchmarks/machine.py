"""The machine under test, and whole processes measured on it."""

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]
# These force NumPy onto another CPU's kernels, which no user's machine does.
_BLAS_OVERRIDES = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
# This would make every process compile its Python anew, which no installed program does.
_NO_BYTECODE = "PYTHONDONTWRITEBYTECODE"
_TELEMETRY_OFF = ("OPENVINO_TELEMETRY_OPTOUT", "HF_HUB_DISABLE_TELEMETRY", "ORT_DISABLE_TELEMETRY")
_MATRIX_FLAGS = ("avx2", "avx512f", "avx_vnni", "avx512_vnni", "avx512_bf16", "amx_int8", "amx_bf16")
_POLL_SECONDS = 0.25


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mb: float
    output: str
    #: 0 on Windows.
    cpu_seconds: float


def child_environment(**extra: str) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name not in (*_BLAS_OVERRIDES, _NO_BYTECODE)}
    return kept | dict.fromkeys(_TELEMETRY_OFF, "1") | {"PYTHONUTF8": "1"} | extra


def cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(psutil.cpu_count(logical=False) or allowed, allowed)


def hardware() -> str:
    name, flags = platform.processor() or platform.machine(), []
    with suppress(OSError):
        lines = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
        info = {key.strip(): value.strip() for key, _, value in lines}
        name = info.get("model name", name)
        flags = [flag for flag in _MATRIX_FLAGS if flag in info.get("flags", "").split()]
    features = f" ({', '.join(flags)})" if flags else ""
    memory = psutil.virtual_memory().total / 2**30
    return f"{name}{features}, {cores()} cores, {memory:.0f} GB, {platform.system()}"


def versions() -> str:
    packages = ", ".join(f"{name} {version(name)}" for name in ("stillvoice", "openvino", "numpy"))
    return f"Python {platform.python_version()}, {packages}"


def stillvoice_command() -> str:
    command = shutil.which("stillvoice", path=sysconfig.get_path("scripts"))
    if not command:
        raise SystemExit(f"Stillvoice is not installed for {sys.executable}; run `pip install -e .` first.")
    return command


def measure(command: Sequence[str | Path], environment: dict[str, str]) -> Run:
    """Run a command to its end. Memory is the sum of the resident peaks of it and its children."""
    peaks: dict[int, int] = {}
    ended = threading.Event()
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        began, cpu_before = time.perf_counter(), sum(os.times()[2:4])
        with subprocess.Popen(
            command, cwd=ROOT, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=errors
        ) as process:
            watcher = threading.Thread(target=_watch, args=(process.pid, peaks, ended), daemon=True)
            watcher.start()
            process.wait()
            seconds = time.perf_counter() - began
        ended.set()
        watcher.join()
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            reason = errors.read().decode(errors="replace")[-2000:]
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{reason}")
        return Run(
            seconds, sum(peaks.values()) / 1e6, output.read().decode(), sum(os.times()[2:4]) - cpu_before
        )


def _watch(pid: int, peaks: dict[int, int], ended: threading.Event) -> None:
    while not ended.wait(_POLL_SECONDS):
        with suppress(psutil.Error, OSError):
            parent = psutil.Process(pid)
            for process in (parent, *parent.children(recursive=True)):
                peaks[process.pid] = max(peaks.get(process.pid, 0), peak_bytes(process))


def peak_bytes(process: psutil.Process) -> int:
    """The system's own high-water mark where it keeps one, so peaks between polls count."""
    if sys.platform == "linux":
        for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                return int(line.split()[1]) * 1024
    memory = process.memory_info()
    return int(getattr(memory, "peak_wset", memory.rss))
