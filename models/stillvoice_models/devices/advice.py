"""Why OpenVINO lists no NPU or GPU, and what the user can do about it."""

import os
import sys

from stillvoice_models.devices import hardware


def why_missing(name: str) -> str:
    """One sentence: the cause, then the remedy."""
    if name == "npu":
        return why_no_npu(hardware.npu_chip(), sys.platform)
    driver = (
        "update the Intel graphics driver"
        if sys.platform == "win32"
        else "install Intel's OpenCL runtime (intel-opencl-icd) and join the group render"
    )
    return f"No Intel GPU was found; use the CPU or, if this computer has one, {driver}."


def why_no_npu(chip: hardware.Chip | None, platform: str) -> str:
    if chip is None:
        return (
            "No NPU was found; use the CPU or, on an Intel Core Ultra, switch the NPU on in the firmware "
            "settings (virtual machines and WSL usually can't see it)."
        )
    if platform == "win32":
        if not chip.has_driver:
            return f"The {chip.name} has no driver; install it from Windows Update or intel.com."
        return (
            f"The {chip.name} does not answer; enable Intel AI Boost in Device Manager, install the newest "
            "Intel NPU Driver from intel.com, and restart."
        )
    if not chip.has_driver or chip.node is None:
        return (
            f"The {chip.name} has no kernel driver; install a kernel and firmware that know it, "
            "and run `sudo modprobe intel_vpu`."
        )
    if not chip.node.exists():
        return f"The {chip.name}'s {chip.node} is missing; in a container or sandbox, pass that device in."
    if not os.access(chip.node, os.R_OK | os.W_OK):
        return (
            f"You may not use the {chip.name}'s {chip.node}; run `sudo usermod -aG render $USER` "
            "and log in again."
        )
    return (
        f"The {chip.name}'s user-space driver is missing or too old; install Level Zero and the packages "
        "from github.com/intel/linux-npu-driver."
    )
