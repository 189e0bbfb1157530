"""The server's tasks. They store nothing: no journal, no export and no entry in the library."""

from typing import IO, cast

from stillvoice import Cancelled, Engine, ModelError, Options
from stillvoice.audio import SAMPLE
from stillvoice_app.processes.caller import Caller
from stillvoice_app.processes.messages import Done, LoadModel, SegmentFound, Transcribed, TranscribeUpload
from stillvoice_app.processes.transcribing import kept_engine

_WARM_UP_SECONDS = 3.0


def load_model(task: LoadModel, caller: Caller) -> Done:
    name, device, threads = task.model.name, task.model.device, task.model.threads
    engine = kept_engine(name, device, threads)
    try:
        engine.load(caller.report, caller.cancel)
    except ModelError:
        if not task.download:
            raise
        # The kept engine never downloads, so that no request can.
        with Engine(name, "cpu") as downloading:
            downloading.load(caller.report, caller.cancel)
    # Graphs compile on first use, which the first request should not wait for.
    engine.transcribe(SAMPLE, Options(end=_WARM_UP_SECONDS), cancel=caller.cancel).result()
    return Done()


def transcribe_upload(task: TranscribeUpload, caller: Caller) -> Transcribed:
    from stillvoice.audio.sources import rereadable  # late, since it loads NumPy

    recording = rereadable(cast(IO[bytes], _Upload(caller)), name=f"upload{task.suffix}")
    engine = kept_engine(task.model.name, task.model.device, task.model.threads)
    transcription = engine.transcribe(recording, task.options, cancel=caller.cancel)
    for segment in transcription:
        caller.send(SegmentFound(segment))
    return Transcribed(transcription.result())


class _Upload:
    """The `Audio` that follows a task, as a stream."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller

    def read(self, size: int) -> bytes:
        chunk = self._caller.audio.get()
        if self._caller.cancel.is_set():
            raise Cancelled
        return chunk
