"""Why OpenVINO lists no NPU or GPU, and what the user can do about it."""

import os
import sys

from stillvoice_models.base.phrases import phrase
from stillvoice_models.devices import hardware


def why_missing(name: str) -> str:
    """One sentence: the cause, then the remedy."""
    if name == "npu":
        return why_no_npu(hardware.npu_chip(), sys.platform)
    if sys.platform == "win32":
        return phrase(
            "No Intel GPU was found; use the CPU or, if this computer has one, "
            "update the Intel graphics driver."
        )
    return phrase(
        "No Intel GPU was found; use the CPU or, if this computer has one, install Intel's OpenCL runtime "
        "(intel-opencl-icd) and join the group render."
    )


def why_no_npu(chip: hardware.Chip | None, platform: str) -> str:
    if chip is None:
        return phrase(
            "No NPU was found; use the CPU or, on an Intel Core Ultra, switch the NPU on in the firmware "
            "settings (virtual machines and WSL usually can't see it)."
        )
    if platform == "win32":
        if not chip.has_driver:
            # Translators: {npu} is a name such as "Lunar Lake NPU".
            return phrase(
                "The {npu} has no driver; install it from Windows Update or intel.com.", npu=chip.name
            )
        return phrase(
            "The {npu} does not answer; enable Intel AI Boost in Device Manager, install the newest "
            "Intel NPU Driver from intel.com, and restart.",
            npu=chip.name,
        )
    if not chip.has_driver or chip.node is None:
        return phrase(
            "The {npu} has no kernel driver; install a kernel and firmware that know it, "
            "and run `sudo modprobe intel_vpu`.",
            npu=chip.name,
        )
    if not chip.node.exists():
        return phrase(
            "The {npu}'s {file} is missing; in a container or sandbox, pass that device in.",
            npu=chip.name,
            file=chip.node,
        )
    if not os.access(chip.node, os.R_OK | os.W_OK):
        return phrase(
            "You may not use the {npu}'s {file}; run `sudo usermod -aG render $USER` and log in again.",
            npu=chip.name,
            file=chip.node,
        )
    return phrase(
        "The {npu}'s user-space driver is missing or too old; install Level Zero and the packages "
        "from github.com/intel/linux-npu-driver.",
        npu=chip.name,
    )
