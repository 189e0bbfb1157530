"""Deleting from the library, and replacing one that is damaged."""

from stillvoice import StillvoiceError
from stillvoice.library import DamagedLibrary, Entry
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.widgets.dialogs import confirm
from stillvoice_app.processes.messages import Failed


class LibraryUpkeep:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        parts.library_panel.deleting.connect(self._before_deleting)
        parts.library_panel.failed.connect(self._report)
        parts.queue.failed.connect(self._on_job_failed)
        parts.area.pane_made.connect(lambda pane: pane.failed.connect(self._report))

    def _before_deleting(self, entry: Entry) -> None:
        queue = self._parts.queue
        self._parts.area.close_entry(entry.id)
        queue.remove(*(job for job in queue.jobs if job.redo_of == entry.id))
        if entry.media:
            queue.discard_journals(entry.media)

    def _on_job_failed(self, failure: Failed) -> None:
        if failure.library_damaged:
            self._report(DamagedLibrary(self._parts.library.path))

    def _report(self, error: StillvoiceError) -> None:
        damaged = isinstance(error, DamagedLibrary)
        self._parts.banner.warn(str(error), ("Set it aside", self._start_afresh) if damaged else None)

    def _start_afresh(self) -> None:
        parts = self._parts
        question = "Your latest edits could not be saved; Export still has them. Go on and lose them?"
        if not (parts.area.flush() or confirm(parts.area, "Set it aside", question)):
            self._report(DamagedLibrary(parts.library.path))
            return
        parts.queue.pause(*parts.queue.jobs)
        parts.queue.stop_worker()
        parts.area.show_welcome()
        parts.area.discard_pane()
        try:
            parts.banner.warn(
                f"A new library was started; the damaged one is kept as {parts.library.start_afresh()}."
            )
        except StillvoiceError as error:
            parts.banner.warn(str(error))
        parts.library_panel.refresh()
