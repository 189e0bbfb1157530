"""Graphs as OpenVINO IR files, for compilers and viewers outside Stillvoice."""

import tempfile
from pathlib import Path

from stillvoice_models.base.storage import replace_file
from stillvoice_models.runtime.graph import Graph
from stillvoice_models.runtime.openvino import ov
from stillvoice_models.runtime.profiles import Profile


def ir_files(graph: Graph, folder: Path) -> tuple[Path, Path]:
    return folder / f"{graph.name}.bin", folder / f"{graph.name}.xml"


def write_ir(graph: Graph, profile: Profile, folder: Path) -> Path:
    """Write the graph just as the compiler gets it, and return its .xml file. Raises OSError."""
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as staging:
        staged = ir_files(graph, Path(staging))
        try:
            ov.save_model(graph.build(profile), staged[-1], compress_to_fp16=False)
        except RuntimeError as error:
            raise OSError(None, "the disk is full, or OpenVINO can't use that path") from error
        for source, target in zip(staged, ir_files(graph, folder), strict=True):
            replace_file(source, target)
    return target
