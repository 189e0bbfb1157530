"""The server's handle on its worker. The window's own needs Qt."""

import asyncio
import subprocess
import sys
from asyncio.subprocess import Process
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import IO, cast

from stillvoice_app.base.typed_json import UNREADABLE, decode, encode
from stillvoice_app.processes.messages import Audio, Cancel, Ending, Report, Request, Stopped, Task
from stillvoice_models.base import child
from stillvoice_models.base.awake import staying_awake

#: How long a cancelled task has to stop. It is generous, since a kill unloads the model.
GRACE_SECONDS = 30.0
_CHUNK = 2**18
#: A whole transcript is one line.
_MAX_LINE_BYTES = 2**30


class Worker:
    """Runs tasks in the order in which they come. After a crash, the next task starts another process."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._process: Process | None = None
        self._cancelling: asyncio.Task[None] | None = None

    async def run(self, task: Task, upload: IO[bytes] | None = None) -> AsyncGenerator[Report | Ending, None]:
        """Yields the task's reports and then its ending. Closing it before that cancels the task."""
        async with self._turn:
            if self._cancelling:
                await asyncio.shield(self._cancelling)
            if not self._process or self._process.returncode is not None:
                self._process = await _start()
            process, message = self._process, None
            try:
                with staying_awake():
                    _send(process, task)
                    if upload:
                        await _send_upload(process, upload)
                    while not isinstance(message := await _receive(process), Ending):
                        yield message
            finally:
                if not isinstance(message, Ending):
                    self._cancelling = asyncio.create_task(_cancel(process))
        yield message

    async def close(self) -> None:
        if self._process:
            await _kill(self._process)
        if self._cancelling:
            await self._cancelling


async def _start() -> Process:
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    return await asyncio.create_subprocess_exec(
        *child.command("stillvoice_app.processes.serve"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        limit=_MAX_LINE_BYTES,
        creationflags=flags,
    )


def _send(process: Process, request: Request) -> None:
    assert process.stdin
    process.stdin.write(encode(request) + b"\n")


async def _send_upload(process: Process, upload: IO[bytes]) -> None:
    """Through the pipe, since the file has no name: that is why it is gone after a kill."""
    assert process.stdin
    upload.seek(0)
    with suppress(ConnectionError):  # A crash shows when the answer is read.
        while chunk := upload.read(_CHUNK):
            _send(process, Audio(chunk))
            await process.stdin.drain()
        _send(process, Audio(b""))


async def _receive(process: Process) -> Report | Ending:
    assert process.stdout
    while line := await process.stdout.readline():
        with suppress(*UNREADABLE):  # Printed by a start-up hook, or cut off by a crash.
            return cast(Report | Ending, decode(line, Report | Ending))
    await process.wait()
    return Stopped(crashed=True)


async def _cancel(process: Process) -> None:
    _send(process, Cancel())
    _send(process, Audio(b""))  # It may be waiting for more of the upload.
    try:
        async with asyncio.timeout(GRACE_SECONDS):
            while not isinstance(await _receive(process), Ending):
                pass
    except TimeoutError:
        await _kill(process)


async def _kill(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    await process.wait()
