"""Starting and stopping the server."""

import errno
import logging
import warnings
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

from aiohttp import BadContentDispositionHeader, BadContentDispositionParam, web

from stillvoice import OptionError, StillvoiceError
from stillvoice_app.base.address import LOOPBACK, server_address
from stillvoice_app.processes import messages
from stillvoice_app.server.access import Access
from stillvoice_app.server.form import Limits
from stillvoice_app.server.routes import Routes
from stillvoice_app.server.worker import Worker
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.progress import OnProgress

_USUAL_LIMITS = Limits()
#: What each address for all of a computer's networks is reached by on the computer itself.
_REACHED_BY = {"0.0.0.0": LOOPBACK, "::": "::1"}


@asynccontextmanager
async def listening(
    model: messages.ServedModel,
    key: str,
    port: int,
    host: str = LOOPBACK,
    other_names: Sequence[str] = (),
    *,
    download: bool = False,
    on_progress: OnProgress | None = None,
    limits: Limits = _USUAL_LIMITS,
) -> AsyncIterator[str]:
    """Yields the base address once the model is loaded. `download` concerns only that start.

    The errors that the window can meet are phrases, since it shows them.
    """
    # aiohttp's warnings and its log quote the headers of a malformed request, which can hold the key.
    for category in (BadContentDispositionHeader, BadContentDispositionParam):
        warnings.simplefilter("ignore", category)
    silent = logging.Logger(__name__, logging.CRITICAL + 1)
    worker = Worker()
    runner = web.AppRunner(
        Routes(model, worker, Access(key, host, other_names), limits).application(),
        handler_cancellation=True,
        auto_decompress=False,
        shutdown_timeout=0.1,
        access_log=None,
        logger=silent,
    )
    async with AsyncExitStack() as stack:
        stack.push_async_callback(worker.close)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        await _bind(runner, host, port)
        await _load(worker, messages.LoadModel(model, download), on_progress)
        bound_host, bound_port = runner.addresses[0][:2]
        yield server_address(bound_port, _REACHED_BY.get(bound_host, bound_host))


async def _bind(runner: web.AppRunner, host: str, port: int) -> None:
    try:
        await web.TCPSite(runner, host, port).start()
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) in (errno.EADDRINUSE, errno.EACCES):
            problem = phrase("Port {port} is in use or reserved; choose another port.", port=str(port))
            raise OptionError(problem) from error
        raise OptionError(f"Can't listen on {host}; give an address of this computer.") from error


async def _load(worker: Worker, task: messages.LoadModel, on_progress: OnProgress | None) -> None:
    async for message in worker.run(task):
        match message:
            case messages.Progressed(progress) if on_progress:
                on_progress(progress)
            case messages.Failed(problem):
                raise StillvoiceError(problem)
            case messages.Stopped():
                raise StillvoiceError(
                    phrase("The model stopped while loading; choose another model or device.")
                )
