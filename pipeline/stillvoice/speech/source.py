"""A recording opened for one job, read as windows of speech."""

import threading
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from stillvoice.audio.reading import Audio, open_audio
from stillvoice.audio.sources import Rereadable
from stillvoice.errors import Cancelled
from stillvoice.options import Options
from stillvoice.speech.channels import ChannelWatch, Voices
from stillvoice.speech.detection import detect, speech_seconds
from stillvoice.speech.levelling import levelled
from stillvoice.speech.packing import Packer
from stillvoice.speech.window import Window
from stillvoice.text.timecodes import short_timecode
from stillvoice.transcript import Notice
from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.progress import Monitor
from stillvoice_models.base.read_ahead import ReadAhead

Source = Rereadable

_MOST_SKIP_NOTICES = 50


class SpeechSource:
    def __init__(self, source: Source | Audio, options: Options) -> None:
        self._options = options
        self.audio = (
            source
            if isinstance(source, Audio)
            else open_audio(
                source,
                start=options.start,
                end=options.end,
                track=options.track,
                channel=options.channel,
                speech_seconds=speech_seconds,
            )
        )
        self._packer = Packer(options.start, keep_all=not options.vad)
        ends = [end for end in (self.audio.duration, options.end) if end is not None]
        #: The length of the chosen range, as far as it is known before reading.
        self.seconds = max(0.0, min(ends) - options.start) if ends else None
        #: With a number of channels here, `voices` gets the end of each window and how they compare in it.
        self.watched_channels = 0
        self.voices: list[tuple[float, Voices]] = []

    def skip_notices(self) -> list[Notice]:
        """The longest of the stretches that speech detection may have been wrong to leave out."""
        spans = sorted(self._packer.stretches_to_report(), key=lambda span: span[0] - span[1])
        return [
            Notice(
                "skipped_sound",
                phrase(
                    "The sound from {start} to {end} was skipped as not speech; "
                    "if it is, switch speech detection off.",
                    start=short_timecode(start),
                    end=short_timecode(end),
                ),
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

    def _windows(self, stop: threading.Event, seconds: float) -> Generator[Window, None, None]:
        watch = ChannelWatch(self.watched_channels, self._options.start) if self.watched_channels else None

        def blocks() -> Iterator[Floats]:
            for block in self.audio.blocks(watch.hear if watch else None):
                if stop.is_set():
                    raise Cancelled
                yield block

        frames = detect(blocks())
        for window in self._packer.windows(watch.follow(frames) if watch else frames, seconds):
            if watch:
                self.voices.append((window.end, watch.judge(window.end)))
            yield replace(window, samples=levelled(window.samples))
