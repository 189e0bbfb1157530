"""The saved transcripts in the sidebar, and the search across them."""

from PySide6.QtCore import QDate, QEvent, QLocale, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QInputDialog, QLineEdit, QListView, QWidget

from stillvoice import StillvoiceError
from stillvoice.library import Entry, Hit, Library
from stillvoice.text.timecodes import short_timecode
from stillvoice_app.base.background import Background
from stillvoice_app.gui import wording
from stillvoice_app.gui.sidebar.row_list import RowList
from stillvoice_app.gui.sidebar.rows import Row
from stillvoice_app.gui.widgets.basics import column, field, icon, label
from stillvoice_app.gui.widgets.dialogs import confirm

MAX_HITS = 200
MAX_QUERY_CHARACTERS = 200
_TYPING_PAUSE_MS = 150


class LibraryPanel(QWidget):
    #: An entry's id, and the moment to go to or None.
    opened = Signal(int, object)
    #: An entry that is about to be deleted, so that it can be closed.
    deleting = Signal(object)
    renamed = Signal(int)
    swap_wanted = Signal(int)
    again_wanted = Signal(int)
    failed = Signal(object)

    def __init__(self, library: Library) -> None:
        super().__init__()
        self._library = library
        self._background = Background(self)
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._typing.timeout.connect(self._search)
        self.search = field("Search all transcripts")
        self.search.setClearButtonEnabled(True)
        self.search.setMaxLength(MAX_QUERY_CHARACTERS)
        self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.search.installEventFilter(self)
        self._heading = label("Library", "section", scale=0.9, bold=True)
        self._heading.setContentsMargins(10, 4, 0, 0)
        self._empty = label(kind="muted", wrap=True)
        self._empty.setContentsMargins(10, 4, 10, 0)
        self.entries = RowList("Library", _describe_entry, lambda entry: entry.id)
        self.entries.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.entries.chosen.connect(lambda entry: self.opened.emit(entry.id, None))
        self.entries.add_command("Rename…", "F2", lambda entries: self._rename(entries[0]))
        self.entries.add_command(
            "Transcribe again…", "F5", lambda entries: self.again_wanted.emit(entries[0].id)
        )
        self._swap = self.entries.add_command(
            "Bring back the replaced text", "Shift+F5", lambda entries: self.swap_wanted.emit(entries[0].id)
        )
        self.entries.selectionModel().selectionChanged.connect(self._enable_commands)
        self.entries.add_command("Delete…", "Del", self._delete)
        self.hits = RowList(
            "Search results", self._describe_hit, lambda hit: (hit.entry_id, hit.start), detail_lines=2
        )
        self.hits.chosen.connect(lambda hit: self.opened.emit(hit.entry_id, hit.start))
        self.hits.hide()
        self.setLayout(column(self.search, 4, self._heading, self._empty, self.entries, self.hits, spacing=4))

    def refresh(self) -> None:
        try:
            self.entries.set_items(self._library.entries())
        except StillvoiceError as error:
            self.failed.emit(error)
        self._enable_commands()
        self._search()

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

    def _enable_commands(self) -> None:
        self._swap.setEnabled([entry.replaced for entry in self.entries.selected()] == [True])

    def _search(self) -> None:
        self._background.abandon()
        if not (query := self.search.text().strip()):
            self.hits.set_items([])
            self._show(self.entries, "Library", "Finished transcripts are kept here.")
            return
        path = self._library.path

        def find() -> list[Hit]:
            with Library(path) as library:
                return library.search(query, MAX_HITS + 1)

        self._background.run(find, self._on_found, self.failed.emit)

    def _on_found(self, hits: list[Hit]) -> None:
        self.hits.set_items(hits[:MAX_HITS])
        count = f"First {MAX_HITS}" if len(hits) > MAX_HITS else str(len(hits) or "No")
        heading = f"{count} {'match' if len(hits) == 1 else 'matches'}"
        self._show(self.hits, heading, "Try fewer or shorter words.")

    def _describe_hit(self, hit: Hit) -> Row:
        words = tuple(self.search.text().replace('"', " ").split())
        return Row(hit.title, hit.snippet, short_timecode(hit.start), tip=hit.snippet, marked=words)

    def _show(self, shown: RowList, heading: str, if_empty: str) -> None:
        for view in (self.entries, self.hits):
            view.setVisible(view is shown)
        self._heading.setText(heading)
        self._empty.setText(if_empty)
        self._empty.setVisible(not shown.rows.items)

    def _rename(self, entry: Entry) -> None:
        title, accepted = QInputDialog.getText(self, "Rename", "Title", text=entry.title)
        if accepted:
            try:
                self._library.rename(entry.id, title)
            except StillvoiceError as error:
                self.failed.emit(error)
            self.refresh()
            self.renamed.emit(entry.id)

    def _delete(self, entries: list[Entry]) -> None:
        what = f"the transcript “{entries[0].title}”" if len(entries) == 1 else f"{len(entries)} transcripts"
        if confirm(self, "Delete", f"Delete {what} for good? Recordings and exported files are kept."):
            try:
                for entry in entries:
                    self.deleting.emit(entry)
                    self._library.delete(entry.id)
            except StillvoiceError as error:
                self.failed.emit(error)
            self.refresh()


def _describe_entry(entry: Entry) -> Row:
    day = QDate(entry.created.year, entry.created.month, entry.created.day)
    today = QDate.currentDate()
    when = QLocale().toString(day, "d MMM" if day.year() == today.year() else "d MMM yyyy")
    language = wording.written_language(entry.language, entry.translated_from)
    facts = wording.joined("Partial" if entry.partial else "", wording.span(entry.duration), language)
    return Row(entry.title, facts, "Today" if day == today else when, tip=str(entry.media or entry.title))
