"""A recording opened for one job, read as windows of speech."""

import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace

from stillvoice.audio.reading import open_audio
from stillvoice.audio.sources import Rereadable
from stillvoice.errors import Cancelled
from stillvoice.options import Options
from stillvoice.speech.detection import detect, speech_seconds
from stillvoice.speech.levelling import levelled
from stillvoice.speech.packing import Packer
from stillvoice.speech.window import Window, windows_after
from stillvoice.text.timecodes import short_timecode
from stillvoice.transcript import Notice
from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.progress import Monitor
from stillvoice_models.base.read_ahead import ReadAhead

Source = Rereadable

_MOST_SKIP_NOTICES = 50


class SpeechSource:
    def __init__(self, source: Source, options: Options) -> None:
        self._options = options
        self.audio = open_audio(
            source,
            start=options.start,
            end=options.end,
            track=options.track,
            channel=options.channel,
            speech_seconds=speech_seconds,
        )
        self._packer = Packer(options.start, keep_all=not options.vad)
        ends = [end for end in (self.audio.duration, options.end) if end is not None]
        #: The length of the chosen range, as far as it is known before reading.
        self.seconds = max(0.0, min(ends) - options.start) if ends else None

    def skip_notices(self) -> list[Notice]:
        """The longest of the stretches that speech detection may have been wrong to leave out."""
        spans = sorted(self._packer.stretches_to_report(), key=lambda span: span[0] - span[1])
        return [
            Notice(
                "skipped_sound",
                f"The sound from {short_timecode(start)} to {short_timecode(end)} was skipped as not speech; "
                "if it is, switch speech detection off.",
                round(start, 3),
                round(end, 3),
            )
            for start, end in sorted(spans[:_MOST_SKIP_NOTICES])
        ]

    @contextmanager
    def windows(self, monitor: Monitor, seconds: float = 30.0) -> Iterator[Iterator[Window]]:
        """Media is decoded and speech is detected on another thread, while the model works."""
        stop = threading.Event()
        with closing(ReadAhead(self._windows(stop, seconds), monitor, stop)) as windows:
            yield iter(windows)

    def remaining(self, done: Sequence[float], windows: Iterator[Window]) -> Iterator[Window]:
        """Those that are left, given the ends of the windows that an interrupted job finished."""
        return windows_after(done[-1], windows) if done else windows

    def _windows(self, stop: threading.Event, seconds: float) -> Generator[Window, None, None]:
        def blocks() -> Iterator[Floats]:
            for block in self.audio.blocks():
                if stop.is_set():
                    raise Cancelled
                yield block

        for window in self._packer.windows(detect(blocks()), seconds):
            yield replace(window, samples=levelled(window.samples))
