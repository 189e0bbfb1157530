"""Where `stillvoice live` gets its audio: a microphone, a file at real pace, or standard input."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Protocol

from stillvoice.audio import SAMPLE_RATE
from stillvoice.errors import DeviceError, FileError, OptionError, attempting
from stillvoice_app.capture.pcm import pcm_of, read_pcm

Sink = Callable[[bytes], None]

_BLOCK = SAMPLE_RATE // 50
_CONTAINERS = (b"RIFF", b"fLaC", b"OggS", b"ID3\x03", b"ID3\x04", b"\x1aE\xdf\xa3")


class Source(Protocol):
    def start(self, sink: Sink) -> None: ...

    def running(self) -> bool:
        """Call it often, on the main thread. It raises whatever ended the audio early."""

    def stop(self) -> None:
        """`sink` is not called after this."""


class ThreadSource:
    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._delivering = threading.Lock()
        self._ended = False
        self._error: Exception | None = None

    def start(self, sink: Sink) -> None:
        threading.Thread(target=self._run, args=(sink,), name="live-capture", daemon=True).start()

    def running(self) -> bool:
        ended = self._ended
        if self._error:
            raise self._error
        return not ended

    def stop(self) -> None:
        # The thread may be waiting on a pipe for ever, so it is not joined.
        with self._delivering:
            self._ended = True

    def _run(self, sink: Sink) -> None:
        try:
            for pcm in self._blocks:
                with self._delivering:
                    if self._ended:
                        return
                    sink(pcm)
        except Exception as error:
            self._error = error
        self._ended = True


def played_file(path: str, notify: Callable[[str], None]) -> Source:
    from stillvoice.audio.reading import open_audio
    from stillvoice.speech.detection import speech_seconds

    audio = open_audio(path, speech_seconds=speech_seconds)

    def blocks() -> Iterator[bytes]:
        began, played = time.monotonic(), 0
        for samples in audio.blocks():
            for start in range(0, len(samples), _BLOCK):
                played += len(block := samples[start : start + _BLOCK])
                time.sleep(max(0.0, began + played / SAMPLE_RATE - time.monotonic()))
                yield pcm_of(block)
        for notice in audio.notices:
            notify(notice.message)

    return ThreadSource(blocks())


def standard_input() -> Source:
    if sys.stdin is None or sys.stdin.isatty():
        raise OptionError(  # untranslated
            "Nothing is piped in; pipe 16 kHz mono 16-bit PCM to --input -, or name a file."
        )
    # A private descriptor: on Windows a thread blocked on standard input can hang the loading of libraries.
    stream = os.fdopen(os.dup(0), "rb", buffering=0)
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)

    def blocks() -> Iterator[bytes]:
        with attempting("Can't read standard input.", "Check the pipe."):  # untranslated
            rest = read_pcm(stream)
            if (first := next(rest, b"")).startswith(_CONTAINERS):
                raise FileError(  # untranslated
                    "Standard input holds an audio file, not raw samples; name the file with --input, "
                    "or convert it with: ffmpeg -i FILE -f s16le -ac 1 -ar 16000 -"
                )
            yield from chain([first], rest)

    return ThreadSource(blocks())


class MicrophoneSource:
    def __init__(self, wanted: str | None, warn_of_call: Callable[[str], None] | None = None) -> None:
        """With `warn_of_call` it records a call, in stereo."""
        from PySide6.QtCore import QCoreApplication, QLoggingCategory

        # Qt Multimedia starts to chatter as soon as it is imported.
        QLoggingCategory.setFilterRules("qt.multimedia.*=false")
        from stillvoice_app.capture.microphone import Microphone, find_input

        self._application = QCoreApplication.instance() or QCoreApplication([])
        self._device = find_input(wanted)
        self.name = self._device.description()
        self._microphone: Microphone | None = None
        self._problems: list[str] = []
        self._warn_of_call = warn_of_call

    def start(self, sink: Sink) -> None:
        from stillvoice_app.capture.call import Call
        from stillvoice_app.capture.microphone import Microphone

        if self._warn_of_call:
            self._microphone = Call(self._device, sink)
            self._microphone.warned.connect(self._warn_of_call)
        else:
            self._microphone = Microphone(self._device, sink)
        self._microphone.failed.connect(lambda message: self._problems.append(message))
        self._microphone.start()

    def running(self) -> bool:
        self._application.processEvents()
        if self._problems:
            raise DeviceError(self._problems[0])
        return True

    def stop(self) -> None:
        if self._microphone:
            self._microphone.stop()
