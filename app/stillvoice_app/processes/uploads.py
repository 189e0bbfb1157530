"""The server's tasks. They store nothing: no journal, no export and no entry in the library."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import BinaryIO, cast

from stillvoice import Cancelled, Engine, ModelError, OptionError, Options, Progress, StillvoiceError
from stillvoice.audio import SAMPLE
from stillvoice.transcript.types import ABOUT_LANGUAGE
from stillvoice_app.processes.caller import Caller
from stillvoice_app.processes.messages import (
    Done,
    LoadModel,
    SegmentFound,
    ServedModel,
    Transcribed,
    TranscribeUpload,
)
from stillvoice_models.base.errors import describe_os_error

_WARM_UP_SECONDS = 3.0


def load_model(task: LoadModel, caller: Caller) -> Done:
    def report(progress: Progress) -> None:
        if progress.phase != "transcribing":
            caller.report(progress)

    engine = _engine(task.model)
    try:
        engine.load(report, caller.cancel)
    except ModelError:
        if not task.download:
            raise
        with Engine(task.model.name, "cpu") as downloading:
            downloading.load(report, caller.cancel)
    # Graphs compile on first use, which the first request should not wait for.
    engine.transcribe(
        SAMPLE, Options(end=_WARM_UP_SECONDS), on_progress=report, cancel=caller.cancel
    ).result()
    return Done()


def transcribe_upload(task: TranscribeUpload, caller: Caller) -> Transcribed:
    from stillvoice.audio.container import MediaFile  # late, since it loads PyAV

    with _received(caller) as upload:
        recording = MediaFile.holding(Path(f"upload{task.suffix}"), upload)
        transcription = _engine(task.model).transcribe(recording, task.options, cancel=caller.cancel)
        for segment in transcription:
            caller.send(SegmentFound(segment))
        transcript = transcription.result()
    # Clients show no notices, and would take these results for whole.
    notices = {notice.kind: notice.message for notice in transcript.notices}
    about_language = [notice.message for notice in transcript.notices if notice.kind in ABOUT_LANGUAGE]
    if not transcript.segments and about_language and "no_speech" not in notices:
        raise OptionError(about_language[-1])
    if "no_speakers" in notices:
        raise StillvoiceError(notices["no_speakers"])
    return Transcribed(transcript)


@cache
def _engine(model: ServedModel) -> Engine:
    """It never downloads, so that no request can."""
    return Engine(model.name, model.device, download=False, threads=model.threads, keep_models=True)


@contextmanager
def _received(caller: Caller) -> Iterator[BinaryIO]:
    """The `Audio` that follows a task. The engine would keep a copy of its own until its next job."""
    chunks = iter(caller.audio.get, b"")
    with ExitStack() as stack:
        try:
            file = stack.enter_context(tempfile.TemporaryFile())
            file.writelines(chunks)
            file.flush()
        except OSError as error:
            for _ in chunks:  # The rest would pile up in memory.
                pass
            problem = describe_os_error("Can't store the upload.", error, "Try again.")  # untranslated
            raise StillvoiceError(problem) from error
        if caller.cancel.is_set():
            raise Cancelled
        yield cast(BinaryIO, file)
