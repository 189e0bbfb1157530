"""What an error in the child means for the device."""

from stillvoice.errors import DeviceError, StillvoiceError
from stillvoice.recognizers.accelerator.messages import Failed
from stillvoice_models.devices.faults import passing_cause
from stillvoice_models.runtime.inference import DeviceFault

_LONGEST_DETAIL = 200


class Declined(Exception):
    """A reason not to use the device that is no new fault of it."""

    def __init__(self, reason: str, *, passing: bool = True) -> None:
        super().__init__(reason)
        self.passing = passing


def failure_of(error: Exception) -> Failed:
    if isinstance(error, Declined):
        return Failed(str(error), error.passing)
    if isinstance(error, DeviceFault):
        return Failed(error.reason, new=True)
    # OpenVINO's messages begin with a trail of source files and end with the cause.
    detail = " ".join(str(error).split())[-_LONGEST_DETAIL:] or type(error).__name__
    if cause := passing_cause(error):
        return Failed(f"{cause} ({detail})", passing=True, new=True)
    if isinstance(error, OSError | StillvoiceError) and not isinstance(error, DeviceError):
        return Failed(f"could not do its work ({detail})", passing=True)
    return Failed(f"reported an error ({detail})", new=True)
