"""Starting one of our modules as a child process, from source or from a frozen bundle."""

import os
import sys
from typing import BinaryIO

from stillvoice_models.base.throttling import refuse_throttling

#: A frozen program has no `-m`; its entry point calls `main()` of the module named after this flag.
FROZEN_FLAG = "--child-process"


def command(module: str) -> list[str]:
    """The arguments that run `module.main()` in a new process."""
    if getattr(sys, "frozen", False):
        return [sys.executable, FROZEN_FLAG, module]
    # -P keeps the working folder, which holds the user's files, off the import path.
    return [sys.executable, "-P", "-c", f"import {module}; {module}.main()"]


def take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the parent's pipes to private descriptors and return (from parent, to parent).

    Call it before importing NumPy: on Windows a thread blocked on standard input can hang that
    import. It also keeps whatever native libraries print out of the protocol.

    Every child begins here, so this is also where it keeps its speed.
    """
    refuse_throttling()
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    os.close(nowhere)
    return incoming, outgoing
