"""Saying how far the work on a saved transcript has got."""

from typing import Any

from stillvoice_app.base.locale import tr
from stillvoice_app.gui.widgets.messages import Kind, Message, Messages
from stillvoice_app.jobs.entry_worker import EntryWorker


def report_progress(work: EntryWorker[Any], messages: Messages, doing: str, downloading: str = "") -> None:
    """From now on, in a message of that transcript's."""

    def refresh() -> None:
        if not (task := work.task):
            messages.keep(work)
            return
        text = downloading if work.progress and work.progress.phase == "downloading" else doing
        fraction = work.progress.fraction if work.progress else None
        cancel = tr("Cancel"), work.worker.cancel
        messages.keep(work, Message(text, Kind.WORK, (cancel,), task.entry_id, fraction=fraction))

    work.progressed.connect(refresh)
