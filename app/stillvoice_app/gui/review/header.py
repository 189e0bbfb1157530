"""The title, what is known about the transcript, and its notices."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, groupby

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QWidget

from stillvoice import Notice, Transcript
from stillvoice.library.entries import MAX_TITLE_CHARACTERS
from stillvoice_app.gui.review import notices
from stillvoice_app.gui.widgets.actions import drop_down, item
from stillvoice_app.gui.widgets.basics import button, column, frame, label, plain_tip, row, scaled
from stillvoice_app.gui.widgets.painted import MARGIN, FlatButton, QuietLabel, menu_text
from stillvoice_app.gui.wording import LANGUAGES_BY_NAME, device_name, joined, span, written_language

COMMON_LANGUAGES = frozenset({"ar", "zh", "nl", "en", "fr", "de", "hi", "it", "ja", "ko", "pt", "ru", "es"})
#: Below this, the header asks whether the language is right.
UNSURE_LANGUAGE = 0.6


class _Title(QLineEdit):
    """Reads as a heading, and is renamed by typing in it."""

    def __init__(self) -> None:
        super().__init__(maxLength=MAX_TITLE_CHARACTERS)
        self.saved = ""
        self.setAccessibleName("Title")
        self.setAcceptDrops(False)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
        self.setFont(scaled(self.font(), 1.5, bold=True))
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
    language_chosen = Signal(str)
    translation_wanted = Signal()
    #: A notice with a time was chosen.
    moment_chosen = Signal(float)
    #: The start and end of a stretch that the warning names.
    gap_chosen = Signal(float, float)

    def __init__(self, copy: Callable[[], None], fill_exports: Callable[[QMenu], None]) -> None:
        super().__init__()
        self._details = Transcript(())
        self.title = _Title()
        self.copy_button = button("Copy", copy, tip="Copy the whole transcript (Ctrl+Shift+C)")
        self.export_button: QPushButton = button(
            "Export…",
            lambda: drop_down(self.export_button, fill_exports),
            "primary",
            "Export (Ctrl+E)",
        )
        self.language = FlatButton(tip="Transcribe again in another language", fill=self._fill_languages)
        self.notes = FlatButton(fill=self._fill_notes)
        #: Leads from a transcript to its translation and back.
        self.counterpart = FlatButton()
        self.counterpart.hide()
        self.facts = QuietLabel()
        self.facts.setMinimumHeight(self.language.sizeHint().height())
        self.warning = label(wrap=True, shrinks=True)
        self.gap_button = button("Go there", self._visit_gap, "link")
        self._gaps: Iterator[tuple[float, float]] = iter(())
        self._banner = frame(
            row(self.warning, self.gap_button, margins=(10, 6), grow=self.warning), "message"
        )
        self._banner.setProperty("warning", True)
        facts = row(self.language, 8, self.facts, self.counterpart, self.notes, spacing=0, grow=self.facts)
        top = row(self.title, self.copy_button, self.export_button)
        self.setLayout(column(top, facts, self._banner, spacing=2, margins=(MARGIN - 8, 14, MARGIN, 6)))

    def show_details(self, title: str, details: Transcript, *, running: bool, edited: bool) -> None:
        self._details = details
        self.title.show_title(title)
        self.title.setReadOnly(running)
        self.export_button.setEnabled(not running)
        self.language.setVisible(not running)
        self.language.setText(_language(details))
        self.language.setAccessibleName(f"Language: {_language(details)}")
        model = details.model.replace("\\", "/").rstrip("/").rpartition("/")[2]
        facts = joined(span(details.duration), model and f"{model} model", device_name(details.device))
        self.facts.setText("You can listen now, and edit once it is finished." if running else facts)
        warnings = notices.warnings(details, edited=edited)
        probability = details.language_probability
        if details.language and probability is not None and probability < UNSURE_LANGUAGE:
            warnings.append("The language is a guess; if it is wrong, choose the right one above.")
        self.warning.setText("\n".join(warnings))
        self._banner.setVisible(bool(warnings))
        gaps = [] if edited else notices.gaps(details)
        self._gaps = cycle(gaps)
        self.gap_button.setText("Go there" if len(gaps) == 1 else "Go to the next")
        self.gap_button.setVisible(bool(gaps))
        listed = notices.lasting(details)
        count = len(listed)
        self.notes.setText(f"{count} notice{'s' if count != 1 else ''}")
        self.notes.setVisible(count > 0)
        self.notes.setToolTip(plain_tip("\n".join(notice.message for notice in listed[:8])))

    def _fill_languages(self, menu: QMenu) -> None:
        if self._details.language != "en":
            item(menu, "Translate into English", self.translation_wanted.emit)
            menu.addSeparator()
        menu.addAction("Transcribe again in").setEnabled(False)
        for code, name in LANGUAGES_BY_NAME:
            if code in COMMON_LANGUAGES and code != (self._details.translated_from or self._details.language):
                item(menu, name, partial(self.language_chosen.emit, code))
        menu.addSeparator()
        ranges = ("A–E", "F–K", "L–M", "N–S", "T–Z")
        for letters, languages in groupby(
            LANGUAGES_BY_NAME, lambda entry: next(r for r in ranges if entry[1][0] <= r[-1])
        ):
            submenu = menu.addMenu(f"All languages {letters}")
            for code, name in languages:
                item(submenu, name, partial(self.language_chosen.emit, code))

    def _fill_notes(self, menu: QMenu) -> None:
        menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        for notice in notices.lasting(self._details):
            item(menu, menu_text(" ".join(notice.message.split()), 160), partial(self._visit, notice))

    def _visit_gap(self) -> None:
        self.gap_chosen.emit(*next(self._gaps))

    def _visit(self, notice: Notice) -> None:
        if notice.start is not None:
            self.moment_chosen.emit(notice.start)


def _language(details: Transcript) -> str:
    name = written_language(details.language, details.translated_from) or "No language"
    probability = details.language_probability
    return name if probability is None or not details.language else f"{name} ({probability:.0%} sure)"
