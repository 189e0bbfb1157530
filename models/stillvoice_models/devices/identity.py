"""What a compiled model, or a verdict on a device, depends on."""

import hashlib
import sys
from functools import cache
from pathlib import Path

from stillvoice_models.devices import discovery


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def environment(device: discovery.Device) -> str:
    """Changes with the device, its driver, its profile, OpenVINO and the code that builds the graphs."""
    return digest(device, discovery.openvino_version(), graph_code())


def prefix(device: discovery.Device) -> str:
    """How the name of each file about the device, as it is now, begins."""
    return f"{device.name}-{environment(device)}-"


@cache
def graph_code() -> str:
    if sources := sorted(Path(__file__).parents[1].glob("*/graphs/*.py")):
        return digest(*(source.read_bytes() for source in sources))
    # A frozen program has its code inside the executable.
    program = Path(sys.executable).stat()
    return digest(program.st_size, program.st_mtime_ns)
