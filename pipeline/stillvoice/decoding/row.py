"""One row of the step graph, and the scheduler that keeps all rows busy.

Work on a window is written as a plain generator that yields whenever it needs a decoder step. The
scheduler answers the yields of several windows with one inference.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Generic, TypeVar

from stillvoice.audio.mel import log_mel
from stillvoice.decoding.vocabulary import Vocabulary
from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.progress import Monitor
from stillvoice_models.whisper.kv_cache import KVCache
from stillvoice_models.whisper.network import Network, Prediction, StepShape

Item = TypeVar("Item")
Result = TypeVar("Result")

#: Yields a token for each live beam, and is sent what the decoder makes of them.
Steps = Generator[Sequence[int], Prediction, Result]

#: Finished windows that may wait for a slow earlier one.
_MOST_WAITING = 16


class Lookahead:
    """Encodes the next window while the rows decode, which leaves the cores waiting for memory and Python."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._begun: tuple[Floats, Floats] | None = None

    def begin(self, samples: Floats) -> None:
        if self._begun is None or samples is not self._begun[0]:
            self._begun = samples, self.mel(samples)
            self._network.encode_ahead(self._begun[1])

    def mel(self, samples: Floats) -> Floats:
        if self._begun and samples is self._begun[0]:
            return self._begun[1]
        return log_mel(samples, self._network.model.dimensions.mel_bins, 2 * self._network.encoder.context)

    def close(self) -> None:
        self._network.drop_ahead()


@dataclass(frozen=True)
class Row:
    network: Network
    cache: KVCache
    vocabulary: Vocabulary
    monitor: Monitor
    lookahead: Lookahead

    @property
    def frame_seconds(self) -> float:
        return self.network.encoder.frame_seconds

    def listen(self, samples: Floats) -> None:
        self.monitor.check()
        self.network.encode(self.lookahead.mel(samples), self.cache, self.monitor.check)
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
    upcoming: Callable[[], Floats | None] = lambda: None,
) -> Iterator[Result]:
    """Yield `work`'s result for each item, in order. A row that finishes takes the next item.

    `upcoming` gives the samples that the next item's work will listen to first.
    """
    stepper, lookahead = network.stepper(shape), Lookahead(network)
    rows = [Row(network, cache, vocabulary, monitor, lookahead) for cache in stepper.caches]
    remaining = iter(items)
    tasks: deque[_Task[Result]] = deque()
    with closing(lookahead):
        while True:
            while tasks and (outcome := tasks[0].outcome):
                tasks.popleft()
                yield outcome[0]
            running = {task.row.cache: task for task in tasks if task.outcome is None}
            free = next((row for row in rows if row.cache not in running), None)
            if (
                free
                and len(tasks) < len(rows) + _MOST_WAITING
                and (item := next(remaining, None)) is not None
            ):
                tasks.append(_Task(free, work(free, item)))
                tasks[-1].advance(None)
            elif running:
                monitor.check()
                if len(rows) > 1 and (samples := upcoming()) is not None:
                    lookahead.begin(samples)
                for cache, prediction in stepper.step({c: task.feed for c, task in running.items()}).items():
                    running[cache].advance(prediction)
            else:
                return
