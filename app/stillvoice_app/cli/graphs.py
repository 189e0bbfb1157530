"""`stillvoice models graphs`: write the graphs that a device would compile."""

import argparse
import os
from pathlib import Path

from stillvoice.errors import FileError, attempting
from stillvoice_app.cli import streams
from stillvoice_app.cli.reporting import ProgressReporter
from stillvoice_models.base.progress import Monitor


def run(args: argparse.Namespace) -> int:
    from stillvoice.recognizers.families import recognizer_for
    from stillvoice_models.devices.ir import ir_files, write_ir
    from stillvoice_models.runtime import profiles
    from stillvoice_models.runtime.compiler import Compiler
    from stillvoice_models.speakers.network import graphs_for
    from stillvoice_models.store import opening, speaker_models

    profile = {"npu": profiles.NPU, "gpu": profiles.GPU}.get(args.device) or profiles.cpu_profile()
    with ProgressReporter(quiet=args.quiet) as progress:
        monitor = Monitor(progress)
        if speaker_models.is_meant(args.name):
            graphs = graphs_for(speaker_models.open_speaker_models(download=True, monitor=monitor), profile)
        else:
            model = opening.open_model(args.name, monitor=monitor)
            graphs = recognizer_for(model, Compiler(profile)).every_graph()
    folder = Path(os.path.expanduser(args.output))  # noqa: PTH111 (never raises)
    for file in (file for graph in graphs for file in ir_files(graph, folder)):
        if os.path.lexists(file) and not args.overwrite:
            raise FileError(f"{file} already exists; choose another folder or add --overwrite.")
    for graph in graphs:
        with attempting(f"Can't write to {folder}.", "Choose another folder."):
            folder.mkdir(parents=True, exist_ok=True)
            written = write_ir(graph, profile, folder)
        if not args.quiet:
            streams.write_output(f"{streams.printable(str(written))}\n".encode())
    return 0
