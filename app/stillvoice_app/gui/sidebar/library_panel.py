"""The saved transcripts in the sidebar, and the search across them."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListView, QMenu, QWidget

from stillvoice import StillvoiceError
from stillvoice.library import Entry, Hit, Library, folders, labels
from stillvoice_app.base.background import Background
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.sidebar import library_rows
from stillvoice_app.gui.sidebar.folder_button import FolderButton
from stillvoice_app.gui.sidebar.library_rows import MAX_HITS
from stillvoice_app.gui.sidebar.row_list import RowList
from stillvoice_app.gui.widgets.actions import item, refilled_menu
from stillvoice_app.gui.widgets.basics import STRETCH, column, field, icon, label, row
from stillvoice_app.gui.widgets.name_box import NameBox
from stillvoice_app.gui.widgets.painted import menu_text


class LibraryPanel(QWidget):
    #: An entry's id, and the moment to go to or None.
    opened = Signal(int, object)
    #: An entry that is about to be deleted, so that it can be closed.
    deleting = Signal(object)
    #: With the selected entries.
    delete_wanted = Signal(object)
    replace_wanted = Signal(object)
    renamed = Signal(int)
    swap_wanted = Signal(int)
    again_wanted = Signal(int)
    translation_wanted = Signal(int)
    #: With the menu of formats for the selection, which is to be filled.
    export_menu_opened = Signal(object)
    refreshed = Signal()
    failed = Signal(object)

    def __init__(self, library: Library, preferences: Preferences) -> None:
        super().__init__()
        self._library = library
        #: All the entries, whichever folder is shown.
        self.listed: list[Entry] = []
        #: The words to mark in the hits, in every spelling.
        self._marked: tuple[str, ...] = ()
        self._background = Background(self)
        self._typing = QTimer(self, singleShot=True, interval=library_rows.TYPING_PAUSE_MS)
        self._typing.timeout.connect(self._search)
        self.search = field(tr("Search all transcripts"))
        self.search.setClearButtonEnabled(True)
        self.search.setMaxLength(library_rows.MAX_QUERY_CHARACTERS)
        self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.search.installEventFilter(self)
        self._heading = label(tr("Library"), "section", scale=0.9, bold=True)
        self._heading.setContentsMargins(10, 4, 0, 0)
        self.folders = FolderButton(preferences)
        self.folders.chosen.connect(self._arrange)
        self.folders.rename_wanted.connect(lambda: self._ask_folder(self._shown(), self.folders.folder or ""))
        self.folders.remove_wanted.connect(lambda: self._move(self._shown(), ""))
        self._empty = label(kind="muted", wrap=True)
        self._empty.setContentsMargins(10, 4, 10, 0)
        self.entries = RowList(tr("Library"), library_rows.entry_row, lambda entry: entry.id)
        self.entries.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.entries.chosen.connect(lambda entry: self.opened.emit(entry.id, None))
        self._add_commands()
        self.hits = RowList(
            tr("Search results"),
            lambda hit: library_rows.hit_row(hit, self._marked),
            lambda hit: hit,
            detail_lines=2,
        )
        self.hits.chosen.connect(self._open_hit)
        self.hits.hide()
        heading = row(self.folders, self._heading, STRETCH, spacing=0, margins=(2, 0))
        self.setLayout(column(self.search, heading, self._empty, self.entries, self.hits, spacing=4))

    def _add_commands(self) -> None:
        add = self.entries.add_command
        add(tr("Rename"), "F2", lambda entries: self._rename(entries[0]))
        submenus = (tr("Move to folder"), self._fill_folders), (tr("Export"), self.export_menu_opened.emit)
        for title, fill in submenus:
            menu = refilled_menu(self, fill)
            menu.setTitle(title)
            self.entries.addAction(menu.menuAction())
        self._translate = add(
            tr("Translate into English"),
            "Ctrl+F5",
            lambda entries: self.translation_wanted.emit(entries[0].id),
        )
        add(tr("Transcribe again…"), "F5", lambda entries: self.again_wanted.emit(entries[0].id))
        self._swap = add(
            tr("Bring back the replaced text"),
            "Shift+F5",
            lambda entries: self.swap_wanted.emit(entries[0].id),
        )
        add(tr("Replace a name…"), "", self.replace_wanted.emit)
        add(tr("Delete…"), "Del", self.delete_wanted.emit)
        self.entries.selectionModel().selectionChanged.connect(self._enable_commands)

    def refresh(self) -> None:
        try:
            self.listed = self._library.entries()
        except StillvoiceError as error:
            self.failed.emit(error)
        self._arrange()
        self._search()
        self.refreshed.emit()

    def catch_up(self) -> None:
        """With what other programs have done. A fault has been reported by whatever else met it."""
        with suppress(StillvoiceError):
            if self._library.entries() != self.listed:
                self.refresh()

    def mark(self, entry_id: int | None) -> None:
        """Select the transcript that is open, leaving the folder that is shown if it is not there."""
        if entry_id in {entry.id for entry in self.listed} - {entry.id for entry in self._shown()}:
            self.folders.choose(None)
        self.entries.mark(*([] if entry_id is None else [entry_id]))
        if entry_id is not None:
            self.entries.scrollTo(self.entries.currentIndex())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            shown = self.entries if self.hits.isHidden() else self.hits
            if event.key() == Qt.Key.Key_Escape:
                self.search.clear()
                return True
            if event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter) and shown.rows.items:
                shown.setCurrentIndex(shown.rows.index(0))
                shown.setFocus()
                return True
        return False

    def _shown(self) -> list[Entry]:
        return list(self.entries.rows.items)

    def _arrange(self) -> None:
        self.entries.set_items(self.folders.arrange(self.listed))
        self._enable_commands()

    def _enable_commands(self) -> None:
        self._translate.setEnabled([entry.language != "en" for entry in self.entries.selected()] == [True])
        self._swap.setEnabled([entry.replaced for entry in self.entries.selected()] == [True])

    def _search(self) -> None:
        self._background.abandon()
        if not (query := self.search.text().strip()):
            self.hits.set_items([])
            self._show(self.entries, "", tr("Finished transcripts are kept here."))
            return
        path = self._library.path

        def find() -> list[Hit]:
            with Library(path) as library:
                return library.search(query, MAX_HITS + 1)

        self._background.run(find, self._on_found, self.failed.emit)

    def _on_found(self, hits: list[Hit]) -> None:
        self._marked = library_rows.marked_words(self.search.text())
        self.hits.set_items(hits[:MAX_HITS])
        self._show(self.hits, library_rows.matches(len(hits)), tr("Try fewer or shorter words."))

    def _open_hit(self, hit: Hit) -> None:
        self.opened.emit(hit.entry_id, None if hit.kind == labels.TITLE else hit.start)

    def _show(self, shown: RowList, heading: str, if_empty: str) -> None:
        for view in (self.entries, self.hits):
            view.setVisible(view is shown)
        self._heading.setText(heading)
        self._heading.setVisible(shown is self.hits)
        self.folders.setVisible(shown is self.entries)
        self._empty.setText(if_empty)
        self._empty.setVisible(not shown.rows.items)

    def _rename(self, entry: Entry) -> None:
        def keep(title: str) -> None:
            self._change(lambda: self._library.rename(entry.id, title))
            self.renamed.emit(entry.id)

        self.entries.scrollTo(index := self.entries.rows.index(self._shown().index(entry)))
        place = self.entries.visualRect(index)
        place.setHeight(place.height() * 2 // 3)
        NameBox(self.entries.viewport(), place, tr("Title"), entry.title, keep)

    def _fill_folders(self, menu: QMenu) -> None:
        entries = self.entries.selected()
        held = {entry.folder for entry in entries}
        menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        for name in self.folders.names:
            item(menu, menu_text(name), partial(self._move, entries, name), checked=held == {name})
        menu.addSeparator()
        item(menu, tr("New folder…"), partial(self._ask_folder, entries))
        if any(held):
            item(menu, tr("No folder"), partial(self._move, entries, ""))

    def _ask_folder(self, entries: list[Entry], old: str = "") -> None:
        place = self.folders.geometry()
        place.setLeft(0)
        place.setRight(self.width())
        NameBox(
            self,
            place,
            tr("The folder's name"),
            old,
            lambda name: self._move(entries, name, follow=bool(old)),
        )

    def _move(self, entries: list[Entry], folder: str, *, follow: bool = False) -> None:
        def move() -> None:
            name = folders.move(self._library, (entry.id for entry in entries), folder)
            if follow:
                self.listed = self._library.entries()
                self.folders.choose(name)

        self._change(move)

    def _change(self, change: Callable[[], object]) -> None:
        try:
            change()
        except StillvoiceError as error:
            self.failed.emit(error)
        self.refresh()
