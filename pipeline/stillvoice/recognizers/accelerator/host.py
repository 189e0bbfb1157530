"""The child's work: find the device, make a job's graphs ready on it, and transcribe."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from filelock import Timeout

from stillvoice.errors import Cancelled, DeviceError, ModelError, StillvoiceError
from stillvoice.recognizers.accelerator import messages, self_check
from stillvoice.recognizers.accelerator.parent import Parent
from stillvoice.recognizers.accelerator.required_graphs import RequiredGraphs
from stillvoice.recognizers.recognizer import Job
from stillvoice.recognizers.static import StaticRecognizer
from stillvoice.speech.window import Window
from stillvoice_models.base.awake import staying_awake
from stillvoice_models.base.progress import Monitor
from stillvoice_models.devices import cache, discovery
from stillvoice_models.devices.caching_compiler import CachingCompiler
from stillvoice_models.devices.faults import FaultRecord
from stillvoice_models.runtime.graph import Graph
from stillvoice_models.runtime.inference import DeviceFault
from stillvoice_models.store import prepared
from stillvoice_models.whisper.model import Model

#: The longest that one step may take before it counts as a hang.
INFERENCE_SECONDS = 60.0
LOAD_SECONDS = 180.0
COMPILE_SECONDS = 3600.0
#: One lost compile may have been a shutdown.
_MOST_UNFINISHED = 2
_LONGEST_DETAIL = 200


class _Declined(Exception):
    """A reason not to use the device that is no new fault of it."""


@dataclass(frozen=True)
class _Pulse(Monitor):
    """The pipeline checks its monitor before each inference, which makes that a sign of life."""

    beat: Callable[[], None] = lambda: None

    def check(self) -> None:
        self.beat()


def serve(parent: Parent) -> None:
    host = None
    try:
        while request := parent.receive():
            parent.promise(INFERENCE_SECONDS)
            match request:
                case messages.Open(name):
                    try:
                        device = discovery.find(name)
                    except DeviceError as error:
                        return parent.send(messages.Missing(str(error)))
                    parent.send(messages.Found(device))
                case messages.Prepare():
                    host = host or _Host(parent, device, _open_model(request))
                    host.prepare(request.required, insist=request.insist)
                    parent.send(messages.Done())
                case messages.Run(job) if host:
                    host.run(job)
                    parent.send(messages.Done())
    except Exception as error:
        parent.send(messages.Failed(_reason(error)))


class _Host:
    def __init__(self, parent: Parent, device: discovery.Device, model: Model) -> None:
        self._parent = parent
        self._device = device
        self._compiler = CachingCompiler(device, self._promise_compile)
        self._recognizer = StaticRecognizer(model, self._compiler)

    def prepare(self, required: RequiredGraphs, *, insist: bool) -> None:
        graphs, record = required.graphs(self._recognizer), self._record(required)
        with _remembering(record):
            if not insist:
                _refuse_known_fault(record)
            if self._load_checked(graphs):
                return
            # Without this, jobs shorter than a compile would never get to use the device.
            self._parent.worth_finishing = lambda: self._compiler.saves
            with self._turn_to_compile():
                # Whoever had the turn before may have finished these very graphs, or failed on them.
                if not insist:
                    _refuse_known_fault(record)
                    if record.recall().unfinished >= _MOST_UNFINISHED:
                        raise DeviceFault("stopped twice while compiling in the background")
                if not all(map(self._compiler.load_checked, graphs)):
                    self._compile_and_check(required, graphs, record)
            self._parent.worth_finishing = lambda: False

    def run(self, job: Job) -> None:
        def beat() -> None:
            # The parent speaks unasked only to stop the job.
            if self._parent.has_spoken:
                raise Cancelled
            self._parent.promise(INFERENCE_SECONDS)

        with (
            _remembering(self._record(RequiredGraphs.of(self._recognizer, job.options))),
            suppress(Cancelled),
        ):
            for result in self._recognizer.recognize(job, self._windows(), _Pulse(beat=beat)):
                self._parent.send(result)

    def _windows(self) -> Iterator[Window]:
        while True:
            self._parent.send(messages.Want())
            if not isinstance(answer := self._parent.receive(), messages.Feed):
                raise Cancelled
            if answer.window is None:
                return
            yield answer.window

    def _load_checked(self, graphs: list[Graph]) -> bool:
        for graph in graphs:
            self._parent.promise(LOAD_SECONDS)
            if not self._compiler.load_checked(graph):
                return False
        return True

    def _compile_and_check(self, required: RequiredGraphs, graphs: list[Graph], record: FaultRecord) -> None:
        self._compiler.cache.drop_stale()
        # Written first, because a process that aborts with no parent can tell nobody.
        record.set_unfinished(record.recall().unfinished + 1)
        try:
            for graph in graphs:
                self._promise_compile()
                self._compiler.compile(graph)
                if self._parent.gone and not self._compiler.saves:
                    raise _Declined("has no room to save its compiled model")
            pulse = _Pulse(beat=lambda: self._parent.promise(LOAD_SECONDS, compiling=True))
            self_check.require_right_text(self._recognizer, required.options(), pulse)
        except (DeviceError, RuntimeError):
            self._compiler.discard(graphs)
            raise
        finally:
            record.set_unfinished(0)
        self._compiler.approve(graphs)

    @contextmanager
    def _turn_to_compile(self) -> Iterator[None]:
        lock = cache.compile_lock()
        while not lock.is_locked:
            self._promise_compile()
            try:
                cache.folder().mkdir(parents=True, exist_ok=True)
                lock.acquire(timeout=0.2)
            except Timeout:
                if self._parent.gone:
                    raise _Declined("is compiling for another program") from None
            except OSError:
                break
        try:
            with staying_awake():  # A compile outlasts a program that ends meanwhile.
                yield
        finally:
            lock.release()

    def _promise_compile(self) -> None:
        self._parent.promise(COMPILE_SECONDS, compiling=True)

    def _record(self, required: RequiredGraphs) -> FaultRecord:
        model = self._recognizer.model
        return FaultRecord(self._device, model.name, model.fingerprint, beams=required.beams)


def _open_model(request: messages.Prepare) -> Model:
    with suppress(OSError, ValueError):
        if (model := prepared.load(request.model_folder)).fingerprint == request.fingerprint:
            return model
    raise _Declined("could not open the model, which was changed or removed meanwhile")


def _refuse_known_fault(record: FaultRecord) -> None:
    if reason := record.recall().reason:
        raise _Declined(f"is left out because it earlier {reason}")


@contextmanager
def _remembering(record: FaultRecord) -> Iterator[None]:
    try:
        yield
    except (_Declined, MemoryError, ModelError):
        raise
    except Exception as error:
        if isinstance(error, DeviceError) or not isinstance(error, StillvoiceError):
            record.remember(_reason(error))
        raise


def _reason(error: Exception) -> str:
    """Words that follow "The NPU"."""
    if isinstance(error, MemoryError):
        return "ran out of memory"
    if isinstance(error, _Declined):
        return str(error)
    if isinstance(error, DeviceFault):
        return error.reason
    # OpenVINO's messages begin with a trail of source files and end with the cause.
    return f"reported an error ({' '.join(str(error).split())[-_LONGEST_DETAIL:] or type(error).__name__})"
