"""Progress, notices and errors. They all go to standard error, leaving standard output for results."""

import os
import sys
import time
from collections.abc import Iterable
from typing import Any

from stillvoice import Notice, Progress, StillvoiceError, VoiceMatch
from stillvoice_app.base.wording import describe_failure, voice_match
from stillvoice_app.cli.streams import abandon, printable
from stillvoice_models.base.closing import Closing

_SECONDS_BETWEEN_LINES = 10.0
_LABEL_WIDTH = 32


def say(message: str) -> None:
    """Print one line. Work goes on when nobody listens any more."""
    try:
        print(printable(message), file=sys.stderr, flush=True)
    except (OSError, ValueError):
        abandon(sys.stderr)


def report_error(message: str) -> None:
    say(f"stillvoice: {message}")


def report_notices(notices: Iterable[Notice], label: str) -> None:
    for notice in notices:
        say(f"{label}: {notice.message}")


def report_voices(matches: Iterable[VoiceMatch], label: str) -> None:
    for match in matches:
        say(f"{label}: {voice_match(match)}")


def describe(error: Exception) -> str:
    """A failure as a sentence. With STILLVOICE_DEBUG set, one that nobody foresaw is raised instead."""
    if os.environ.get("STILLVOICE_DEBUG") and not isinstance(error, StillvoiceError):
        raise error
    return describe_failure(error, "Set STILLVOICE_DEBUG=1 for the details to report.")


class ProgressReporter(Closing):
    """An `on_progress` callback: a bar on a terminal, a line now and then in a log."""

    def __init__(self, label: str = "", *, quiet: bool = False) -> None:
        self._label = printable(label)
        self._quiet = quiet
        self._on_terminal = sys.stderr.isatty()
        self._bar: Any = None
        self._phase = ""
        self._last_line = 0.0

    def __call__(self, progress: Progress) -> None:
        if self._quiet:
            return
        if progress.note:
            self.close()
            say(progress.note)
        elif self._on_terminal:
            self._draw(progress)
        elif progress.phase != self._phase or time.monotonic() - self._last_line >= _SECONDS_BETWEEN_LINES:
            share = f": {progress.fraction:.0%}" if progress.fraction else ""
            say(f"{_title(progress, self._label)}{share}")
            self._last_line = time.monotonic()
        self._phase = progress.phase

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None

    def _draw(self, progress: Progress) -> None:
        if (
            self._bar is None
            or progress.phase != self._phase
            or bool(progress.total) != bool(self._bar.total)
        ):
            self.close()
            self._bar = self._new_bar(progress)
        self._bar.total = progress.total
        self._bar.update(min(progress.done, progress.total or progress.done) - self._bar.n)

    def _new_bar(self, progress: Progress) -> Any:
        from tqdm import tqdm

        amount = " {n_fmt}B of {total_fmt}B," if progress.phase == "downloading" else ""
        measured = "{desc} {percentage:3.0f}%|{bar}|" + amount + " {remaining} left"
        label = self._label if len(self._label) <= _LABEL_WIDTH else "..." + self._label[3 - _LABEL_WIDTH :]
        return tqdm(
            desc=_title(progress, label),
            total=progress.total,
            initial=min(progress.done, progress.total or progress.done),
            bar_format=measured if progress.total else "{desc} {elapsed}",
            unit_scale=True,
            miniters=0,
            leave=False,
            dynamic_ncols=True,
            file=sys.stderr,
        )


def _title(progress: Progress, label: str) -> str:
    device = f" on the {progress.device.upper()}" if progress.device else ""
    if progress.phase == "speakers":
        return f"Finding the speakers of {label or 'the recording'}{device}"
    subject = (label or "the recording") if progress.phase == "transcribing" else "the model"
    return f"{progress.phase.capitalize()} {subject}{device}"
