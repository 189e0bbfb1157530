"""What a compiled model, or a verdict on a device, depends on."""

import hashlib
from functools import cache
from pathlib import Path

from stillvoice_models.devices import discovery


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def environment(device: discovery.Device) -> str:
    """Changes with the device, its driver, its profile, OpenVINO and the layers that all graphs share."""
    return digest(device, discovery.openvino_version(), graph_code()["runtime"])


def prefix(device: discovery.Device) -> str:
    """Starts the file name of each fault and speed record. Changes with any graph code too."""
    return f"{device.name}-{digest(environment(device), graph_code())}-"


@cache
def graph_code() -> dict[str, str]:
    """A digest of each `graphs` folder, by its parent's name. The bundles include these sources."""
    return {
        folder.parent.name: digest(*(source.read_bytes() for source in sorted(folder.glob("*.py"))))
        for folder in sorted(Path(__file__).parents[1].glob("*/graphs"))
    }
