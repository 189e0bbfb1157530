"""Transcribing one job and storing its result, so that the window never handles a whole transcript."""

import contextlib
import os
from dataclasses import replace
from pathlib import Path

from stillvoice import Engine, Progress, StillvoiceError, Transcript, Transcription
from stillvoice.exports import DocumentStyle
from stillvoice.exports.origins import note_origin
from stillvoice.exports.receipts import Receipt
from stillvoice.exports.saving import render_all
from stillvoice.library import Library
from stillvoice.library.filing import file_transcript, filed_by
from stillvoice_app.processes.caller import Caller
from stillvoice_app.processes.messages import Filed, Passage, SegmentFound, Status, Transcribe

#: At most one: the last job's model stays loaded for the next.
_engines: dict[tuple[str, str, int | None], Engine] = {}
#: Results that a full disk refused, so that a retry has only to store them.
_unfiled: dict[object, Transcript] = {}


def transcribe(task: Transcribe, caller: Caller) -> Filed | Passage:
    if task.recipe.options.end is not None:
        passage = _run(task, caller)
        _discard_journals(task)
        return Passage(passage.segments, passage.model)
    media, identity = task.media, _status_of(task.media)
    with Library() as library:
        # Asked first, to learn before slow work whether the result can be kept.
        with library.changing():
            entry_id = filed_by(library, task.attempt)
        if entry_id:
            transcript = library.load(entry_id)
        else:
            key = task.media, identity and identity.st_mtime_ns, task.recipe.model, task.recipe.options
            transcript = _unfiled[key] = _unfiled.get(key) or _run(task, caller)
            entry_id = file_transcript(
                library,
                transcript,
                media,
                task.title,
                task.redo_of,
                task.attempt,
                translating=task.recipe.options.translate,
            )
            del _unfiled[key]
        if (media := _renamed(task.media, identity)) != task.media:
            library.relink(entry_id, media)
    _discard_journals(task)
    filed = Filed(entry_id, replaced=entry_id == task.redo_of)
    try:
        filed.exported = _export(task, transcript, media) if task.export_formats else ()
    except StillvoiceError as error:
        filed.export_problem = str(error)
    return filed


def _export(task: Transcribe, transcript: Transcript, media: Path) -> tuple[Path, ...]:
    """The window discards the receipt, once the job has left the stored queue."""
    receipt, folder = Receipt(task.attempt), Path(task.export_folder or media.parent)
    document = replace(task.documents or DocumentStyle(), recording=str(media))
    saved = receipt.saved() or receipt.save(
        render_all(transcript, task.export_formats, task.subtitles, document, task.export_offset),
        folder,
        media.stem,
    )
    note_origin(media, saved)
    return tuple(saved)


def _status_of(path: Path) -> os.stat_result | None:
    with contextlib.suppress(OSError, ValueError):
        return path.stat()
    return None


def _renamed(media: Path, was: os.stat_result | None) -> Path:
    """The recording's name now, if it was given another in its folder during the job."""
    if was and was.st_ino and not _status_of(media):
        with contextlib.suppress(OSError):
            for path in media.parent.iterdir():
                if (status := _status_of(path)) and os.path.samestat(status, was):
                    return path
    return media


def _discard_journals(task: Transcribe) -> None:
    """This job's, and those of attempts with other options: they hold text."""
    from stillvoice.runs import journal  # late, since it loads NumPy

    if not task.keep_journals:
        journal.discard(task.media)


def _run(task: Transcribe, caller: Caller) -> Transcript:
    transcription: Transcription | None = None
    told = Status()

    def on_progress(progress: Progress) -> None:
        nonlocal told
        if transcription and (status := _status(transcription)) != told:
            caller.send(told := status)
        caller.report(progress)

    engine, options = _engine(task.recipe.model, task.recipe.device, task.threads), task.recipe.options
    transcription = engine.transcribe(
        task.media, options, on_progress=on_progress, cancel=caller.cancel, resume=True
    )
    transcription.keep_journal = True  # until the result is stored
    for segment in transcription:
        caller.send(SegmentFound(segment))
    return transcription.result()


def _status(transcription: Transcription) -> Status:
    # Notices about the whole job come last, where those about passages can't push them out.
    notices = sorted(transcription.notices, key=lambda notice: notice.start is None)[-5:]
    return Status(transcription.language, transcription.language_probability, tuple(notices))


def _engine(model: str, device: str, threads: int | None) -> Engine:
    if (model, device, threads) not in _engines:
        while _engines:
            _engines.popitem()[1].close()
        _engines[model, device, threads] = Engine(model, device, download=False, threads=threads)
    return _engines[model, device, threads]
