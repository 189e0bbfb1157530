"""Recordings that have a channel or a track for each person."""

import heapq
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from stillvoice.audio import SAMPLE_RATE
from stillvoice.audio.reading import MUTING_FRAME, Audio, mute
from stillvoice.errors import FileError, OptionError
from stillvoice.options import Options
from stillvoice.recognizers.recognizer import WindowResult
from stillvoice.speakers.bleed import levels, own_sound
from stillvoice.speakers.labels import SUREST, numbered_names
from stillvoice.speech.detection import speech_seconds
from stillvoice.speech.source import Source, SpeechSource
from stillvoice.speech.window import Window
from stillvoice.transcript import Notice, Segment
from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.progress import Monitor, Progress

#: Each is read on a thread of its own, and compared with every other.
MAX_FEEDS = 16
_BLOCKS_A_REPORT = 60
_LEAST_SPEECH = 1.0


class SeparateSpeech(SpeechSource):
    """The windows of every feed, in the order in which they start. Each reading gives the same order."""

    def __init__(self, source: Source, options: Options) -> None:
        super().__init__(source, options)
        self._kind = "track" if options.speakers == "tracks" else "channel"
        self._feeds = _feeds(self.audio, self._kind)
        if len(self._feeds) > MAX_FEEDS:
            raise OptionError(
                f"The recording has {len(self._feeds)} {self._kind}s, and up to {MAX_FEEDS} can be speakers; "
                f"transcribe one {self._kind} at a time."
            )
        self._source = source
        if self._kind == "track":
            self.audio.notices, self.audio.track_number = [], None
        self._heard: dict[int, SpeechSource] = {}
        #: The feed and the start of each window whose result is still to come.
        self._origins: deque[tuple[int, float]] = deque()
        self._names: dict[int, str] = {}
        self._has_bleed = False

    @contextmanager
    def windows(self, monitor: Monitor, seconds: float = 30.0) -> Iterator[Iterator[Window]]:
        self._survey(monitor)
        with ExitStack() as stack:
            streams = [
                _from(n, stack.enter_context(feed.windows(monitor, seconds)))
                for n, feed in self._heard.items()
            ]
            yield self._noted(heapq.merge(*streams, key=lambda entry: entry[1].start))

    def remaining(self, done: Sequence[float], windows: Iterator[Window]) -> Iterator[Window]:
        """By their number, since the feeds' windows overlap in time."""
        return islice(windows, len(done), None)

    def interleave(self, results: Iterable[WindowResult]) -> Iterator[WindowResult]:
        """Given the result of every window, gives their segments with speakers and in order of time.

        A segment waits until no later window can start before it. That time becomes its result's end.
        """
        waiting: list[tuple[int, Segment]] = []
        result = None
        for result, (feed, start) in self._with_origins(results):
            waiting += ((feed, segment) for segment in result.segments)
            yield replace(result, end=start, segments=self._release(waiting, start))
        if result:
            end = max((segment.end for _, segment in waiting), default=result.end)
            yield WindowResult(end, self._release(waiting, np.inf), result.device)

    def skip_notices(self) -> list[Notice]:
        skipped = [notice for feed in self._heard.values() for notice in feed.skip_notices()]
        return [*dict.fromkeys(skipped), Notice("speakers", self._summary())]

    def _survey(self, monitor: Monitor) -> None:
        """Reads every feed once, since its bleed can be known only from the whole."""

        def blocks(audio: Audio) -> Iterator[Floats]:
            for count, block in enumerate(audio.blocks()):
                monitor.check()
                if count % _BLOCKS_A_REPORT == 0:
                    monitor.report(Progress("transcribing", 0.0, self.seconds))
                yield block

        found, first = {}, 0
        for number, feed in self._feeds.items():
            found[number] = levels(blocks(feed))
            # In a passage with one voice, the louder feed would pass for its source, whoever speaks.
            if (whole := feed.whole()) is not feed:
                found[number] = levels(blocks(whole))
                first = round(self._options.start * SAMPLE_RATE / MUTING_FRAME)
        for number, muted in own_sound(found).items():
            track = number if self._kind == "track" else self.audio.track_number
            speech = SpeechSource(self._source, replace(self._options, speakers="off", track=track))
            speech.audio, self._heard[number] = self._feeds[number], speech
            speech.audio.muted = None if muted is None else muted[min(first, len(muted) - 1) :]
            self._has_bleed |= muted is not None
        read = self._feeds.values()
        self.audio.duration = max(audio.duration or 0.0 for audio in read)
        self.audio.notices += dict.fromkeys(notice for audio in read for notice in audio.notices)

    def _noted(self, entries: Iterable[tuple[int, Window]]) -> Iterator[Window]:
        for feed, window in entries:
            self._origins.append((feed, window.start))
            yield window

    def _with_origins(
        self, results: Iterable[WindowResult]
    ) -> Iterator[tuple[WindowResult, tuple[int, float]]]:
        """Results from a journal come before their windows have been cut again, and wait for that."""
        early: deque[WindowResult] = deque()
        for result in chain(results, [None]):
            early.extend([result] if result else [])
            while early and self._origins:
                yield early.popleft(), self._origins.popleft()

    def _release(self, waiting: list[tuple[int, Segment]], before: float) -> tuple[Segment, ...]:
        due = sorted(
            (entry for entry in waiting if entry[1].start < before), key=lambda entry: entry[1].start
        )
        waiting[:] = [entry for entry in waiting if entry[1].start >= before]
        for feed, _ in due:
            if feed not in self._names:
                self._names[feed] = next(
                    name for name in numbered_names() if name not in self._names.values()
                )
        return tuple(replace(s, speaker=self._names[n], speaker_probability=SUREST, feed=n) for n, s in due)

    def _summary(self) -> str:
        kind = self._kind
        sentences = [", ".join(f"{name} is {kind} {feed}" for feed, name in self._names.items()) + "."]
        if skipped := [feed for feed in self._feeds if feed not in self._heard]:
            sentences.append(f"Skipped as silent or a copy of another: {_listed(kind, skipped)}.")
        if self._has_bleed:
            sentences.append(f"What one {kind} picked up of another was left out, with any softer words.")
        if len(self._names) == 1:
            sentences.append("If several people speak, set speakers to auto.")
        return " ".join(sentences)


