"""The child process that records what the computer plays, and writes it to its parent as mono PCM.

Qt has no such input, so SoundCard does it: WASAPI's loopback on Windows, and an output's monitor with
PulseAudio. It aborts its process when the sound server ends, which must not end the recording.
"""

import sys

from stillvoice_models.base.child import take_pipes

_BLOCKS_A_SECOND = 50


def main() -> None:
    _, parent = take_pipes()
    sys.argv = ["Stillvoice"]  # SoundCard gives this name to the system's mixer.
    import soundcard

    from stillvoice.audio import SAMPLE_RATE
    from stillvoice_app.capture.pcm import pcm_of

    block = SAMPLE_RATE // _BLOCKS_A_SECOND
    # On Windows this is the size of the buffer, and elsewhere the delay.
    buffer = SAMPLE_RATE // 2 if sys.platform == "win32" else block
    while True:
        output = soundcard.default_speaker().id
        # By its exact name: SoundCard's own search may settle for a microphone.
        sources = soundcard.all_microphones(include_loopback=True)
        source = next(one for one in sources if one.id in (output, f"{output}.monitor") and one.isloopback)
        # Two channels, since SoundCard is known to garble a single one on Windows.
        with source.recorder(SAMPLE_RATE, 2, buffer) as recorder:
            while soundcard.default_speaker().id == output:
                for _block in range(_BLOCKS_A_SECOND // 2):
                    parent.write(pcm_of(recorder.record(block).mean(axis=1)))
                    parent.flush()
