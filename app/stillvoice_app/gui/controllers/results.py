"""Showing what jobs and Record have made."""

from collections.abc import Callable

from PySide6.QtWidgets import QApplication

from stillvoice import StillvoiceError
from stillvoice.editing.operations import heard_in
from stillvoice.library.filing import entry_for
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.controllers.redo import Redo
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.widgets.messages import RECORD, Kind, Message, folder_offer
from stillvoice_app.jobs.job import Job
from stillvoice_app.processes.messages import Filed, Passage
from stillvoice_models.base.phrases import sentences


class Results:
    def __init__(self, parts: Parts, redo: Redo) -> None:
        self._parts, self._redo = parts, redo
        parts.queue.filed.connect(self._on_filed)
        parts.queue.failed.connect(self._on_failed)
        parts.queue.passage_redone.connect(self._on_passage)
        parts.queue.text_kept.connect(self._on_text_kept)
        parts.library_panel.swap_wanted.connect(self._swap_back)
        parts.area.pane_made.connect(lambda pane: pane.current.draft.edited.connect(self._on_edited))
        parts.record.stored.connect(self._on_recorded)
        parts.record.recovered.connect(
            lambda entry_id: self._offer_redo(entry_id, _recovered, everywhere=True)
        )

    def _on_filed(self, job: Job, filed: Filed) -> None:
        area, messages = self._parts.area, self._parts.messages
        self._parts.library_panel.refresh()
        (area.show_entry if area.job is job else area.reload)(filed.entry_id)
        if self._parts.sidebar.isHidden() and area.entry_id != filed.entry_id:
            messages.tell(_stored(job.title), (tr("Open"), lambda: area.show_entry(filed.entry_id)))
        if filed.replaced:
            back = tr("Bring back the old text"), lambda: self._swap_back(filed.entry_id)
            news = tr("The text of “{title}” was replaced.", title=job.title)
            messages.keep((Kind.OFFER, filed.entry_id))
            messages.keep((self, filed.entry_id), Message(news, Kind.OFFER, (back,), filed.entry_id))
        if filed.export_problem:
            missed = tr("“{title}” is in the library but was not exported.", title=job.title)
            messages.warn(sentences(missed, filed.export_problem), about=filed.entry_id)
        if not self._parts.queue.jobs:
            QApplication.alert(area.window())
            for path in filed.exported[:1]:
                messages.tell(tr("Exported {file}.", file=path), folder_offer(tr("Show folder"), path.parent))

    def _on_edited(self) -> None:
        """Whoever corrects the new text has chosen it."""
        self._parts.messages.keep((self, self._parts.area.entry_id))

    def _on_failed(self) -> None:
        """The queue shows it, but not while it is folded away."""
        parts = self._parts
        if parts.sidebar.isHidden() and not (parts.area.job and parts.area.job.state.stopped):
            parts.messages.warn(
                tr("A recording could not be transcribed."), (tr("Show the queue"), parts.columns.reveal)
            )

    def _on_text_kept(self, job: Job, entry_id: int) -> None:
        area = self._parts.area
        self._parts.library_panel.refresh()
        area.reload(entry_id)
        news = tr("The text of “{title}” so far is in the library, marked as partial.", title=job.title)
        self._parts.messages.tell(news, (tr("Open"), lambda: area.show_entry(entry_id)))

    def _swap_back(self, entry_id: int) -> None:
        self._parts.messages.keep((self, entry_id))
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
            if fresh:
                parts.area.pane.current.add_passage_model(job.redo_of, passage.model)
        else:
            parts.messages.warn(
                tr(
                    "“{title}” was not updated: its transcript is gone or has another recording.",
                    title=job.title,
                )
            )

    def _on_recorded(self, entry_id: int) -> None:
        is_watched = self._parts.area.page is self._parts.record.page
        self._parts.messages.hand_over(RECORD, entry_id, everywhere=not is_watched)
        self._offer_redo(entry_id, _stored, everywhere=False)
        if is_watched:
            self._parts.area.show_entry(entry_id)

    def _offer_redo(self, entry_id: int, news: Callable[[str], str], *, everywhere: bool) -> None:
        self._parts.library_panel.refresh()
        entry = self._parts.library.entry(entry_id)
        action = (
            tr("Transcribe at full quality")
            if self._parts.library.segments(entry_id, 0, 1)
            else tr("Transcribe it")
        )
        action = tr("Transcribe with speakers") if entry.call else action
        offer = action, lambda: self._redo.whole(entry_id)
        self._parts.messages.offer(news(entry.title), offer, about=entry_id, everywhere=everywhere)


def _stored(title: str) -> str:
    return tr("“{title}” is in the library.", title=title)


def _recovered(title: str) -> str:
    return tr("“{title}” was interrupted, and has been recovered into the library.", title=title)
