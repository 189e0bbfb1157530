"""Taking many transcripts out of the library and bringing them in: export, backup and restore."""

from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QCheckBox, QFileDialog, QMenu

from stillvoice import People, StillvoiceError
from stillvoice.library import Library, backup_file, exporting, restoring
from stillvoice_app.base.background import Background
from stillvoice_app.base.wording import transcripts
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.widgets.actions import item
from stillvoice_app.gui.widgets.dialogs import confirm
from stillvoice_app.gui.widgets.messages import Kind, Message, folder_offer

T = TypeVar("T")
_BACKUPS = f"Stillvoice backups (*{backup_file.SUFFIX})"


class LibraryFiles:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._background = Background(parts, writes=True)
        parts.library_panel.export_menu_opened.connect(self._fill_formats)

    def back_up(self) -> None:
        parts = self._parts
        suggestion = Path(self._folder(), f"Stillvoice library {date.today()}{backup_file.SUFFIX}")
        chosen, _ = QFileDialog.getSaveFileName(parts.area, "Back up the library", str(suggestion), _BACKUPS)
        if not chosen:
            return
        # The dialog asked about replacing the name as typed, not one with a suffix added.
        as_typed = chosen.lower().endswith(backup_file.SUFFIX)
        path = Path(chosen if as_typed else chosen + backup_file.SUFFIX)
        voices = QCheckBox("Also back up the remembered &voices")
        question = "Remembered voices are personal data, so a backup holds them only if you ask."
        if _has_people() and not confirm(parts.area, "Back up", question, voices):
            return
        write = partial(backup_file.write, path=path, overwrite=as_typed, voices=voices.isChecked())

        def done(count: int) -> None:
            news = f"Backed up {transcripts(count)} to {path.name}. Recordings are not in it."
            parts.messages.tell(news, folder_offer("Show folder", path.parent))

        self._run("Backing up the library…", write, done)

    def restore(self) -> None:
        kinds = f"{_BACKUPS};;Libraries (*.sqlite);;All files (*)"
        chosen, _ = QFileDialog.getOpenFileName(self._parts.area, "Restore a backup", self._folder(), kinds)
        if chosen:
            self._restore(Path(chosen), keep_both=False)

    def close(self) -> None:
        self._background.finish()

    def _restore(self, path: Path, *, keep_both: bool) -> None:
        def done(outcome: restoring.Restored) -> None:
            messages, both = self._parts.messages, ("Keep both", partial(self._restore, path, keep_both=True))
            if outcome.added:
                self._parts.library_panel.folders.choose(None)
            show = messages.warn if outcome.differing or outcome.damaged else messages.tell
            show(outcome.summary(), both if outcome.differing else None)

        self._run(f"Restoring {path.name}…", partial(restoring.restore, path=path, keep_both=keep_both), done)

    def _fill_formats(self, menu: QMenu) -> None:
        from stillvoice_app.gui.review.export.exporting import NAMES  # late, as the review pane is

        for name, text in NAMES.items():
            item(menu, f"{text}…\t.{name}", partial(self._export, name))
        menu.addSeparator()
        item(menu, "Document layout…", lambda: self._parts.area.pane.exporting.edit_layout())
        self._parts.area.pane.exporting.add_offset_item(menu)

    def _export(self, name: str) -> None:
        parts = self._parts
        ids, settings = [entry.id for entry in parts.library_panel.entries.selected()], parts.preferences.now
        title = f"Export {transcripts(len(ids))}"
        if not (chosen := QFileDialog.getExistingDirectory(parts.area, title, self._folder())):
            return
        parts.preferences.update(last_export_folder=chosen)
        folder, styles = Path(chosen), (settings.subtitles, settings.documents)
        self._run(
            f"Exporting {transcripts(len(ids))}…",
            lambda library: list(
                exporting.export(library, ids, folder, [name], *styles, offset=settings.export_offset)
            ),
            lambda saved: parts.messages.tell(
                f"Exported {transcripts(len(saved))} to {folder}.", folder_offer("Show folder", folder)
            ),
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
