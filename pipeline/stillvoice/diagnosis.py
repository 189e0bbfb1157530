"""What `stillvoice doctor` finds out: each device's state, and how it does with a model."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from stillvoice.errors import DeviceError
from stillvoice.options import Options
from stillvoice.recognizers.accelerator import self_check, speaker_check
from stillvoice.recognizers.accelerator.choice import Accelerators, cpu_device
from stillvoice.recognizers.accelerator.recognizer import SupervisedRecognizer
from stillvoice.recognizers.accelerator.remote import POLL_SECONDS, Remote, Unavailable
from stillvoice.recognizers.accelerator.supervisor import Supervisor
from stillvoice.recognizers.accelerator.trials import PASSAGE_CLIPS, ModelTrial, SpeakerTrial, passages
from stillvoice.recognizers.accelerator.work import ModelWork, SpeakerWork, Work
from stillvoice.recognizers.families import recognizer_for
from stillvoice.recognizers.recognizer import JobSpec, WindowResult
from stillvoice.speakers.analysis import cpu_analyser
from stillvoice.speakers.blocks import Block, BlockResult
from stillvoice.speech.window import Window
from stillvoice_models.base.progress import Monitor, Progress
from stillvoice_models.devices import discovery
from stillvoice_models.devices.cache import is_compiling
from stillvoice_models.registry import AnyModel
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.speakers.model import SpeakerModels
from stillvoice_models.speakers.network import graphs_for

#: For the CPU's text against the known one, which the smallest models miss by a word or two.
_RIGHT_LIKENESS = 0.9
_PLAIN = Options(language="en")


def examine(name: str) -> discovery.Device | DeviceError:
    """The device, or why it can't be used. An accelerator's driver is loaded only in a child."""
    try:
        if name == "cpu":
            # Choosing its profile compiles and runs a small graph.
            return discovery.find(name)
        with closing(Remote(name)) as remote:
            return remote.wait_for_device(Monitor())
    except Unavailable as error:
        return error
    except RuntimeError as error:
        detail = " ".join(str(error).split())[-200:]
        return DeviceError(f"OpenVINO can't run on this CPU ({detail}); reinstall Stillvoice.")


@dataclass(frozen=True)
class GraphReport:
    name: str
    #: None if it was in the cache, or was never reached.
    compile_seconds: float | None
    #: Of the result that it took part in and the CPU's, from 0 to 1. None if there was none.
    likeness: float | None


@dataclass
class DeviceReport:
    name: str
    graphs: list[GraphReport] = field(default_factory=list)
    #: For one passage. None if the device can't transcribe.
    seconds: float | None = None
    #: Whether the CPU finished a job whose accelerator was ended. None if that was not tried.
    fell_back: bool | None = None
    #: A sentence for each thing that went wrong.
    problems: list[str] = field(default_factory=list)


class Benchmark:
    """Tries a model on each device. It hears only the clips that come with Stillvoice."""

    def __init__(self, model: AnyModel, speakers: SpeakerModels | None, monitor: Monitor) -> None:
        (self._passage,) = passages(1)
        self._cpu_device = cpu_device(None)
        self._cpu = recognizer_for(model, Compiler(self._cpu_device.profile))
        self.passage_seconds = self._passage.seconds * self._cpu.timed_repeats
        self._speakers = speakers and SpeakerTrial(
            cache(partial(cpu_analyser, speakers)), SpeakerWork(speakers)
        )
        self._monitor = monitor
        self._cpu_text = cache(partial(self._text, None))

    def try_cpu(self) -> DeviceReport:
        self._wait_for_compile()
        report = DeviceReport("cpu", seconds=self._trial(_PLAIN).time(None, self._cpu_device, self._monitor))
        heard, known = self._cpu_text(_PLAIN), " ".join(map(self_check.known_text, PASSAGE_CLIPS))
        if self_check.likeness(heard, known) < _RIGHT_LIKENESS:
            report.problems.append(f"The CPU got the English clips wrong, and heard:{heard}")
        return report

    def try_accelerator(self, device: discovery.Device) -> DeviceReport:
        """One that has no problem is cleared of its faults with these models."""
        report, tried = DeviceReport(device.name), list[Work]()
        try:
            with (
                Accelerators(device.name, self._monitor) as accelerators,
                accelerators.cancellable(self._monitor),
            ):
                tried = self._try_graphs(accelerators.supervisors[0], device, report)
        except Unavailable as failure:
            report.problems.append(failure.reason)
        if not report.problems:
            for work in tried:
                work.record(device).forget()
            report.fell_back = self._falls_back(device.name)
            if not report.fell_back:
                report.problems.append(
                    f"A job did not move from the {device.name.upper()} to the CPU and back."
                )
        return report

    def _wait_for_compile(self) -> None:
        if is_compiling():
            note = "A model is being compiled in the background; the timing waits until that is done."
            self._monitor.report(Progress("compiling", note=note))
        while is_compiling():
            self._monitor.check()
            time.sleep(POLL_SECONDS)

    def _try_graphs(
        self, supervisor: Supervisor, device: discovery.Device, report: DeviceReport
    ) -> list[Work]:
        """Each kind of job adds few graphs to those before, so a failure shows which is at fault."""
        there, tried = self._cpu.on(device.profile), list[Work]()
        for options in self._cpu.kinds_of_job():
            trial, listed = self._trial(options), {graph.name for graph in report.graphs}
            names = [graph.name for graph in there.graphs(options) if graph.name not in listed]
            if not names:
                continue
            runs = self._try(supervisor, trial.work, names, partial(self._compare_text, options), report)
            tried.append(trial.work)
            if options == _PLAIN:
                if not runs:
                    break
                self._wait_for_compile()
                report.seconds = trial.time(supervisor.remote, device, self._monitor)
        if speakers := self._speakers:
            names = [graph.name for graph in graphs_for(speakers.work.models, device.profile)]
            self._try(supervisor, speakers.work, names, partial(self._compare_voices, speakers), report)
            tried.append(speakers.work)
        return tried

    def _try(
        self,
        supervisor: Supervisor,
        work: Work,
        names: list[str],
        compare: Callable[[Remote, DeviceReport], float],
        report: DeviceReport,
    ) -> bool:
        likeness = None
        try:
            supervisor.wait_until_ready(work, self._monitor)
            likeness = compare(supervisor.remote, report)
        except Unavailable as failure:
            report.problems.append(failure.reason)
        report.graphs += [
            GraphReport(name, supervisor.remote.compile_seconds.get(name), likeness) for name in names
        ]
        return likeness is not None

    def _compare_text(self, options: Options, remote: Remote, report: DeviceReport) -> float:
        heard, expected = self._text(remote, options), self._cpu_text(options)
        if (likeness := self_check.likeness(heard, expected)) < self_check.LEAST_LIKENESS:
            report.problems.append(f"The {remote.name.upper()} heard:{heard} But the CPU heard:{expected}")
        return likeness

    def _compare_voices(self, trial: SpeakerTrial, remote: Remote, report: DeviceReport) -> float:
        block = Block(0, self._passage.samples)
        ours, theirs = (_voices(trial.analyse(each, block, self._monitor.check)) for each in (remote, None))
        # Twice what the self-check allows, since the CPU rounds too here.
        if (distance := ours.distance(theirs)) > 2 * speaker_check.CPU_TOLERANCE:
            report.problems.append(f"The {remote.name.upper()} and the CPU disagree on who speaks.")
        return max(0.0, 1 - distance)

    def _falls_back(self, name: str) -> bool:
        """End the accelerator's process during a job, which must lose nothing. Then it must start again."""
        accelerators, work = Accelerators(name, self._monitor, insist=False), self._trial(_PLAIN).work
        fed, results = list[Window](), list[WindowResult]()

        def is_ready(supervisor: Supervisor) -> bool:
            supervisor.begin(work)
            return supervisor.wait_until_ready(work, self._monitor, for_compile=math.inf)

        def windows() -> Iterator[Window]:
            for window in passages(5):
                if last := bool(results):
                    accelerators.supervisors[0].remote.link.terminate()
                fed.append(window)
                yield window
                if last:
                    return

        with closing(SupervisedRecognizer(self._cpu, accelerators)) as recognizer:
            if not any(map(is_ready, accelerators.supervisors)):
                return False
            for result in recognizer.recognize(JobSpec(_PLAIN), windows(), self._monitor):
                results.append(result)
            likenesses = (self_check.likeness(result.text, self._cpu_text(_PLAIN)) for result in results)
            return (
                [result.end for result in results] == [window.end for window in fed]
                and (results[0].device, results[-1].device) == (name, "cpu")
                and min(likenesses) >= self_check.LEAST_LIKENESS
                and is_ready(accelerators.supervisors[0])
            )

    def _trial(self, options: Options) -> ModelTrial:
        return ModelTrial(self._cpu, ModelWork.of(self._cpu, options), options.preset)

    def _text(self, remote: Remote | None, options: Options) -> str:
        return self._trial(options).hear(remote, options, [self._passage], self._monitor)


def _voices(result: BlockResult) -> speaker_check.Voices:
    """Devices may cut the pieces elsewhere, so the voice prints are compared by their mean."""
    embedding = result.pieces["seconds"] @ result.pieces["embedding"].astype(np.float32)
    activity = (result.activity.reshape(-1, result.activity.shape[-1]) / 255).astype(np.float32)
    return speaker_check.Voices(activity, embedding / max(float(np.linalg.norm(embedding)), 1e-9))
