"""Transcribing one job and storing its result, so that the window never handles a whole transcript."""

import contextlib

from stillvoice import Engine, Progress, StillvoiceError, Transcript, Transcription, exports
from stillvoice.library import Library
from stillvoice.library.filing import file_transcript, filed_since
from stillvoice_app.processes.caller import Caller
from stillvoice_app.processes.messages import Filed, Passage, SegmentFound, Status, Transcribe

#: At most one: the last job's model stays loaded for the next.
_engines: dict[tuple[str, str], Engine] = {}
#: Results that a full disk refused, so that a retry has only to store them.
_unfiled: dict[object, Transcript] = {}


def transcribe(task: Transcribe, caller: Caller) -> Filed | Passage:
    if task.recipe.options.end is not None:
        passage = _run(task, caller)
        _discard_journals(task)
        return Passage(passage.segments)
    # Opened first, to learn before slow work whether the result can be kept.
    with Library() as library:
        if task.started and (entry_id := filed_since(library, task.media, task.started)):
            transcript = library.load(entry_id)
        else:
            key = _identity(task)
            transcript = _unfiled[key] = _unfiled.get(key) or _run(task, caller)
            entry_id = file_transcript(library, transcript, task.media, task.title, task.redo_of)
            del _unfiled[key]
    _discard_journals(task)
    if not task.export_formats:
        return Filed(entry_id)
    folder = task.export_folder or task.media.parent
    try:
        paths = exports.save_all(
            transcript, folder, task.media.stem, task.export_formats, style=task.subtitles
        )
    except StillvoiceError as error:
        return Filed(entry_id, export_problem=str(error))
    return Filed(entry_id, tuple(paths))


def _discard_journals(task: Transcribe) -> None:
    """This job's, and those of attempts with other options: they hold text."""
    from stillvoice.runs import journal  # late, since it loads NumPy

    if not task.keep_journals:
        journal.discard(task.media)


def _identity(task: Transcribe) -> object:
    changed = None
    with contextlib.suppress(OSError):
        changed = task.media.stat().st_mtime_ns
    return task.media, changed, task.recipe.model, task.recipe.options


def _run(task: Transcribe, caller: Caller) -> Transcript:
    run: Transcription | None = None
    told = Status()

    def on_progress(progress: Progress) -> None:
        nonlocal told
        if run and (status := _status(run)) != told:
            caller.send(told := status)
        caller.report(progress)

    engine, options = _engine(task.recipe.model, task.recipe.device), task.recipe.options
    run = engine.transcribe(task.media, options, on_progress=on_progress, cancel=caller.cancel, resume=True)
    run.keep_journal = True  # until the result is stored
    for segment in run:
        caller.send(SegmentFound(segment))
    return run.result()


def _status(run: Transcription) -> Status:
    # Notices about the whole job come last, where those about passages can't push them out.
    notices = sorted(run.notices, key=lambda notice: notice.start is None)[-5:]
    return Status(run.language, run.language_probability, tuple(notices))


def _engine(model: str, device: str) -> Engine:
    if (model, device) not in _engines:
        while _engines:
            _engines.popitem()[1].close()
        _engines[model, device] = Engine(model, device, download=False)
    return _engines[model, device]
