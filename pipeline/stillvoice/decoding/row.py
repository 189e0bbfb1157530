"""One row of the step graph, and the scheduler that keeps all rows busy.

Work on a window is written as a plain generator that yields whenever it needs a decoder step. The
scheduler answers the yields of several windows with one inference.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from stillvoice.decoding.vocabulary import Vocabulary
from stillvoice.mel import log_mel
from stillvoice_models.kv_cache import KVCache
from stillvoice_models.network import Network, Prediction, StepShape
from stillvoice_models.progress import Monitor

Item = TypeVar("Item")
Result = TypeVar("Result")

#: Yields a token for each live beam, and is sent what the decoder makes of them.
Steps = Generator[Sequence[int], Prediction, Result]

#: Finished windows that may wait for a slow earlier one.
_MOST_WAITING = 16


@dataclass(frozen=True)
class Row:
    network: Network
    cache: KVCache
    vocabulary: Vocabulary
    monitor: Monitor

    @property
    def frame_seconds(self) -> float:
        return self.network.encoder.frame_seconds

    def listen(self, samples: NDArray[np.float32]) -> None:
        self.monitor.check()
        bins = self.network.model.dimensions.mel_bins
        self.network.encode(
            log_mel(samples, bins, 2 * self.network.encoder.context), self.cache, self.monitor.check
        )
        self.monitor.check()


@dataclass
class _Task(Generic[Result]):
    row: Row
    steps: Steps[Result]
    feed: Sequence[int] = ()
    #: Holds the result once there is one.
    outcome: tuple[Result] | None = None

    def advance(self, prediction: Prediction | None) -> None:
        try:
            self.feed = next(self.steps) if prediction is None else self.steps.send(prediction)
        except StopIteration as finished:
            self.outcome = (finished.value,)


def run_rows(
    network: Network,
    shape: StepShape,
    vocabulary: Vocabulary,
    monitor: Monitor,
    items: Iterable[Item],
    work: Callable[[Row, Item], Steps[Result]],
) -> Iterator[Result]:
    """Yield `work`'s result for each item, in order. A row that finishes takes the next item."""
    stepper = network.stepper(shape)
    rows = [Row(network, cache, vocabulary, monitor) for cache in stepper.caches]
    remaining = iter(items)
    tasks: deque[_Task[Result]] = deque()
    while True:
        while tasks and (outcome := tasks[0].outcome):
            tasks.popleft()
            yield outcome[0]
        running = {task.row.cache: task for task in tasks if task.outcome is None}
        free = next((row for row in rows if row.cache not in running), None)
        if free and len(tasks) < len(rows) + _MOST_WAITING and (item := next(remaining, None)) is not None:
            tasks.append(_Task(free, work(free, item)))
            tasks[-1].advance(None)
        elif running:
            monitor.check()
            for cache, prediction in stepper.step({c: task.feed for c, task in running.items()}).items():
                running[cache].advance(prediction)
        else:
            return
