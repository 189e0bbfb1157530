"""The manual's window. It needs no network and no browser."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QTextCursor
from PySide6.QtWidgets import QListWidget, QWidget

from stillvoice_app.base.locale import tr
from stillvoice_app.gui.help.keys import keys_title
from stillvoice_app.gui.help.pages import ROOT, PageView, read_pages
from stillvoice_app.gui.widgets.actions import command
from stillvoice_app.gui.widgets.basics import column, field, frame, row
from stillvoice_app.gui.widgets.dialogs import Dialog

#: Stands for the page that is made from the window's commands.
KEYS = Path("keys")


class Manual(Dialog):
    def __init__(self, keys: str, parent: QWidget) -> None:
        """`keys` is the list of keys, in HTML."""
        super().__init__(tr("Stillvoice manual"), parent)
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self._texts = {KEYS: keys, **read_pages()}
        self._pages, self._page = list(self._texts), KEYS
        self.search = field(tr("Find in the manual"))
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._find_next)
        command(self, tr("Find in the manual"), self.search.setFocus, "Ctrl+F")
        self.contents, self.view = QListWidget(), PageView()
        self.contents.setObjectName("contents")
        self.contents.setAccessibleName(tr("Pages"))
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        titles = (text.partition("\n")[0].lstrip("# ") for text in list(self._texts.values())[1:])
        self.contents.addItems([keys_title(), *titles])
        for place in range(self.contents.count()):
            self.contents.item(place).setSizeHint(QSize(0, self.fontMetrics().height() + 12))
        self.contents.currentRowChanged.connect(lambda place: self.turn_to(self._pages[place]))
        self.view.anchorClicked.connect(self._follow)
        side = frame(column(self.search, self.contents, margins=(10, 12)), "sidebar")
        side.setFixedWidth(240)
        for english in (self.contents, self.view):
            english.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        self.setLayout(row(side, self.view, spacing=0))
        self.resize(min(980, parent.width()), min(700, parent.height()))

    def turn_to(self, page: Path, anchor: str = "") -> None:
        self._page = page if page in self._texts else KEYS
        with QSignalBlocker(self.contents):
            self.contents.setCurrentRow(self._pages.index(self._page))
        if self._page == KEYS:
            self.view.show_html(self._texts[KEYS])
        else:
            self.view.show_markdown(self._texts[self._page], anchor)

    def _follow(self, link: QUrl) -> None:
        page = (self._page.parent / link.path()).resolve() if link.path() else self._page
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
        elif page in self._texts:
            self.turn_to(page, link.fragment())

    def _narrow(self, words: str) -> None:
        for place, text in enumerate(self._texts.values()):
            self.contents.setRowHidden(place, words.strip().lower() not in " ".join(text.lower().split()))

    def _find_next(self) -> None:
        """On this page, and then on the next ones that hold the words."""
        words, here = self.search.text().strip(), self._pages.index(self._page)
        for step in range(1, len(self._pages) + 1):
            if not words or self.view.find(words):
                return
            if not self.contents.isRowHidden(place := (here + step) % len(self._pages)):
                self.turn_to(self._pages[place])
                self.view.moveCursor(QTextCursor.MoveOperation.Start)
        self.view.find(words)


def page_named(name: str) -> Path:
    return ROOT / "docs" / f"{name}.md"
