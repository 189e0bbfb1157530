"""Which models an older OpenVINO, such as the one that GenAI installs, is too slow to compile for an NPU."""

import re

from stillvoice_models.base.phrases import phrase
from stillvoice_models.devices import discovery
from stillvoice_models.runtime.graph import Graph

_FIRST_QUICK_RELEASE = (2026, 5)
#: That of small, the largest model that 2026.4 has been seen to finish.
_MOST_LAYERS = 12


def is_too_slow(device: str, encoder_layers: int) -> bool:
    release = tuple(map(int, re.findall(r"\d+", discovery.openvino_version())[:2]))
    return device == "npu" and release < _FIRST_QUICK_RELEASE and encoder_layers > _MOST_LAYERS


def objection(device: str, graphs: list[Graph]) -> str | None:
    """A sentence for the user, or None if the compile is worth starting."""
    if any(is_too_slow(device, graph.encoder_layers) for graph in graphs):
        return phrase(
            "The NPU needs OpenVINO 2026.5 or later to compile a model this large "
            "(`pip install --upgrade openvino`)."
        )
    return None
