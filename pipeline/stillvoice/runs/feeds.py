"""Hears the channels or tracks of a recording apart where their speech differs, and merges the text."""

import heapq
import math
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from stillvoice.audio.reading import Audio
from stillvoice.errors import OptionError
from stillvoice.options import Options
from stillvoice.recognizers.recognizer import WindowResult
from stillvoice.runs import survey
from stillvoice.runs.survey import MAX_FEEDS, MUTING_SECONDS, Heard
from stillvoice.speakers.bleed import Muted
from stillvoice.speakers.labels import SUREST, numbered_names
from stillvoice.speech.channels import Voices
from stillvoice.speech.detection import FRAME_SECONDS
from stillvoice.speech.source import Source, SpeechSource
from stillvoice.speech.window import Window, windows_after
from stillvoice.transcript import Notice, Segment
from stillvoice.transcript.speaker_names import speaker_label
from stillvoice_models.base.phrases import all_of, counted, phrase, sentences
from stillvoice_models.base.progress import Monitor, Progress


@dataclass(frozen=True)
class _Origin:
    #: None for the mix.
    feed: int | None = None
    #: Where a window starts that others may overlap.
    start: float | None = None


_Windows = Iterator[tuple[_Origin, Window]]


class AllSpeech(SpeechSource):
    """The windows of all the speech, in the order in which they start. Each reading gives the same order.

    Channels are heard as a mix until it shows that they differ, so ordinary stereo is read only once.
    """

    def __init__(self, source: Source, options: Options) -> None:
        super().__init__(source, options)
        #: "channels" or "tracks", once they are heard apart.
        self.apart = str(options.speakers) if options.hears_feeds_apart else None
        self._feeds = self.audio.feeds(self.apart) if self.apart else {}
        if len(self._feeds) > MAX_FEEDS:
            raise OptionError(_too_many(str(self.apart), len(self._feeds)))
        self._turns = {} if self.apart or options.track else survey.possible_turns(self.audio)
        # It holds only if no other track is heard.
        self._track_notices = self.audio.notices if self._turns else []
        if self._turns or self.apart == "tracks":
            self.audio.notices = []
        if self.apart == "tracks":
            self.audio.track_number = None
        if not self.apart and not options.channel and 1 < (count := self.audio.channels()) <= MAX_FEEDS:
            self.watched_channels = count
        self._heard: dict[int | None, SpeechSource] = {}
        #: Of each window whose result is still to come.
        self._origins: deque[_Origin] = deque()
        #: What an interrupted job finished: the mix up to a time, and a number of windows after that.
        self._mixed_until, self._skipped = 0.0, 0
        self._names: dict[int | None, str] = {}
        self._has_bleed = False

    @contextmanager
    def windows(self, monitor: Monitor, seconds: float = 30.0) -> Iterator[Iterator[Window]]:
        with ExitStack() as stack:

            def read(speech: SpeechSource) -> Iterator[Window]:
                return stack.enter_context(SpeechSource.windows(speech, monitor, seconds))

            if self.apart or self._turns:
                monitor.report(Progress("transcribing", 0.0, self.seconds))
            if self.apart:
                self._hear(survey.every_feed(self._feeds, monitor))
            elif self._turns:
                self._choose_tracks(monitor)
            found = self._merged(read) if self.apart else self._watched(read(self), read, monitor)
            yield islice(self._noted(found), self._skipped, None)

    def results(
        self,
        done: Sequence[WindowResult],
        fresh: Iterable[WindowResult],
        save: Callable[[WindowResult], None],
    ) -> Iterator[WindowResult]:
        """Those of an interrupted job and the `fresh` ones, which it saves, with segments in order of time.

        A segment waits until no later window can start before it. That time becomes its result's end.
        """
        mixed = 0 if self.apart else _count_mixed(done)
        self._mixed_until, self._skipped = done[mixed - 1].end if mixed else 0.0, len(done) - mixed
        yield from done[:mixed]
        waiting: list[Segment] = []
        result = None
        for index, (result, origin) in enumerate(self._with_origins(chain(done[mixed:], fresh))):
            own = replace(result, segments=tuple(replace(s, feed=origin.feed) for s in result.segments))
            if index >= self._skipped:
                save(own)
            if origin.start is not None:
                waiting += own.segments
                own = replace(own, end=origin.start, segments=self._release(waiting, origin.start))
            yield own
        if result and waiting:
            end = max(segment.end for segment in waiting)
            yield WindowResult(end, self._release(waiting, math.inf), result.device)

    def skip_notices(self) -> list[Notice]:
        named = self._options.hears_feeds_apart
        if not named and self.apart != "tracks":
            return super().skip_notices()
        skipped = [notice for feed in self._heard.values() for notice in feed.skip_notices()]
        return [*dict.fromkeys(skipped), *([Notice("speakers", self._summary())] if named else [])]

    def _choose_tracks(self, monitor: Monitor) -> None:
        if not (heard := survey.tracks_in_turn(self._turns, monitor)):
            self.audio.notices += self._track_notices
            return
        self.apart, self._feeds, self.audio.track_number = "tracks", self._turns, None
        self.audio.notices.append(survey.turns_notice(list(heard), self.audio))
        self._hear(heard)

    def _watched(
        self, mix: Iterator[Window], read: Callable[[SpeechSource], Iterator[Window]], monitor: Monitor
    ) -> _Windows:
        """The mix, and from the first window in which the channels differ, also each of them."""
        reached, surveyed = self._mixed_until, False
        for window in windows_after(reached, mix) if reached else mix:
            if not surveyed and self._voices_in(window) is Voices.DIFFERENT:
                self._feeds, surveyed = self.audio.each_channel(), True
                if heard := survey.distinct_channels(self._feeds, monitor):
                    deque(mix, 0)
                    self._split(heard, reached)
                    yield from self._merged(read)
                    return
            reached = window.end
            yield _Origin(), window

    def _voices_in(self, window: Window) -> Voices:
        index = bisect_left(self.voices, window.end - FRAME_SECONDS, key=lambda entry: entry[0])
        return self.voices[index][1] if self.watched_channels else Voices.SHARED

    def _split(self, heard: Heard, since: float) -> None:
        """Windows whose speech is on all channels stay a mix, so that it is written once."""
        ends = np.array([end for end, _ in self.voices])
        times = np.arange(self._options.start, ends[-1] + 1, MUTING_SECONDS)
        shared = np.array([voices is Voices.SHARED for _, voices in self.voices])
        mixed, past = shared.take(np.searchsorted(ends, times), mode="clip"), times < since
        self.apart = "channels"
        self._hear(heard, past | mixed)
        if (mixed & ~past).any():
            self._heard[None] = self._source(self.audio.again(), past | ~mixed)
        message = phrase("Channels {numbers} differ, and were transcribed apart.", numbers=all_of(heard))
        self.audio.notices.append(Notice("channel", message))

    def _hear(self, heard: Heard, elsewhere: Muted | None = None) -> None:
        """`elsewhere` marks the frames of the time range that are not to be heard on any feed."""
        first = round(self._options.start / MUTING_SECONDS)
        for number, bleed in heard.items():
            muted = None if bleed is None else bleed[min(first, len(bleed) - 1) :]
            if elsewhere is not None:
                frames = np.arange(len(elsewhere))
                muted = elsewhere if muted is None else elsewhere | muted.take(frames, mode="clip")
            self._heard[number] = self._source(self._feeds[number], muted)
            self._has_bleed |= bleed is not None

    def _source(self, audio: Audio, muted: Muted | None) -> SpeechSource:
        audio.muted = muted
        return SpeechSource(audio, self._options)

    def _merged(self, read: Callable[[SpeechSource], Iterator[Window]]) -> _Windows:
        def own(feed: int | None, windows: Iterator[Window]) -> _Windows:
            # A track that was heard alone until an interruption has text up to there.
            if self._mixed_until and feed == next(iter(self._turns), 0) and self.apart == "tracks":
                windows = windows_after(self._mixed_until, windows)
            return ((_Origin(feed, window.start), window) for window in windows)

        streams = [own(feed, read(speech)) for feed, speech in self._heard.items()]
        yield from heapq.merge(*streams, key=lambda entry: entry[1].start)
        self.audio.take_in(self._feeds.values())

    def _noted(self, entries: _Windows) -> Iterator[Window]:
        for origin, window in entries:
            self._origins.append(origin)
            yield window

    def _with_origins(self, results: Iterable[WindowResult]) -> Iterator[tuple[WindowResult, _Origin]]:
        """Results from a journal come before their windows have been cut again, and wait for that."""
        early: deque[WindowResult] = deque()
        for result in chain(results, [None]):
            early.extend([result] if result else [])
            while early and self._origins:
                yield early.popleft(), self._origins.popleft()

    def _release(self, waiting: list[Segment], before: float) -> tuple[Segment, ...]:
        due = sorted((s for s in waiting if s.start < before), key=lambda segment: segment.start)
        waiting[:] = [segment for segment in waiting if segment.start >= before]
        if not self._options.hears_feeds_apart:
            return tuple(due)
        for segment in due:
            if segment.feed not in self._names:
                self._names[segment.feed] = next(n for n in numbered_names() if n not in self._names.values())
        return tuple(replace(s, speaker=self._names[s.feed], speaker_probability=SUREST) for s in due)

    def _summary(self) -> str:
        told = self._about_tracks() if self.apart == "tracks" else self._about_channels()
        hint = phrase("If several people speak, set speakers to auto.") if len(self._names) == 1 else ""
        return sentences(*told, hint)

    def _about_channels(self) -> Iterator[str]:
        for feed, name in self._names.items():
            yield phrase("{speaker} is channel {number}.", speaker=speaker_label(name), number=feed)
        if skipped := self._unheard():
            yield counted(
                "Skipped as silent or a copy of another: channel {numbers}.",
                "Skipped as silent or a copy of another: channels {numbers}.",
                len(skipped),
                numbers=all_of(skipped),
            )
        if self._has_bleed:
            yield phrase("What one channel picked up of another was left out, with any softer words.")

    def _about_tracks(self) -> Iterator[str]:
        for feed, name in self._names.items():
            yield phrase("{speaker} is track {number}.", speaker=speaker_label(name), number=feed)
        if skipped := self._unheard():
            yield counted(
                "Skipped as silent or a copy of another: track {numbers}.",
                "Skipped as silent or a copy of another: tracks {numbers}.",
                len(skipped),
                numbers=all_of(skipped),
            )
        if self._has_bleed:
            yield phrase("What one track picked up of another was left out, with any softer words.")

    def _unheard(self) -> list[int]:
        return [feed for feed in self._feeds if feed not in self._heard]


def _too_many(kind: str, total: int) -> str:
    if kind == "tracks":
        return phrase(
            "The recording has {total} tracks, and up to {most} can be speakers; "
            "transcribe one track at a time.",
            total=total,
            most=MAX_FEEDS,
        )
    return phrase(
        "The recording has {total} channels, and up to {most} can be speakers; "
        "transcribe one channel at a time.",
        total=total,
        most=MAX_FEEDS,
    )


def _count_mixed(done: Sequence[WindowResult]) -> int:
    """How many results there are up to the last text before any that was heard apart."""
    count = 0
    for index, result in enumerate(done, 1):
        if any(segment.feed for segment in result.segments):
            break
        count = index if result.segments else count
    return count
