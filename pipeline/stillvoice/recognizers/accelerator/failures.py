"""What an error in the child means for the device."""

from stillvoice.errors import DeviceError, StillvoiceError
from stillvoice.recognizers.accelerator.messages import Failed
from stillvoice_models.base.phrases import phrase, sentences
from stillvoice_models.devices.faults import LOST, OUT_OF_MEMORY, passing_cause
from stillvoice_models.runtime.inference import DeviceFault

_LONGEST_DETAIL = 200


class Declined(Exception):
    """A reason not to use the device that is no new fault of it."""

    def __init__(self, reason: str, *, passing: bool = True) -> None:
        super().__init__(reason)
        self.passing = passing


def failure_of(error: Exception, name: str) -> Failed:
    device = name.upper()
    if isinstance(error, Declined):
        return Failed(str(error), error.passing)
    if isinstance(error, DeviceFault):
        # Translators: {device} is NPU or GPU.
        wrong = phrase("The {device} gave a wrong result.", device=device)
        return Failed(sentences(wrong, error.reason), new=True)
    # OpenVINO's messages begin with a trail of source files and end with the cause.
    detail = " ".join(str(error).split())[-_LONGEST_DETAIL:] or type(error).__name__
    if (cause := passing_cause(error)) == OUT_OF_MEMORY:
        reason = phrase("The {device} ran out of memory ({detail}).", device=device, detail=detail)
        return Failed(reason, passing=True, new=True)
    if cause == LOST:
        reason = phrase("The {device} was lost by its driver ({detail}).", device=device, detail=detail)
        return Failed(reason, passing=True, new=True)
    if isinstance(error, OSError | StillvoiceError) and not isinstance(error, DeviceError):
        reason = phrase("The {device} could not do its work ({detail}).", device=device, detail=detail)
        return Failed(reason, passing=True)
    return Failed(
        phrase("The {device} reported an error ({detail}).", device=device, detail=detail), new=True
    )
