"""Works on a few windows at once, each on a thread and with a reader of its own.

Cores that share one window often wait for each other, and for Python. Another window fills those waits.
"""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from queue import LifoQueue

from stillvoice.errors import Cancelled
from stillvoice.recognizers.parakeet.reader import Reader
from stillvoice.recognizers.recognizer import WindowResult
from stillvoice.speech.window import Window
from stillvoice_models.runtime.inference import Check

Read = Callable[[Reader, Window, Check], WindowResult]

_CHECK_SECONDS = 0.05


def in_lanes(
    read: Read, readers: Sequence[Reader], windows: Iterator[Window], check: Check
) -> Generator[WindowResult, None, None]:
    """The results in order. Once it is closed, no reader is at work."""
    if len(readers) == 1:
        # An accelerator's `check` is its sign of life, so it must not be called while an inference hangs.
        yield from (read(readers[0], window, check) for window in windows)
        return
    stopped, idle = threading.Event(), LifoQueue[Reader]()
    for reader in reversed(readers):
        idle.put(reader)

    def check_lane() -> None:
        if stopped.is_set():
            raise Cancelled

    def work(window: Window) -> WindowResult:
        reader = idle.get()
        try:
            return read(reader, window, check_lane)
        finally:
            idle.put(reader)

    def first_result() -> WindowResult:
        check()
        while not wait([started[0]], _CHECK_SECONDS).done:
            check()
        return started.popleft().result()

    started: deque[Future[WindowResult]] = deque()
    with ThreadPoolExecutor(len(readers), "lane") as threads:
        try:
            for window in windows:
                started.append(threads.submit(work, window))
                # One more than there are lanes, so that a lane that finishes out of turn has work.
                while started and (started[0].done() or len(started) > len(readers)):
                    yield first_result()
            while started:
                yield first_result()
        finally:
            stopped.set()
            threads.shutdown(cancel_futures=True)
