"""The one place that imports OpenVINO, so that its telemetry is always off first."""

import os
import sys
from functools import cache

os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
# Older telemetry packages ignore the variable. Without the module OpenVINO uses a silent stub.
sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]

import openvino as ov  # noqa: E402
import openvino.opset13 as ops  # noqa: E402
from openvino import passes  # noqa: E402

__all__ = ["core", "ops", "ov", "passes"]


@cache
def core() -> ov.Core:
    return ov.Core()
