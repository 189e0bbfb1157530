"""Reading a request's form, with its recording, within the limits."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field
from email.message import Message
from pathlib import PurePosixPath
from typing import IO

from aiohttp import BodyPartReader, web
from aiohttp.http import HttpProcessingError

from stillvoice.audio.suffixes import MEDIA_SUFFIXES
from stillvoice_app.base.wording import size
from stillvoice_app.server.refusals import Refusal

MAX_FIELDS = 2500
MAX_TEXT_BYTES = 256_000
_CHUNK = 2**18
#: The parsers have no one error for that.
_MALFORMED = ValueError, TypeError, AssertionError, RuntimeError, HttpProcessingError, web.RequestPayloadError


@dataclass(frozen=True)
class Limits:
    upload_bytes: int = 2 * 10**9
    #: That are being uploaded, wait or run.
    requests: int = 32
    stall_seconds: float = 30.0


@dataclass
class Form:
    #: All that is kept of the recording's name. None if there is no recording.
    suffix: str | None = None
    #: By name, without the brackets that mark a list. Blank values are left out.
    fields: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def last(self, name: str, default: str = "") -> str:
        return (self.fields[name] or [default])[-1]


async def read_form(request: web.Request, recording: IO[bytes], limits: Limits) -> Form:
    """Writes the field `file` to `recording`."""
    if request.content_type != "multipart/form-data":
        raise Refusal(400, "The request is not multipart/form-data; send a form, as curl -F does.")
    _check_size(request.content_length or 0, limits)
    if request.headers.get("Expect", "").lower() == "100-continue" and request.transport:
        request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    try:
        async with asyncio.timeout(limits.stall_seconds) as stall:
            form = await _read_parts(request, recording, limits, stall)
    except TimeoutError:
        message = f"Nothing of the upload came for {limits.stall_seconds:g} seconds; send it again."
        raise Refusal(408, message, code="upload_stalled") from None
    except _MALFORMED:
        raise Refusal(400, "The form is malformed or cut off; check its boundary and its UTF-8.") from None
    if form.suffix is None:
        raise Refusal(400, "The request has no recording; send one in the field 'file'.", "file")
    return form


async def _read_parts(
    request: web.Request, recording: IO[bytes], limits: Limits, stall: asyncio.Timeout
) -> Form:
    async def next_chunk(part: BodyPartReader) -> bytes:
        chunk = await part.read_chunk(_CHUNK)
        # An upload in chunks states no length.
        _check_size(request.content.total_bytes, limits)
        stall.reschedule(asyncio.get_running_loop().time() + limits.stall_seconds)
        return chunk

    form, parts, count, text_bytes = Form(), await request.multipart(), 0, 0
    while (part := await parts.next()) is not None:
        if not isinstance(part, BodyPartReader):
            raise ValueError("a part has parts of its own")
        if (count := count + 1) > MAX_FIELDS:
            raise Refusal(400, f"The form has over {MAX_FIELDS:,} fields; send fewer keywords.")
        name, filename = _names(part)
        if name.startswith("known_speaker_"):
            raise Refusal(400, f"Known speakers are not supported; leave out {name}.", name)
        if name == "file":
            form.suffix = _suffix(filename, form)
            while not part.at_eof():
                recording.write(await next_chunk(part))
            continue
        value = bytearray()
        while not part.at_eof():
            value += await next_chunk(part)
            if text_bytes + len(value) > MAX_TEXT_BYTES:
                advice = "shorten them, and send the recording in the field 'file'"
                raise Refusal(400, f"The text fields hold over {MAX_TEXT_BYTES:,} bytes; {advice}.")
        text_bytes += len(value)
        if filename is None and (text := value.decode().strip()):
            form.fields[name].append(text)
    return form


def _names(part: BodyPartReader) -> tuple[str, str | None]:
    """The field's and the file's. aiohttp's own parser gives up on a file's name with two semicolons."""
    headers = Message()
    headers["Content-Disposition"] = part.headers.get("Content-Disposition", "")
    name = headers.get_param("name", header="Content-Disposition")
    if not name or not isinstance(name, str):
        raise ValueError("a part has no name")
    return name.partition("[")[0], headers.get_filename()


def _suffix(filename: str | None, form: Form) -> str:
    if filename is None:
        raise Refusal(400, "The field 'file' is text; send the file itself, as in -F file=@talk.mp3.", "file")
    if form.suffix is not None:
        raise Refusal(400, "The request has several recordings; send one in each request.", "file")
    suffix = PurePosixPath(filename).suffix.lower()
    return suffix if suffix in MEDIA_SUFFIXES else ""


def _check_size(count: int, limits: Limits) -> None:
    if count > limits.upload_bytes:
        message = f"The upload is over {size(limits.upload_bytes)}; compress the recording, or split it."
        raise Refusal(413, message, "file", "file_too_large")
