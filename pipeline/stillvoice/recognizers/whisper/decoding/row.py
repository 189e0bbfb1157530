"""One row of the step graph, and the scheduler that keeps all rows busy.

Work on a window is written as a plain generator that yields whenever it needs a decoder step. The
scheduler answers the yields of several windows with one inference.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from stillvoice.recognizers.whisper.decoding.vocabulary import Vocabulary
from stillvoice.recognizers.whisper.mel import log_mel
from stillvoice.speech.queue import WindowQueue
from stillvoice.speech.window import Window
from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.progress import Monitor
from stillvoice_models.whisper.kv_cache import KVCache
from stillvoice_models.whisper.network import Network
from stillvoice_models.whisper.stepper import Prediction, Stepper, StepShape

Result = TypeVar("Result")

#: Yields a token for each live beam, and is sent what the decoder makes of them.
Steps = Generator[Sequence[int], Prediction, Result]

#: Finished windows that may wait for a slow earlier one.
_MOST_WAITING = 16
#: Windows that are encoded while the step graph compiles.
_AHEAD_OF_COMPILE = 2
_QUICKLY_FILLED_ROWS = 4


@dataclass(frozen=True)
class DecoderRow:
    network: Network
    cache: KVCache
    vocabulary: Vocabulary
    monitor: Monitor
    #: Stepping through a few tokens costs less than compiling a graph for them.
    longest_stepped_prompt: int = 24

    def encode(self, window: Window) -> None:
        self.monitor.check()
        self.network.encoder.encode(mel_for(self.network, window), self.cache, self.monitor.check)
        self.monitor.check()


def mel_for(network: Network, window: Window) -> Floats:
    return log_mel(window.samples, network.model.dimensions.mel_bins, 2 * network.encoder.graph.context)


@dataclass
class _Task(Generic[Result]):
    row: DecoderRow
    steps: Steps[Result]
    feed: Sequence[int] = ()
    #: Holds the result once there is one.
    outcome: tuple[Result] | None = None

    def advance(self, prediction: Prediction | None) -> None:
        try:
            self.feed = next(self.steps) if prediction is None else self.steps.send(prediction)
        except StopIteration as finished:
            self.outcome = (finished.value,)


def run_alone(stepper: Stepper, row: DecoderRow, steps: Steps[Result]) -> Result:
    task = _Task(row, steps)
    task.advance(None)
    while task.outcome is None:
        task.advance(stepper.step({row.cache: task.feed})[row.cache])
    return task.outcome[0]


def run_rows(
    network: Network,
    shape: StepShape,
    vocabulary: Vocabulary,
    monitor: Monitor,
    queue: WindowQueue,
    work: Callable[[DecoderRow, Window], Steps[Result]],
    *,
    hurry: bool = False,
) -> Iterator[Result]:
    """Yield `work`'s result for each window, in order. It starts on a row that holds the window encoded.

    With `hurry`, the first result after a compile does not wait for many rows to be filled.
    """
    encoder = network.encoder
    tasks: deque[_Task[Result]] = deque()
    most_tasks = shape.rows + _MOST_WAITING
    try:
        if network.compiler.profile.compiles_quickly and not network.has_stepper(shape):
            # A compile keeps only one core busy.
            for window in queue.peek(min(shape.rows, _AHEAD_OF_COMPILE)):
                encoder.start_ahead(mel_for(network, window))
            if hurry and shape.rows > _QUICKLY_FILLED_ROWS:
                most_tasks = _AHEAD_OF_COMPILE
        else:
            encoder.compile()  # before the rows take their memory
        stepper = network.stepper(shape)
        rows = [DecoderRow(network, cache, vocabulary, monitor) for cache in stepper.caches]
        while True:
            while tasks and (outcome := tasks[0].outcome):
                tasks.popleft()
                most_tasks = shape.rows + _MOST_WAITING
                yield outcome[0]
            monitor.check()
            running = {task.row.cache: task for task in tasks if task.outcome is None}
            free = next((row for row in rows if row.cache not in running), None)
            if free and len(tasks) < most_tasks and queue.peek():
                window = queue.take()
                if encoder.ahead:
                    encoder.take_ahead(free.cache, monitor.check)
                else:
                    free.encode(window)
                tasks.append(_Task(free, work(free, window)))
                tasks[-1].advance(None)
            elif running:
                # Steps leave the cores waiting for memory and Python, so encode the next window meanwhile.
                if len(rows) > 1 and not encoder.ahead and (upcoming := queue.peek()):
                    encoder.start_ahead(mel_for(network, upcoming[0]))
                for cache, prediction in stepper.step({c: task.feed for c, task in running.items()}).items():
                    running[cache].advance(prediction)
            else:
                return
    finally:
        encoder.drop_ahead()
