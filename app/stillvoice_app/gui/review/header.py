"""The title, and under it how the transcript was made and who speaks."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QWidget

from stillvoice import Transcript
from stillvoice.library.entries import MAX_TITLE_CHARACTERS
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.widgets.actions import drop_down, item, with_keys
from stillvoice_app.gui.widgets.basics import button, column, row, scaled
from stillvoice_app.gui.widgets.painted import MARGIN, FlatButton, menu_text
from stillvoice_app.gui.wording import LANGUAGES_BY_NAME, joined, made_with, span, sure_of, written_language

COMMON_LANGUAGES = frozenset({"ar", "zh", "nl", "en", "fr", "de", "hi", "it", "ja", "ko", "pt", "ru", "es"})
_LANGUAGES_IN_A_MENU = 20


class _Title(QLineEdit):
    """Reads as a heading, and is renamed by typing in it."""

    def __init__(self) -> None:
        super().__init__(maxLength=MAX_TITLE_CHARACTERS)
        self.saved = ""
        self.setAccessibleName(tr("Title"))
        self.setAcceptDrops(False)
        side = Qt.AlignmentFlag.AlignRight if self.isRightToLeft() else Qt.AlignmentFlag.AlignLeft
        self.setAlignment(side | Qt.AlignmentFlag.AlignAbsolute)
        self.setFont(scaled(self.font(), 1.35, bold=True))
        self.setStyleSheet(
            "QLineEdit { background: transparent; border: 1px solid transparent; border-radius: 6px;"
            " padding: 2px 5px; }"
            "QLineEdit:hover { border-color: palette(mid); } QLineEdit:focus { border-color: palette(link); }"
        )

    def show_title(self, title: str) -> None:
        self.saved = title
        self.setText(title)
        self.setCursorPosition(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.show_title(self.saved)
        super().keyPressEvent(event)


class Header(QWidget):
    #: With a language's code, or "auto".
    language_chosen = Signal(str)
    translation_wanted = Signal()

    def __init__(
        self, copy: Callable[[], None], fill_exports: Callable[[QMenu], None], speakers: QWidget
    ) -> None:
        super().__init__()
        #: None while a job is running.
        self._details: Transcript | None = None
        self.title = _Title()
        tip = with_keys(tr("Copy the whole transcript"), "Ctrl+Shift+C")
        # Translators: a verb, on a button.
        self.copy_button = button(tr("Copy"), copy, tip=tip)
        self.export_button: QPushButton = button(
            tr("Export…"),
            lambda: drop_down(self.export_button, fill_exports),
            "primary",
            with_keys(tr("Export"), "Ctrl+E"),
        )
        tip = tr("Transcribe again in another language")
        self.language = FlatButton(tip=tip, fill=self._fill_languages, shrinks=True)
        tip = tr("See how this was made, and transcribe it again another way")
        self.facts = FlatButton("info", text=tr("How it was made"), tip=tip, shrinks=True)
        #: Leads from a transcript to its translation and back.
        self.counterpart = FlatButton(shrinks=True)
        self.counterpart.hide()
        facts = row(self.language, self.facts, self.counterpart, speakers, spacing=2, grow=speakers)
        top = row(self.title, self.copy_button, self.export_button, spacing=6)
        self.setLayout(column(top, facts, spacing=0, margins=(MARGIN - 8, 7, MARGIN - 8, 1)))

    def show_details(self, title: str, details: Transcript, *, running: bool) -> None:
        self._details = None if running else details
        self.title.show_title(title)
        self.title.setReadOnly(running)
        for control in (self.export_button, self.facts):
            control.setEnabled(not running)
        name = written_language(details.language, details.translated_from)
        facts = joined(span(details.duration), made_with(details.model, details.device))
        self.show_facts(sure_of(name, details.language_probability) or tr("Language unknown"), facts)

    def show_facts(self, language: str, facts: str) -> None:
        self.language.setText(language)
        self.language.setAccessibleName(tr("Language: {language}", language=language))
        self.facts.setText(menu_text(facts, 80))
        self.facts.setAccessibleName(tr("How it was made: {facts}", facts=facts))

    def _fill_languages(self, menu: QMenu) -> None:
        details = self._details
        if details and details.language != "en":
            item(menu, tr("Translate into English"), self.translation_wanted.emit)
            menu.addSeparator()
        menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        # Translators: headings in a menu, above the names of languages.
        menu.addAction(tr("Transcribe again in") if details else tr("Start again in")).setEnabled(False)
        item(menu, tr("The language that is detected"), partial(self.language_chosen.emit, "auto"))
        for code, name in LANGUAGES_BY_NAME:
            if code in COMMON_LANGUAGES and not (
                details and code == (details.translated_from or details.language)
            ):
                item(menu, name, partial(self.language_chosen.emit, code))
        menu.addSeparator()
        for start in range(0, len(LANGUAGES_BY_NAME), _LANGUAGES_IN_A_MENU):
            languages = LANGUAGES_BY_NAME[start : start + _LANGUAGES_IN_A_MENU]
            first, last = languages[0][1], languages[-1][1]
            # Translators: a submenu, with the first and the last language in it.
            submenu = menu.addMenu(tr("All languages: {first} to {last}", first=first, last=last))
            for code, name in languages:
                item(submenu, name, partial(self.language_chosen.emit, code))
