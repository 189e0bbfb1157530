"""Compile a model's NPU graphs with Intel's NPU compiler. No NPU is needed, and nothing is run.

The compiler ships in OpenVINO's Windows wheel, so run this on Windows:

    python packaging/check_npu.py tiny            a model, by name or path
    python packaging/check_npu.py --graphs PATH   a folder of OpenVINO IR, or one file; needs only openvino

Exits 1 if a graph has a dynamic shape or does not compile.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PLATFORMS = {"3720": "Meteor and Arrow Lake", "4000": "Lunar Lake", "5010": "Panther Lake"}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("model", nargs="?")
    source.add_argument("--graphs", type=Path, metavar="PATH")
    known = "; ".join(f"{number} is {name}" for number, name in PLATFORMS.items())
    parser.add_argument("--platform", default=",".join(PLATFORMS), help=f"{known} (default: all)")
    parser.add_argument("--option", nargs=2, action="append", default=[], metavar=("PROPERTY", "VALUE"))
    args = parser.parse_args()
    platforms, options = args.platform.split(","), dict(args.option)
    if args.graphs:
        return check(args.graphs, platforms, options)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        write = ["models", "graphs", args.model, "--device", "npu", "--quiet", "-o", folder]
        status = subprocess.call([sys.executable, "-m", "stillvoice_app", *write])
        return status or check(Path(folder), platforms, options)


def check(path: Path, platforms: list[str], options: dict[str, str]) -> int:
    if not (graphs := [path] if path.is_file() else sorted(path.glob("*.xml"))):
        sys.exit(f"{path} holds no graphs; write them with `stillvoice models graphs`.")
    # Importing OpenVINO sends an analytics event unless this is done first.
    os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
    sys.modules.setdefault("openvino_telemetry", None)
    import openvino

    core, failures = openvino.Core(), 0
    print("| graph | platform | blob MB | seconds | CPU seconds |\n" + "|---" * 5 + "|")
    for platform in platforms:
        for graph in graphs:
            try:
                figures = measure(core, graph, {**options, "NPU_PLATFORM": platform})
            except RuntimeError as error:
                failures += 1
                figures = f"FAILED: {' '.join(str(error).split())[-300:]} | |"
            print(f"| {graph.stem} | {platform} | {figures} |", flush=True)
    total = len(graphs) * len(platforms)
    print(f"\n{total - failures} of {total} compiled with OpenVINO {openvino.get_version()}.")
    if failures and sys.platform != "win32":
        print("Only OpenVINO's Windows wheel includes the compiler.")
    return 1 if failures else 0


def measure(core, graph: Path, options: dict[str, str]) -> str:
    model = core.read_model(graph)
    if model.is_dynamic():
        raise RuntimeError("a shape is dynamic")
    started, cpu_started = time.perf_counter(), time.process_time()
    # The plugin's own compiler; the other is part of a driver, which needs the hardware.
    compiled = core.compile_model(model, "NPU", {"NPU_COMPILER_TYPE": "PLUGIN", **options})
    seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    return f"{compiled.export_model().getbuffer().nbytes / 1e6:.1f} | {seconds:.0f} | {cpu_seconds:.0f}"


if __name__ == "__main__":
    sys.exit(main())