def separate_speech_notices(audio: Audio, monitor: Monitor) -> Iterator[Notice]:
    """Points to `channels` or `tracks` if a sample of each shows speech that `audio` left out or mixed."""
    for kind, used in ("track", audio.track_number), ("channel", audio.channel):
        # The recording may have been moved since it was read, and a hint is not worth an error.
        with suppress(FileError):
            if not 1 < len(feeds := _feeds(audio, kind)) <= MAX_FEEDS:
                continue
            samples = {}
            for number, feed in feeds.items():
                monitor.check()
                samples[number] = feed.sample()
            speaking = _speaking(samples, used)
            if used and (others := [number for number in speaking if number != used]):
                fault = f"Speech on {_listed(kind, others)} was left out"
            elif len(speaking) > 1:
                fault = f"Speech on {_listed(kind, speaking)} was mixed, which loses words said at once"
            else:
                continue
            remedy = f"if each {kind} is a person, set speakers to {kind}s"
            yield Notice(f"separate_{kind}s", f"{fault}; {remedy}.")


def _speaking(samples: dict[int, Floats], preferred: int | None) -> list[int]:
    """The feeds with speech of their own. The preferred one stands for its copies."""
    own = own_sound({number: levels([sound]) for number, sound in samples.items()})
    copied = preferred in samples and preferred not in own and len(own) == 1
    if copied and preferred and speech_seconds(samples[preferred]) >= _LEAST_SPEECH:
        return [preferred]
    if len(own) == 1 and not preferred:
        return []
    return [n for n, muted in own.items() if speech_seconds(mute(samples[n], 0, muted)) >= _LEAST_SPEECH]


def _feeds(audio: Audio, kind: str) -> dict[int, Audio]:
    return audio.each_track() if kind == "track" else audio.each_channel()


def _from(feed: int, windows: Iterator[Window]) -> Iterator[tuple[int, Window]]:
    return ((feed, window) for window in windows)


def _listed(kind: str, numbers: list[int]) -> str:
    *others, last = map(str, numbers)
    return f"{kind}s {', '.join(others)} and {last}" if others else f"{kind} {last}"
