"""Standard streams that may be missing, closed early, or in a legacy code page."""

import contextlib
import errno
import io
import os
import re
import sys
from typing import TextIO

from stillvoice import FileError
from stillvoice_models.base.errors import describe_os_error

#: Control characters, line breaks, what reorders the line, and the bytes of a name that are not text.
_STEERING = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def prepare() -> None:
    """Make `print` safe for any text. Results are UTF-8; messages keep the terminal's encoding."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # A windowed program on Windows has none.
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(errors="backslashreplace")


def printable(text: str) -> str:
    """A name or a message on one line, with whatever could steer a terminal spelt out, as in \\x1b."""
    return _STEERING.sub(lambda found: ascii(found[0])[1:-1], text)


def write_output(data: bytes) -> None:
    try:
        sys.stdout.flush()
        if hasattr(sys.stdout, "buffer"):
            # An unbuffered stream may take only a part.
            rest = memoryview(data)
            while rest:
                rest = rest[sys.stdout.buffer.write(rest) or 0 :]
        else:
            sys.stdout.write(data.decode(errors="replace"))
        sys.stdout.flush()
    except OSError as error:
        # Windows reports a closed pipe as EINVAL.
        if error.errno in (errno.EPIPE, errno.EINVAL):
            raise BrokenPipeError from error
        abandon(sys.stdout)
        raise FileError(
            describe_os_error("Can't write the output.", error, "Send it somewhere else.")
        ) from error


def abandon(stream: TextIO) -> None:
    """Point a dead stream at nothing, or Python complains when it flushes it at exit."""
    with contextlib.suppress(OSError, ValueError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), stream.fileno())
