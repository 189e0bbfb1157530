"""How long a model takes to prepare, in how much memory, and how soon a new process has it ready.

    python benchmarks/prepare.py [--model small] [--runs 5]

The model is a folder, a .pt file, or a name whose checkpoint is in the Hugging Face cache.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from stillvoice_models.checkpoints import folders
from stillvoice_models.checkpoints.folders import is_optimum_export
from stillvoice_models.store import hub_cache, names

PREPARE = "from stillvoice_models.store import opening; opening.open_model(sys.argv[1], download=False)"
LOAD = "import stillvoice; stillvoice.Engine(sys.argv[1], 'cpu', download=False).load()"
FIRST_TEXT = """
import stillvoice
from stillvoice.audio import SAMPLE
next(iter(stillvoice.Engine(sys.argv[1], 'cpu', download=False).transcribe(SAMPLE)))
"""
PRINT_PEAK = """
if sys.platform == "win32":
    import psutil
    print(psutil.Process().memory_info().peak_wset)
else:
    import resource
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def measure(code: str, model: str, home: str) -> tuple[float, float]:
    """Seconds and peak megabytes of a new process, from its start to its end."""
    command = [sys.executable, "-c", f"import sys\n{code}\n{PRINT_PEAK}", model]
    started = time.perf_counter()
    output = subprocess.check_output(command, env={**os.environ, "STILLVOICE_HOME": home})
    return time.perf_counter() - started, int(output) / 1e6


def checkpoint_files(model: str) -> list[Path]:
    reference = names.resolve(model)
    source = hub_cache.find_model(reference.repository) if reference.repository else reference.path
    if source is None:
        sys.exit(f"The checkpoint of {model} is not here; run `hf download {reference.repository}` first.")
    if source.is_file():
        return [source]
    return list(source.glob("*.bin")) if is_optimum_export(source) else folders.weight_files(source)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", default="small")
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    checkpoint = sum(path.stat().st_size for path in checkpoint_files(args.model)) / 1e6
    with tempfile.TemporaryDirectory() as home:
        seconds, peak = measure(PREPARE, args.model, home)
        stored = sum(path.stat().st_size for path in Path(home).rglob("*") if path.is_file()) / 1e6
        print(f"{args.model}: checkpoint {checkpoint:.0f} MB, prepared {stored:.0f} MB")
        print(f"prepare: {seconds:.1f} s, peak {peak:.0f} MB ({peak / checkpoint:.2f} of the checkpoint)")
        for label, code in (("Engine.load()", LOAD), ("first segment of the sample", FIRST_TEXT)):
            times = [measure(code, args.model, home)[0] for _ in range(args.runs)]
            print(
                f"new process, {label}: median {statistics.median(times):.2f} s, first run {times[0]:.2f} s"
            )


if __name__ == "__main__":
    main()
