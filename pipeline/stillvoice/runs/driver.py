"""Drives a recognizer through a recording's windows."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing

from stillvoice.recognizers.recognizer import JobSpec, Recognizer, WindowResult
from stillvoice.speech.source import SpeechSource
from stillvoice.speech.window import Window
from stillvoice_models.base.progress import Monitor


def recognize(
    recognizer: Recognizer,
    speech: SpeechSource,
    job: JobSpec,
    monitor: Monitor,
    adapt: Callable[[Iterator[Window]], Iterator[Window]] = iter,
) -> Generator[WindowResult, None, None]:
    """A result for each window that `adapt` passes on. Closing it stops the reading and the recognizer."""
    with (
        speech.windows(monitor, recognizer.window_seconds) as windows,
        closing(recognizer.recognize(job, adapt(windows), monitor)) as results,
    ):
        yield from results
