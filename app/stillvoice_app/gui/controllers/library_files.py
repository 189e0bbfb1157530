"""Taking many transcripts out of the library and bringing them in: export, backup and restore."""

from collections.abc import Callable, Sized
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QCheckBox, QFileDialog, QMenu

from stillvoice import People, StillvoiceError
from stillvoice.library import Library, backup_file, exporting, restoring
from stillvoice_app.base.background import Background
from stillvoice_app.base.locale import present, tr, trn
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.widgets.actions import item
from stillvoice_app.gui.widgets.dialogs import confirm
from stillvoice_app.gui.widgets.messages import Kind, Message, folder_offer
from stillvoice_app.gui.wording import ALL_FILES, file_filter

T = TypeVar("T")
_BACKUPS = file_filter(tr("Stillvoice backups"), [backup_file.SUFFIX])


class LibraryFiles:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._background = Background(parts, writes=True)
        parts.library_panel.export_menu_opened.connect(self._fill_formats)

    def back_up(self) -> None:
        parts = self._parts
        # Translators: the name of a backup's file.
        name = tr("Stillvoice library {date}", date=date.today().isoformat())
        suggestion = Path(self._folder(), name + backup_file.SUFFIX)
        chosen, _ = QFileDialog.getSaveFileName(
            parts.area, tr("Back up the library"), str(suggestion), _BACKUPS
        )
        if not chosen:
            return
        # The dialog asked about replacing the name as typed, not one with a suffix added.
        as_typed = chosen.lower().endswith(backup_file.SUFFIX)
        path = Path(chosen if as_typed else chosen + backup_file.SUFFIX)
        voices = QCheckBox(tr("Also back up the remembered &voices"))
        question = tr("Remembered voices are personal data, so a backup holds them only if you ask.")
        if _has_people() and not confirm(parts.area, tr("Back up"), question, voices):
            return
        write = partial(backup_file.write, path=path, overwrite=as_typed, voices=voices.isChecked())

        def done(count: int) -> None:
            news = trn(
                "Backed up {count} transcript to {file}. Recordings are not in it.",
                "Backed up {count} transcripts to {file}. Recordings are not in it.",
                count,
                file=path.name,
            )
            parts.messages.tell(news, folder_offer(tr("Show folder"), path.parent))

        self._run(tr("Backing up the library…"), write, done)

    def restore(self) -> None:
        kinds = ";;".join([_BACKUPS, file_filter(tr("Libraries"), [".sqlite"]), ALL_FILES])
        chosen, _ = QFileDialog.getOpenFileName(
            self._parts.area, tr("Restore a backup"), self._folder(), kinds
        )
        if chosen:
            self._restore(Path(chosen), keep_both=False)

    def close(self) -> None:
        self._background.finish()

    def _restore(self, path: Path, *, keep_both: bool) -> None:
        def done(outcome: restoring.Restored) -> None:
            messages = self._parts.messages
            both = tr("Keep both"), partial(self._restore, path, keep_both=True)
            if outcome.added:
                self._parts.library_panel.folders.choose(None)
            show = messages.warn if outcome.differing or outcome.damaged else messages.tell
            show(outcome.summary(), both if outcome.differing else None)

        doing = tr("Restoring {file}…", file=path.name)
        self._run(doing, partial(restoring.restore, path=path, keep_both=keep_both), done)

    def _fill_formats(self, menu: QMenu) -> None:
        from stillvoice_app.gui.review.export.exporting import NAMES  # late, as the review pane is

        for name, text in NAMES.items():
            item(menu, f"{text}…\t.{name}", partial(self._export, name))
        menu.addSeparator()
        item(menu, tr("Document layout…"), lambda: self._parts.area.pane.exporting.edit_layout())
        self._parts.area.pane.exporting.add_offset_item(menu)

    def _export(self, name: str) -> None:
        parts = self._parts
        ids, settings = [entry.id for entry in parts.library_panel.entries.selected()], parts.preferences.now
        title = trn("Export {count} transcript", "Export {count} transcripts", len(ids))
        if not (chosen := QFileDialog.getExistingDirectory(parts.area, title, self._folder())):
            return
        parts.preferences.update(last_export_folder=chosen)
        folder = Path(chosen)
        styles = settings.subtitles, replace(settings.documents, locale=present().name)

        def done(saved: Sized) -> None:
            news = trn(
                "Exported {count} transcript to {folder}.",
                "Exported {count} transcripts to {folder}.",
                len(saved),
                folder=folder,
            )
            parts.messages.tell(news, folder_offer(tr("Show folder"), folder))

        self._run(
            trn("Exporting {count} transcript…", "Exporting {count} transcripts…", len(ids)),
            lambda library: list(
                exporting.export(library, ids, folder, [name], *styles, offset=settings.export_offset)
            ),
            done,
        )

    def _folder(self) -> str:
        return self._parts.preferences.now.last_export_folder or str(Path.home())

    def _run(self, doing: str, work: Callable[[Library], T], done: Callable[[T], object]) -> None:
        """Only once the latest edits are saved, so that they are part of it."""
        parts, path = self._parts, self._parts.library.path

        def perform() -> T:
            with Library(path) as library:
                return work(library)

        def end(report: Callable[..., object], result: T | StillvoiceError) -> None:
            parts.messages.keep(doing)
            parts.library_panel.refresh()
            report(result)

        if parts.area.flush():
            parts.messages.keep(doing, Message(doing, Kind.WORK))
            self._background.run(perform, partial(end, done), partial(end, parts.library_panel.failed.emit))


def _has_people() -> bool:
    try:
        return bool(People().list())
    except StillvoiceError:
        return False
