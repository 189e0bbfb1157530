"""Running a compiled graph, so that a slow one can be cancelled and a wrong one is noticed."""

from collections.abc import Callable, Mapping
from contextlib import suppress

import numpy as np

from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.errors import DeviceError
from stillvoice_models.base.phrases import phrase, sentences
from stillvoice_models.runtime.openvino import ov

#: Raises to stop an inference.
Check = Callable[[], None]

_CHECK_MILLISECONDS = 20


class DeviceFault(DeviceError):
    def __init__(self, reason: str) -> None:
        super().__init__(sentences(reason, phrase("Use another device or model.")))
        #: A sentence that names no device.
        self.reason = reason


def run(request: ov.InferRequest, bound: Mapping[str, ov.Tensor], check: Check | None = None) -> None:
    for name, tensor in bound.items():
        request.set_tensor(name, tensor)
    if check is None:
        request.infer(share_outputs=True)
        return
    request.start_async()
    wait(request, check)


def wait(request: ov.InferRequest, check: Check | None) -> None:
    try:
        while check and not request.wait_for(_CHECK_MILLISECONDS):
            check()
        request.wait()
    except BaseException:
        stop(request)
        raise


def stop(request: ov.InferRequest) -> None:
    request.cancel()
    with suppress(RuntimeError):
        request.wait()


def finite(values: Floats) -> Floats:
    if not np.isfinite(values.sum()):
        raise DeviceFault(phrase("The model gave numbers that are not finite."))
    return values
