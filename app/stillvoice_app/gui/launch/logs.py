"""The window's log. It names kinds of error and lines of code, never a transcript's text."""

import contextlib
import logging
import sys
import traceback
from collections.abc import Callable
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from stillvoice_app.base.wording import describe_failure
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.storage import home

log = logging.getLogger("stillvoice_app")


def log_path() -> Path:
    return home() / "logs" / "window.log"


def start() -> None:
    # A full disk must not keep the window from opening.
    logging.raiseExceptions = False
    with contextlib.suppress(OSError):
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_path(), maxBytes=2**20, backupCount=1, encoding="utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
        log.addHandler(handler)


def catch_errors(tell: Callable[[str], None]) -> None:
    def hook(kind: type[BaseException], error: BaseException, frames: TracebackType | None) -> None:
        # An error's message can quote the transcript, so it is left out.
        log.error("%s\n%s", kind.__name__, "".join(traceback.format_tb(frames)))
        tell(describe_failure(error, phrase("Please report it with {log}.", log=log_path())))

    sys.excepthook = hook
