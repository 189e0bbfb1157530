"""The child's work: find the device, make a job's graphs ready on it, and run them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial

from stillvoice.errors import Cancelled, DeviceError
from stillvoice.recognizers.accelerator import messages, self_check, speaker_check
from stillvoice.recognizers.accelerator.failures import Declined, failure_of
from stillvoice.recognizers.accelerator.parent import Parent
from stillvoice.recognizers.accelerator.preparation import Preparation
from stillvoice.recognizers.accelerator.work import ModelWork, SpeakerWork, Work
from stillvoice.recognizers.families import recognizer_for
from stillvoice.recognizers.recognizer import JobSpec, ModelRecognizer
from stillvoice.speakers.analysis import NetworkAnalyser
from stillvoice.speech.window import Window
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.progress import Monitor
from stillvoice_models.devices import discovery
from stillvoice_models.registry import AnyModel
from stillvoice_models.runtime.inference import Check
from stillvoice_models.speakers.network import SpeakerNetwork, graphs_for
from stillvoice_models.store import prepared

#: The longest that one inference may take before it counts as a hang.
INFERENCE_SECONDS = 60.0


@dataclass(frozen=True)
class _Pulse(Monitor):
    """Tells the parent that the child is alive, whenever the pipeline checks it before an inference."""

    beat: Callable[[], None] = lambda: None

    def check(self) -> None:
        self.beat()


def serve(parent: Parent) -> None:
    host, name = None, ""
    try:
        while request := parent.receive():
            parent.promise(INFERENCE_SECONDS)
            match request:
                case messages.Open(name):
                    try:
                        host = _Host(parent, discovery.find(name))
                    except DeviceError as error:
                        return parent.send(messages.Missing(str(error)))
                    parent.send(host.device)
                case messages.Prepare() | messages.Recognize() | messages.Analyse() if host:
                    host.perform(request)
                    parent.send(messages.Done())
    except Exception as error:
        failure = failure_of(error, name)
        # Recorded here, because a compile may have no parent any more.
        if failure.new and host and host.work:
            host.work.record(host.device).remember(failure.reason, passing=failure.passing)
        parent.send(messages.Failed(failure.reason, failure.passing))


class _Host:
    """Serves any speech models, and the speaker models."""

    def __init__(self, parent: Parent, device: discovery.Device) -> None:
        self.device = device
        #: What was last asked for.
        self.work: Work | None = None
        self._parent = parent
        self._preparation = Preparation(parent, device)
        self._recognizers: dict[str, ModelRecognizer] = {}
        self._speakers = cache(partial(SpeakerNetwork, compiler=self._preparation.compiler))

    def perform(self, request: messages.Prepare | messages.Recognize | messages.Analyse) -> None:
        self.work = request.work
        if isinstance(request, messages.Prepare):
            return self._prepare(request.work, insist=request.insist)
        with suppress(Cancelled):
            if isinstance(request, messages.Recognize):
                self.run(request.work, request.job)
            else:
                analyser = NetworkAnalyser(self._speakers(request.work.models))
                self._parent.send(analyser.analyse(request.block, self._beat))
            request.work.record(self.device).note_success()

    def run(self, work: ModelWork, job: JobSpec) -> None:
        for result in self._recognizer(work).recognize(job, self._windows(), _Pulse(beat=self._beat)):
            self._parent.send(result)

    def _prepare(self, work: Work, *, insist: bool) -> None:
        if isinstance(work, SpeakerWork):
            graphs = graphs_for(work.models, self.device.profile)
        else:
            graphs = self._recognizer(work).graphs(work.options)
        check = partial(self._check, work)
        self._preparation.make_ready(graphs, check, work.record(self.device), insist=insist)

    def _check(self, work: Work, beat: Check) -> None:
        if isinstance(work, SpeakerWork):
            speaker_check.require_same_voices(self._speakers(work.models), work.models, beat)
        else:
            self_check.require_right_text(self._recognizer(work), work.options, _Pulse(beat=beat))

    def _recognizer(self, work: ModelWork) -> ModelRecognizer:
        if work.fingerprint not in self._recognizers:
            model = _open_model(work, self.device.name)
            self._recognizers[work.fingerprint] = recognizer_for(model, self._preparation.compiler)
        return self._recognizers[work.fingerprint]

    def _beat(self) -> None:
        # During a job, the only message that the parent sends unasked is Stop.
        if self._parent.has_spoken:
            raise Cancelled
        self._parent.promise(INFERENCE_SECONDS)

    def _windows(self) -> Iterator[Window]:
        while True:
            self._parent.send(messages.Want())
            if not isinstance(answer := self._parent.receive(), messages.Feed):
                raise Cancelled
            if answer.window is None:
                return
            yield answer.window


def _open_model(work: ModelWork, device: str) -> AnyModel:
    with suppress(OSError, ValueError):
        if (model := prepared.load(work.folder)).fingerprint == work.fingerprint:
            return model
    reason = phrase(
        "The {device} could not open the model, which was changed or removed meanwhile.",
        device=device.upper(),
    )
    raise Declined(reason, passing=False)
