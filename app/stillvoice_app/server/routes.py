"""What each address answers."""

import asyncio
import json
import tempfile
import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from pathlib import Path
from typing import IO

from aiohttp import web
from aiohttp.typedefs import Handler

from stillvoice import FileError, Segment, Transcript
from stillvoice_app.base.wording import describe_failure
from stillvoice_app.processes import messages
from stillvoice_app.server.access import Access
from stillvoice_app.server.answers import Json, answer, delta_event, last_events
from stillvoice_app.server.form import Limits, read_form
from stillvoice_app.server.parameters import Parameters, parameters_of, require_model
from stillvoice_app.server.refusals import Refusal, refusal_for
from stillvoice_app.server.worker import Worker
from stillvoice_models.base.errors import describe_os_error

_ADDRESSES = "POST /v1/audio/transcriptions, POST /v1/audio/translations or GET /v1/models"


class Routes:
    def __init__(self, model: messages.ServedModel, worker: Worker, access: Access, limits: Limits) -> None:
        self._model = model
        # Of a folder, clients learn only the name.
        self._name = Path(model.name).name
        self._worker = worker
        self._access = access
        self._limits = limits
        self._places = asyncio.Semaphore(limits.requests)
        self._started = int(time.time())

    def application(self) -> web.Application:
        application = web.Application(middlewares=[self._guard])
        audio = "/v1/audio/{task:transcriptions|translations}"
        application.router.add_post(audio, self._audio, expect_handler=_invite_later)
        application.router.add_get("/v1/models", self._models)
        application.router.add_get("/v1/models/{name}", self._one_model)
        return application

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            self._access.check(request)
            return await handler(request)
        except Refusal as refusal:
            return refusal.response()
        except web.HTTPException as error:
            return Refusal(error.status, f"Unknown address or method; use {_ADDRESSES}.").response()
        except Exception as error:
            if isinstance(error, OSError):
                error = FileError(describe_os_error("Can't handle the upload.", error, "Try again."))
            return Refusal(500, describe_failure(error)).response()

    async def _models(self, request: web.Request) -> web.Response:
        return web.json_response({"object": "list", "data": list(map(self._card, (self._name, "whisper-1")))})

    async def _one_model(self, request: web.Request) -> web.Response:
        require_model(name := request.match_info["name"], self._name)
        return web.json_response(self._card(name))

    def _card(self, name: str) -> Json:
        return {"id": name, "object": "model", "created": self._started, "owned_by": "stillvoice"}

    async def _audio(self, request: web.Request) -> web.StreamResponse:
        if self._places.locked():
            message = f"The queue is full, at {self._limits.requests} requests; try again shortly."
            raise Refusal(429, message, code="rate_limit_exceeded")
        async with self._places:
            with tempfile.TemporaryFile() as upload:
                form = await read_form(request, upload, self._limits)
                asked = parameters_of(form, self._name, request.match_info["task"] == "translations")
                task = messages.TranscribeUpload(self._model, asked.options, form.suffix or "")
                async with aclosing(self._results(task, upload)) as results:
                    if asked.stream:
                        return await self._stream(request, _events(results, asked))
                    (transcript,) = [result async for result in results if isinstance(result, Transcript)]
        body, media_type = await asyncio.to_thread(answer, transcript, asked)
        return web.Response(body=body, content_type=media_type, charset="utf-8")

    async def _results(
        self, task: messages.TranscribeUpload, upload: IO[bytes]
    ) -> AsyncGenerator[Segment | Transcript, None]:
        async with aclosing(self._worker.run(task, upload)) as answers:
            async for message in answers:
                match message:
                    case messages.SegmentFound(segment):
                        yield segment
                    case messages.Transcribed(transcript):
                        yield transcript
                    case messages.Failed() | messages.Stopped():
                        raise refusal_for(message)

    async def _stream(self, request: web.Request, events: AsyncIterator[Json]) -> web.StreamResponse:
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream; charset=utf-8"})

        async def send(kind: str, event: Json) -> None:
            # Not before the first event, so that a bad file still gets its status.
            await response.prepare(request)
            async with asyncio.timeout(self._limits.stall_seconds):
                await response.write(f"event: {kind}\ndata: {json.dumps(event)}\n\n".encode())

        try:
            async for event in events:
                await send(event["type"], event)
            await response.write_eof(b"data: [DONE]\n\n")
        except Refusal as refusal:
            if not response.prepared:
                raise
            with suppress(OSError):
                await send("error", refusal.body)
        except OSError:
            if not response.prepared:
                raise
            # The client has gone or stopped reading, and must not hold up the others.
            if request.transport:
                request.transport.abort()
        return response


async def _events(results: AsyncIterator[Segment | Transcript], asked: Parameters) -> AsyncIterator[Json]:
    is_first = True
    async for result in results:
        if isinstance(result, Segment):
            yield delta_event(result, asked, is_first)
            is_first = False
        else:
            for event in last_events(result, asked):
                yield event


async def _invite_later(request: web.Request) -> None:
    """aiohttp would ask for the upload at once. `read_form` does, when the request has been admitted."""
