"""Backing up the library, repairing it, and deleting from it."""

from contextlib import ExitStack
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QMessageBox

from stillvoice import StillvoiceError
from stillvoice.library import DamagedLibrary, Entry, Library, database
from stillvoice_app.base.background import Background
from stillvoice_app.base.locale import shown, tr, trn
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.widgets.dialogs import confirm, message_box
from stillvoice_app.gui.widgets.messages import Kind, Message
from stillvoice_app.jobs.deleting import Deletion
from stillvoice_app.processes.messages import Failed
from stillvoice_models.base.phrases import sentences

BACK_UP_EVERY_MS = 20_000
#: One turn of backing up, which is also the longest that it holds up closing.
_BACK_UP_SECONDS = 1.0
_LOSSES_SHOWN = 3
_REPAIRING = tr("The library is damaged, and is being repaired…")


class LibraryUpkeep:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._background = Background(parts, writes=True)
        #: Ends the reservation of the library, during a repair.
        self._repairing: ExitStack | None = None
        self._backups = QTimer(parts, interval=BACK_UP_EVERY_MS)
        self._backups.timeout.connect(self._back_up)
        parts.library_panel.delete_wanted.connect(self._delete)
        parts.library_panel.failed.connect(self._report)
        parts.queue.failed.connect(self._on_job_failed)
        parts.area.pane_made.connect(lambda pane: pane.failed.connect(self._report))

    def start(self) -> None:
        """A library that doesn't even open is repaired without asking, since that loses nothing."""
        self._backups.start()
        try:
            self._parts.library.entries()
        except DamagedLibrary:
            self._repair()
        except StillvoiceError:
            pass  # The list of transcripts says why.

    def close(self) -> None:
        self._background.finish()
        self._backups.stop()
        self._parts.area.flush()
        self._back_up()
        self._background.finish()

    def _back_up(self) -> None:
        def turn() -> bool:
            with Library(self._parts.library.path) as library:
                return library.back_up(_BACK_UP_SECONDS)

        def failed(error: StillvoiceError) -> None:
            # A full disk is reported by whatever else needs it, and the next turn tries again.
            if isinstance(error, DamagedLibrary):
                self._backups.stop()
                self._report(error)

        def done(whole: bool) -> None:
            self._backups.setInterval(BACK_UP_EVERY_MS if whole else round(2000 * _BACK_UP_SECONDS))

        if not self._background.busy:
            self._background.run(turn, done, failed)

    def _delete(self, entries: list[Entry]) -> None:
        parts = self._parts
        question = (
            tr("Delete the transcript “{title}” for good?", title=entries[0].title)
            if len(entries) == 1
            else trn(
                "Delete {count} transcript for good?", "Delete {count} transcripts for good?", len(entries)
            )
        )
        question = sentences(question, tr("Your own files and your exports are kept."))
        if database.damaged_files(parts.library.path):
            damaged = tr("The damaged library that a repair kept is deleted too, as it may hold the text.")
            question = sentences(question, damaged)
        try:
            count = len(Deletion(parts.library, entries, parts.queue.jobs).recordings)
            also = QCheckBox(
                trn(
                    "Also delete the recording that Stillvoice made",
                    "Also delete the {count} recordings that Stillvoice made",
                    count,
                )
            )
            if not confirm(parts.library_panel, tr("Delete"), question, also if count else None):
                return
            with_recordings = also.isChecked()
            # Anew, since jobs went on while the question was open.
            deletion = Deletion(parts.library, entries, parts.queue.jobs)
            for entry in entries:
                parts.library_panel.deleting.emit(entry)
                parts.area.close_entry(entry.id)
            parts.queue.remove(*deletion.jobs, keep_text=False)
            deletion.carry_out(with_recordings=with_recordings)
        except StillvoiceError as error:
            self._report(error)
        parts.library_panel.refresh()

    def _on_job_failed(self, failure: Failed) -> None:
        if failure.library_damaged:
            self._report(DamagedLibrary(self._parts.library.path))

    def _report(self, error: StillvoiceError) -> None:
        damaged = isinstance(error, DamagedLibrary) or isinstance(error.__cause__, DamagedLibrary)
        if not self._repairing:
            self._parts.messages.warn(str(error), (tr("Repair it"), self._repair) if damaged else None)

    def _repair(self) -> None:
        """Edits that can't be saved now wait in the pane, and go into the repaired library."""
        from stillvoice.library.repair import repair

        if self._repairing:
            return
        parts, self._repairing = self._parts, ExitStack()
        parts.area.flush()
        parts.queue.hold()
        parts.library.close()
        self._repairing.enter_context(database.reserved(parts.library.path))
        self._set_usable(False)
        parts.messages.keep(self, Message(_REPAIRING, Kind.WORK))
        self._background.run(
            partial(repair, parts.library.path),
            lambda outcome: self._on_repaired(outcome.summary(), outcome.losses),
            lambda error: self._on_repaired(str(error), []),
        )

    def _on_repaired(self, summary: str, losses: list[str]) -> None:
        assert self._repairing
        self._repairing.close()
        parts, self._repairing = self._parts, None
        parts.messages.keep(self)
        summary, losses = shown(summary), list(map(shown, losses))

        def show_all() -> None:
            # Translators: a noun, the title of the report on a repair.
            box = message_box(parts.area, QMessageBox.Icon.NoIcon, tr("Repair"), summary)
            box.setDetailedText("\n".join(losses))
            box.exec()
            box.deleteLater()

        # Translators: on a button, to list the transcripts that are damaged.
        text = trn("Show all {count}", "Show all {count}", len(losses))
        offer = (text, show_all) if len(losses) > _LOSSES_SHOWN else None
        parts.messages.warn("\n".join([summary, *losses[:_LOSSES_SHOWN]]), offer)
        self._set_usable(True)
        if parts.area.entry_id is not None:
            parts.area.reload(parts.area.entry_id)
        parts.library_panel.refresh()
        parts.queue.release()
        self._backups.start()

    def _set_usable(self, usable: bool) -> None:
        for part in (self._parts.sidebar, self._parts.sidebar.rail, self._parts.area):
            part.setEnabled(usable)
