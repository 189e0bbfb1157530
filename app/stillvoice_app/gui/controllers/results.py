"""Showing what jobs and Record have made."""

from PySide6.QtWidgets import QApplication

from stillvoice import StillvoiceError
from stillvoice.editing.operations import heard_in
from stillvoice.library.filing import entry_for
from stillvoice_app.gui.controllers.redo import Redo
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.widgets.banner import folder_offer
from stillvoice_app.jobs.job import Job
from stillvoice_app.processes.messages import Filed, Passage

_RECOVERED = "was interrupted, and has been recovered into the library"


class Results:
    def __init__(self, parts: Parts, redo: Redo) -> None:
        self._parts, self._redo = parts, redo
        parts.queue.filed.connect(self._on_filed)
        parts.queue.passage_redone.connect(self._on_passage)
        parts.queue.text_kept.connect(self._on_text_kept)
        parts.library_panel.swap_wanted.connect(self._swap_back)
        parts.record.stored.connect(self._on_recorded)
        parts.record.recovered.connect(lambda entry_id: self._offer_redo(entry_id, _RECOVERED))

    def _on_filed(self, job: Job, filed: Filed) -> None:
        area, banner = self._parts.area, self._parts.banner
        self._parts.library_panel.refresh()
        (area.show_entry if area.job is job else area.reload)(filed.entry_id)
        if filed.replaced:
            undo = "Undo", lambda: self._swap_back(filed.entry_id)
            banner.offer(f"The text of “{job.title}” was replaced.", undo)
        if filed.export_problem:
            banner.warn(f"“{job.title}” is in the library but was not exported. {filed.export_problem}")
        if not self._parts.queue.jobs:
            QApplication.alert(area.window())
            for path in filed.exported[:1]:
                banner.tell(f"Exported {path}.", folder_offer("Show folder", path.parent))

    def _on_text_kept(self, job: Job, entry_id: int) -> None:
        area = self._parts.area
        self._parts.library_panel.refresh()
        area.reload(entry_id)
        news = f"The text of “{job.title}” so far is in the library, marked as partial."
        self._parts.banner.tell(news, ("Open", lambda: area.show_entry(entry_id)))

    def _swap_back(self, entry_id: int) -> None:
        if self._parts.area.flush():
            try:
                self._parts.library.swap_back(entry_id)
            except StillvoiceError as error:
                self._parts.library_panel.failed.emit(error)
            self._parts.library_panel.refresh()
            self._parts.area.reload(entry_id)

    def _on_passage(self, job: Job, passage: Passage) -> None:
        parts, options = self._parts, job.recipe.options
        assert job.redo_of is not None and options.end is not None
        if parts.area.job is job:
            parts.area.show_entry(job.redo_of, options.start)
        if entry_for(parts.library, job.redo_of, job.media):
            fresh = heard_in(job.stretches, passage.segments) if job.stretches else passage.segments
            parts.area.pane.apply_redo(job.redo_of, options.start, options.end, fresh, job.stretches)
        else:
            parts.banner.warn(
                f"“{job.title}” was not updated: its transcript is gone or has another recording."
            )

    def _on_recorded(self, entry_id: int) -> None:
        self._offer_redo(entry_id, "is in the library")
        if self._parts.area.page is self._parts.record.page:
            self._parts.area.show_entry(entry_id)

    def _offer_redo(self, entry_id: int, news: str) -> None:
        self._parts.library_panel.refresh()
        entry = self._parts.library.entry(entry_id)
        action = "Redo at full quality" if self._parts.library.segments(entry_id, 0, 1) else "Transcribe it"
        action = "Transcribe with speakers" if entry.call else action
        self._parts.banner.offer(f"“{entry.title}” {news}.", (action, lambda: self._redo.whole(entry_id)))
