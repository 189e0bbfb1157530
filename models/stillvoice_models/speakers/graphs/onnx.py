"""Reading the makers' ONNX files."""

from pathlib import Path

from stillvoice_models.base.arrays import Floats
from stillvoice_models.runtime.openvino import core, ov


def read_graph(path: Path) -> ov.Model:
    # Read here and not by OpenVINO, which has failed on non-ASCII paths on Windows.
    return core().read_model(path.read_bytes())


def constants(graph: ov.Model) -> dict[str, Floats]:
    nodes = (node for node in graph.get_ordered_ops() if node.get_type_name() == "Constant")
    return {node.get_friendly_name(): node.get_data().copy() for node in nodes}
