"""Works on a few items at once, each in a *lane*: a thread of its own.

Cores that share one inference often wait for each other, and for Python. Another item fills those waits.
"""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from stillvoice_models.base.errors import Cancelled

Item = TypeVar("Item")
Result = TypeVar("Result")
#: Raises to stop the work.
Check = Callable[[], None]

_CHECK_SECONDS = 0.05


def in_lanes(
    work: Callable[[Item, Check], Result], items: Iterable[Item], lanes: int, check: Check
) -> Generator[Result, None, None]:
    """The results in order. Only this thread calls `check`. Once it is closed, no lane is at work."""
    if lanes == 1:
        # An accelerator's `check` is its sign of life, so it must not be called while an inference hangs.
        for item in items:
            check()
            yield work(item, check)
        return
    stopped = threading.Event()

    def check_lane() -> None:
        if stopped.is_set():
            raise Cancelled

    def first_result() -> Result:
        check()
        while not wait([started[0]], _CHECK_SECONDS).done:
            check()
        return started.popleft().result()

    started: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(lanes, "lane") as threads:
        try:
            for item in items:
                started.append(threads.submit(work, item, check_lane))
                # One more than there are lanes, so that a lane that finishes out of turn has work.
                while started and (started[0].done() or len(started) > lanes):
                    yield first_result()
            while started:
                yield first_result()
        finally:
            stopped.set()
            threads.shutdown(cancel_futures=True)
