"""The child process that records what the computer plays, and writes it to its parent as mono PCM.

Qt has no such input, so SoundCard does it: WASAPI's loopback on Windows, and an output's monitor with
PulseAudio. It aborts its process when the sound server ends, which must not end the recording.
"""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from stillvoice_app.capture.pcm import mixed, pcm_of
from stillvoice_models.base.child import take_pipes

_BLOCKS_A_SECOND = 50
#: How soon a change of output is noticed.
_LOOK_SECONDS = 0.5
#: In Windows' EDataFlow and ERole.
_RENDER, _COMMUNICATIONS = 0, 2


def main() -> None:
    _, parent = take_pipes()
    sys.argv = ["Stillvoice"]  # SoundCard gives this name to the system's mixer.
    for pcm in played(_communications_output if sys.platform == "win32" else None):
        parent.write(pcm)
        parent.flush()


def played(call_output: Callable[[], str] | None) -> Iterator[bytes]:
    """The default output, with the one that the system keeps for calls mixed in.

    Other outputs stay out: virtual ones repeat the default's sound, or carry the microphone's.
    """
    import soundcard

    from stillvoice_app.capture.sides import Sides

    def default() -> str:
        return str(soundcard.default_speaker().id)

    def add_calls(output: Callable[[], str]) -> None:
        while True:
            # A headset may go at any moment, and the default output is still recorded.
            with suppress(Exception):
                for pcm in _blocks(lambda: None if (chosen := output()) == default() else chosen):
                    outputs.add_far(pcm)
            time.sleep(_LOOK_SECONDS)

    outputs = Sides()
    if call_output:
        threading.Thread(target=add_calls, args=[call_output], name="call-output", daemon=True).start()
    for pcm in _blocks(default):
        yield mixed(outputs.add_near(pcm, time.monotonic()))


def _blocks(wanted: Callable[[], str | None]) -> Iterator[bytes]:
    """Follows the output that is wanted, until none is."""
    import soundcard

    from stillvoice.audio import SAMPLE_RATE

    block = SAMPLE_RATE // _BLOCKS_A_SECOND
    # On Windows this is the size of the buffer, and elsewhere the delay.
    buffer = SAMPLE_RATE // 2 if sys.platform == "win32" else block
    while output := wanted():
        # By its exact name: SoundCard's own search may settle for a microphone.
        sources = soundcard.all_microphones(include_loopback=True)
        source = next(one for one in sources if one.id in (output, f"{output}.monitor") and one.isloopback)
        # Two channels, since SoundCard is known to garble a single one on Windows.
        with source.recorder(SAMPLE_RATE, 2, buffer) as recorder:
            while wanted() == output:
                for _block in range(round(_BLOCKS_A_SECOND * _LOOK_SECONDS)):
                    yield pcm_of(recorder.record(block).mean(axis=1))


def _communications_output() -> str:
    """Windows has a second default, for calls. SoundCard asks only for the first, so we use its bindings."""
    from soundcard.mediafoundation import _com, _DeviceEnumerator, _ffi

    device = _ffi.new("IMMDevice **")
    with _DeviceEnumerator() as devices:
        this = devices._ptr[0]
        _com.check_error(this.lpVtbl.GetDefaultAudioEndpoint(this, _RENDER, _COMMUNICATIONS, device))
        try:
            return str(devices._device_id(device))
        finally:
            _com.release(device)
