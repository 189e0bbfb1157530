"""The heading of the library's list, whose menu chooses the folder and the order."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu

from stillvoice.library import Entry, folders
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.actions import item
from stillvoice_app.gui.widgets.basics import scaled
from stillvoice_app.gui.widgets.painted import FlatButton, menu_text

_ORDERS = {
    "newest": tr("Newest first"),
    "oldest": tr("Oldest first"),
    "title": tr("Title"),
    "longest": tr("Longest first"),
}
_UNFILED = tr("In no folder")
_SHOWN_CHARACTERS = 22


class FolderButton(FlatButton):
    #: Another folder or order is to be shown.
    chosen = Signal()
    #: These two concern the folder that is shown.
    rename_wanted = Signal()
    remove_wanted = Signal()

    def __init__(self, preferences: Preferences) -> None:
        super().__init__(tip=tr("Choose the folder and the order"), fill=self._fill, shrinks=True)
        self.setFont(scaled(self.font(), 0.9, bold=True))
        self._preferences = preferences
        #: The folders that there are.
        self.names: list[str] = []
        #: None for all transcripts, and "" for those in no folder.
        self.folder: str | None = None

    def arrange(self, entries: list[Entry]) -> list[Entry]:
        """Those to show, in order. A folder that has gone gives way to the whole library."""
        settings, self.names = self._preferences.now, folders.names(entries)
        there = bool(self.names) and any(entry.folder == settings.library_folder for entry in entries)
        self.folder = settings.library_folder if there else None
        if entries and self.folder != settings.library_folder:
            self._preferences.update(library_folder=None)
        name = tr("Library") if self.folder is None else self.folder or _UNFILED
        self.setText(menu_text(name, _SHOWN_CHARACTERS))
        self.setAccessibleName(tr("Folder and order: {folder}", folder=name))
        return folders.in_order(folders.inside(entries, self.folder), settings.library_order)

    def choose(self, folder: str | None) -> None:
        self._preferences.update(library_folder=folder)
        self.chosen.emit()

    def _sort(self, order: str) -> None:
        self._preferences.update(library_order=order)
        self.chosen.emit()

    def _fill(self, menu: QMenu) -> None:
        menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        item(menu, tr("All transcripts"), partial(self.choose, None), checked=self.folder is None)
        for name in [*self.names, ""] if self.names else ():
            item(menu, menu_text(name or _UNFILED), partial(self.choose, name), checked=self.folder == name)
        if not self.names:
            menu.addAction(tr("Right-click a transcript to make a folder")).setEnabled(False)
        menu.addSeparator()
        sorting, now = menu.addMenu(tr("Sort by")), self._preferences.now.library_order
        for order, text in _ORDERS.items():
            item(sorting, text, partial(self._sort, order), checked=order == now)
        if self.folder:
            item(menu, tr("Rename this folder…"), self.rename_wanted.emit)
            item(menu, tr("Remove this folder, keeping its transcripts"), self.remove_wanted.emit)
