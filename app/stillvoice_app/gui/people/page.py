"""The people who are remembered, each with their transcripts and a search of what they say."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QWidget

from stillvoice import People, Person, StillvoiceError
from stillvoice.library import Entry, Hit, Library, speakers
from stillvoice.people.store import Store
from stillvoice_app.base import wording
from stillvoice_app.base.background import Background
from stillvoice_app.base.locale import tr, trn
from stillvoice_app.gui.sidebar import library_rows
from stillvoice_app.gui.sidebar.row_list import RowList
from stillvoice_app.gui.sidebar.rows import Row
from stillvoice_app.gui.widgets.basics import STRETCH, button, column, field, frame, label, row
from stillvoice_app.gui.widgets.message_tray import MessageTray
from stillvoice_app.gui.widgets.messages import PEOPLE, Kind, Message, Messages
from stillvoice_app.gui.widgets.name_box import NameBox
from stillvoice_app.gui.widgets.wrapping import wrapping_row

_ABOUT = tr("Their speech is named whenever speakers are found. Voices are kept only on this computer.")
_NOBODY = tr(
    "Nobody is remembered yet. Name a speaker in a transcript, and Stillvoice offers to remember their voice."
)
_LIST_WIDTH = 220


class PeoplePage(QWidget):
    #: An entry's id, and the moment to go to or None.
    opened = Signal(int, object)
    #: A person's name, and the new one.
    rename_wanted = Signal(str, str)
    forget_wanted = Signal(str)
    naming_wanted = Signal()
    failed = Signal(object)

    def __init__(self, library: Library, messages: Messages) -> None:
        super().__init__()
        self._path, self._messages = library.path, messages
        self._background = Background(self)
        self._marked: tuple[str, ...] = ()
        self._about = label(kind="muted", wrap=True)
        self._naming = button(tr("&Name them in all transcripts"), self.naming_wanted.emit)
        heading = wrapping_row(label(tr("People"), scale=1.4, bold=True), STRETCH, self._naming)

        self.people = RowList(tr("People"), _describe, lambda person: person.name)
        self.people.chosen.connect(self._look)
        self.people.add_command(tr("Rename"), "F2", lambda _: self._ask_name())
        self.people.add_command(tr("Forget…"), "Del", lambda _: self._want_forgetting())
        rename, forget = button(tr("&Rename"), self._ask_name), button(tr("&Forget…"), self._want_forgetting)

        self.search = field(tr("Search what this person says"))
        self.search.setClearButtonEnabled(True)
        self.search.setMaxLength(library_rows.MAX_QUERY_CHARACTERS)
        typing = QTimer(self, singleShot=True, interval=library_rows.TYPING_PAUSE_MS)
        typing.timeout.connect(self._look)
        self.search.textChanged.connect(lambda: typing.start())
        self._count = label(kind="section", scale=0.9, bold=True, shrinks=True)
        self._count.setContentsMargins(10, 4, 0, 0)
        # Translators: "Their" is of one person.
        self.entries = RowList(tr("Their transcripts"), library_rows.entry_row, lambda entry: entry.id)
        self.hits = RowList(
            # Translators: "they" is one person.
            tr("What they say"),
            lambda hit: library_rows.hit_row(hit, self._marked),
            lambda hit: hit,
            detail_lines=2,
        )
        self.hits.hide()
        # Not on `chosen`, since the arrow keys would then leave the page.
        self.entries.picked.connect(lambda: self._open(self.entries, lambda entry: (entry.id, None)))
        self.hits.picked.connect(lambda: self._open(self.hits, lambda hit: (hit.entry_id, hit.start)))

        left = frame(column(row(rename, forget), self.people, spacing=6, grow=self.people))
        left.setFixedWidth(max(_LIST_WIDTH, left.minimumSizeHint().width()))
        right = frame(column(self.search, self._count, self.entries, self.hits, spacing=6))
        self._lists = frame(row(left, right, spacing=16, grow=right))
        body = column(heading, self._about, 4, self._lists, spacing=6, margins=(20, 14), grow=self._lists)
        body.addStretch()
        tray = MessageTray(messages, frame(body))
        tray.left.connect(self.setFocus)
        self.setLayout(column(tray))

    def refresh(self, chosen: str | None = None) -> None:
        try:
            people, damaged = People().list(), Store().damaged()
        except StillvoiceError as error:
            people, damaged = [], 0
            self.failed.emit(error)
        warning = Message(wording.damaged_voices(damaged), Kind.WARNING, about=PEOPLE)
        self._messages.keep(self, *[warning] * bool(damaged))
        self.people.set_items(people)
        if people and (chosen or not self.people.selected()):
            self.people.mark(chosen or people[0].name)
        self._about.setText(_ABOUT if people else _NOBODY)
        self._naming.setEnabled(bool(people))
        self._lists.setVisible(bool(people))
        self._look()

    def focusInEvent(self, event: QFocusEvent) -> None:
        # A focus proxy would hide the buttons before the list from the Tab key.
        if self.people.isVisible():
            self.people.setFocus()

    def _chosen(self) -> str | None:
        return next((person.name for person in self.people.selected()), None)

    def _look(self) -> None:
        self._background.abandon()
        if not (name := self._chosen()):
            return
        self.search.setPlaceholderText(tr("Search what {name} says", name=name))
        words, path = self.search.text().strip(), self._path

        def find() -> list[Hit] | list[Entry]:
            with Library(path) as library:
                if words:
                    return library.search(words, library_rows.MAX_HITS + 1, speaker=name)
                return speakers.entries_of(library, name)

        self._background.run(find, partial(self._show, words), self.failed.emit)

    def _show(self, words: str, found: list[Hit] | list[Entry]) -> None:
        self._marked = library_rows.marked_words(words)
        self.entries.set_items([] if words else found)
        self.hits.set_items(found[: library_rows.MAX_HITS] if words else [])
        self.entries.setVisible(not words)
        self.hits.setVisible(bool(words))
        spoken = trn("Speaks in {count} transcript", "Speaks in {count} transcripts", len(found))
        spoken = spoken if found else tr("No transcript has this name")
        self._count.setText(library_rows.matches(len(found)) if words else spoken)

    def _open(self, rows: RowList, place: Callable[..., tuple[int, float | None]]) -> None:
        for item in rows.selected() or rows.rows.items[rows.currentIndex().row() :][:1]:
            self.opened.emit(*place(item))

    def _ask_name(self) -> None:
        if name := self._chosen():
            index = self.people.selectedIndexes()[0]
            self.people.scrollTo(index)
            place = self.people.visualRect(index)
            place.setHeight(place.height() * 2 // 3)
            keep = partial(self.rename_wanted.emit, name)
            NameBox(self.people.viewport(), place, tr("The person's name"), name, keep)

    def _want_forgetting(self) -> None:
        if name := self._chosen():
            self.forget_wanted.emit(name)


def _describe(person: Person) -> Row:
    known = trn("Known from {count} recording", "Known from {count} recordings", person.recordings)
    return Row(person.name, known, tip=person.name)
