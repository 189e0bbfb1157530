"""The same short work for any device, to time it and to compare its result with the CPU's."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise

import numpy as np

from stillvoice.audio import SAMPLE_RATE
from stillvoice.options import Options
from stillvoice.recognizers.accelerator.remote import Remote
from stillvoice.recognizers.accelerator.self_check import known_samples
from stillvoice.recognizers.accelerator.work import ModelWork, SpeakerWork, Work
from stillvoice.recognizers.recognizer import JobSpec, ModelRecognizer
from stillvoice.speakers.analysis import Analyser
from stillvoice.speakers.blocks import Block, BlockResult
from stillvoice.speech.window import Window
from stillvoice_models.base.progress import Monitor, Progress
from stillvoice_models.devices import cache
from stillvoice_models.devices.discovery import Device
from stillvoice_models.devices.speeds import SpeedRecord

#: Three different clips, since Whisper takes repeated text for a loop and decodes it again.
PASSAGE_CLIPS = ("sample", "check_a", "check_b")
#: The CPU decodes several windows together. A recording of this length gives it no more rows than that.
_RECORDING_SECONDS = 120.0
_TIMED_WINDOWS = 4


def passages(count: int, repeats: int = 1) -> list[Window]:
    """The clips that come with Stillvoice as one window, again and again."""
    clips = [known_samples(clip) for clip in PASSAGE_CLIPS] * repeats
    edges = list(accumulate((len(clip) / SAMPLE_RATE for clip in clips), initial=0.0))
    window = Window(np.concatenate(clips), (), tuple(pairwise(edges)))
    return [replace(window, pieces=((0.0, index * edges[-1]),)) for index in range(count)]


class Trial(ABC):
    """`remote` is an accelerator that is ready for `work`, or None for the CPU."""

    work: Work
    _repeats = 1

    def time(self, remote: Remote | None, device: Device, monitor: Monitor) -> float:
        """The seconds that one passage takes, which are remembered unless a compile slowed it."""
        monitor.report(Progress("timing", device=device.name))
        # The first run is not timed: it includes compiling on the CPU, or waking an accelerator.
        self._repeat(remote, passages(1, self._repeats), monitor)
        timed = passages(_TIMED_WINDOWS, self._repeats)
        started = time.perf_counter()
        self._repeat(remote, timed, monitor)
        seconds = (time.perf_counter() - started) / len(timed)
        if not cache.is_compiling():
            self.record(device).remember(seconds)
        return seconds

    @abstractmethod
    def record(self, device: Device) -> SpeedRecord: ...

    @abstractmethod
    def _repeat(self, remote: Remote | None, windows: list[Window], monitor: Monitor) -> None: ...


class ModelTrial(Trial):
    work: ModelWork

    def __init__(self, cpu: ModelRecognizer, work: ModelWork, preset: str) -> None:
        self.work = work
        self._cpu = cpu
        self._repeats = cpu.timed_repeats
        self._options = Options(language="en", preset=preset)

    def record(self, device: Device) -> SpeedRecord:
        # Presets that a device runs with the same graphs share a record.
        return SpeedRecord(device, *self._cpu.on(device.profile).graphs(self._options))

    def hear(self, remote: Remote | None, options: Options, windows: list[Window], monitor: Monitor) -> str:
        recognize = partial(remote.recognize, self.work) if remote else self._cpu.recognize
        results = recognize(JobSpec(options, _RECORDING_SECONDS), iter(windows), monitor)
        return "".join(result.text for result in results)

    def _repeat(self, remote: Remote | None, windows: list[Window], monitor: Monitor) -> None:
        self.hear(remote, self._options, windows, monitor)


class SpeakerTrial(Trial):
    work: SpeakerWork

    def __init__(self, cpu: Callable[[], Analyser], work: SpeakerWork) -> None:
        self.work = work
        self._cpu = cpu

    def record(self, device: Device) -> SpeedRecord:
        return SpeedRecord(device, self.work.models.fingerprint)

    def analyse(self, remote: Remote | None, block: Block, check: Callable[[], None]) -> BlockResult:
        return remote.analyse(self.work, block, check) if remote else self._cpu().analyse(block, check)

    def _repeat(self, remote: Remote | None, windows: list[Window], monitor: Monitor) -> None:
        self.analyse(remote, Block(0, np.concatenate([window.samples for window in windows])), monitor.check)
