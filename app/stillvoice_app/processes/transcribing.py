"""Transcribing one job and storing its result, so that the window never handles a whole transcript."""

import contextlib
import threading
from collections.abc import Callable
from pathlib import Path

from stillvoice import Engine, exports
from stillvoice.errors import StillvoiceError
from stillvoice.library import Library
from stillvoice.library.filing import file_transcript, filed_since
from stillvoice.options import Options
from stillvoice.runs import journal
from stillvoice.runs.transcription import Transcription
from stillvoice.transcript import Transcript
from stillvoice.transcript.serialization import notice_to_dict, segment_to_dict
from stillvoice_app.processes import Message, Send
from stillvoice_models.base.progress import Progress

Report = Callable[[Progress], None]

#: At most one: the last job's model stays loaded for the next.
_engines: dict[tuple[str, str], Engine] = {}
#: Results that a full disk refused, so that a retry has only to store them.
_unstored: dict[str, Transcript] = {}


def transcribe(request: Message, send: Send, report: Report, cancel: threading.Event) -> Message:
    source = Path(request["source"])
    if request["options"]["end"] is not None:
        passage = _run(request, send, report, cancel)
        _discard_journals(request)
        return {"segments": [segment_to_dict(segment) for segment in passage.segments]}
    # Opened first, to learn before slow work whether the result can be kept.
    with Library() as library:
        if request["started"] and (entry_id := filed_since(library, source, request["started"])):
            transcript = library.load(entry_id)
        else:
            key = _identity(request)
            transcript = _unstored[key] = _unstored.get(key) or _run(request, send, report, cancel)
            entry_id = file_transcript(library, transcript, source, request["title"], request["redo_of"])
            del _unstored[key]
    _discard_journals(request)
    result: Message = {"entry_id": entry_id}
    if export := request["export"]:
        folder, style = export["folder"] or source.parent, exports.SubtitleStyle(**export["style"])
        try:
            paths = exports.save_all(transcript, folder, source.stem, export["formats"], style=style)
            result["exported"] = [str(path) for path in paths]
        except StillvoiceError as error:
            result["export_problem"] = str(error)
    return result


def _discard_journals(request: Message) -> None:
    """This job's, and those of attempts with other options: they hold text."""
    if request["last_for_source"]:
        journal.discard(request["source"])


def _identity(request: Message) -> str:
    changed = None
    with contextlib.suppress(OSError):
        changed = Path(request["source"]).stat().st_mtime_ns
    return repr((request["source"], changed, request["model"], request["options"]))


def _run(request: Message, send: Send, report: Report, cancel: threading.Event) -> Transcript:
    engine = _engine(request["model"], request["device"])
    options = Options(**request["options"])
    run: Transcription | None = None
    told: Message = {}

    def on_progress(progress: Progress) -> None:
        nonlocal told
        if run and (status := _status(run)) != told:
            send(told := status)
        report(progress)

    run = engine.transcribe(request["source"], options, on_progress=on_progress, cancel=cancel, resume=True)
    run.keep_journal = True  # until the result is stored
    for segment in run:
        send({"event": "segment", "segment": segment_to_dict(segment)})
    return run.result()


def _status(run: Transcription) -> Message:
    # Notices about the whole job come last, where those about passages can't push them out.
    notices = sorted(run.notices, key=lambda notice: notice.start is None)[-5:]
    return {
        "event": "status",
        "language": run.language,
        "language_probability": run.language_probability,
        "notices": [notice_to_dict(notice) for notice in notices],
    }


def _engine(model: str, device: str) -> Engine:
    if (model, device) not in _engines:
        while _engines:
            _engines.popitem()[1].close()
        _engines[model, device] = Engine(model, device, download=False)
    return _engines[model, device]
