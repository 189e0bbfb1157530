"""Everything that the usual job doesn't need."""

import os
import re
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFileDialog,
    QGridLayout,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QTabWidget,
    QWidget,
)

from stillvoice import OptionError
from stillvoice.exports import FORMATS
from stillvoice.options import CHINESE_SCRIPTS, DEVICES
from stillvoice.text.languages import language_code
from stillvoice_app.base.locale import tr, trc, trn
from stillvoice_app.gui import wording
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.settings.dictation_page import DictationPage
from stillvoice_app.gui.settings.lists import locale_list, model_list, preset_list
from stillvoice_app.gui.settings.server_page import ServerPage
from stillvoice_app.gui.widgets.actions import without_mnemonic
from stillvoice_app.gui.widgets.basics import (
    STRETCH,
    button,
    choice,
    column,
    field,
    form_layout,
    frame,
    label,
    row,
    scrolling,
    select,
)
from stillvoice_app.gui.widgets.dialogs import Dialog
from stillvoice_app.gui.widgets.wrapping import CheckBox
from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.settings import THEMES

MAX_GLOSSARY_TERMS = 2000

_GLOSSARY_HINT = tr(
    "Names and jargon that should be spelled your way. Put the most important first: "
    "a model that has no room for them all says which it saw."
)
_DEVICE_NAMES = {"auto": tr("The NPU if there is one"), "fastest": tr("Whichever is fastest")}
_DEVICE_HINT = tr(
    "An Intel NPU leaves the processor free for your other work. To find the fastest, the NPU, Intel "
    "graphics and the processor are timed once for each model. The processor steps in whenever it is needed."
)
#: What the smallest screen has room for.
_WIDEST_TABS = 584
_PAUSES = (0.5, 1.0, 2.0, 3.0, 5.0)
_BRANDS = {"md": "Markdown", "docx": "Word", "vtt": "WebVTT"}  # untranslated
_FORMAT_NAMES = {"txt": trc("file format", "Text"), **_BRANDS}
_SCRIPT_NAMES = {"simplified": trc("Chinese", "Simplified"), "traditional": trc("Chinese", "Traditional")}
_THEME_NAMES = {
    "system": trc("theme", "System"),
    "light": trc("theme", "Light"),
    "dark": trc("theme", "Dark"),
}
_LOCALE_HINT = tr(
    "Takes effect the next time that Stillvoice starts. It does not change the language of your transcripts."
)


class SettingsDialog(Dialog):
    def __init__(self, preferences: Preferences, models: ModelStore, parent: QWidget) -> None:
        super().__init__(tr("Settings"), parent)
        self._preferences = preferences
        self.model, self.preset = (
            model_list(models, preferences.now.model),
            preset_list(preferences.now.preset),
        )
        tabs = QTabWidget()
        tabs.setAccessibleName(tr("Settings pages"))
        tabs.addTab(self._transcription_page(), tr("&Transcription"))
        tabs.addTab(self._automation_page(), tr("&Automation"))
        tabs.addTab(self._computer_page(), tr("This &computer"))
        self.dictation = DictationPage(preferences.now)
        tabs.addTab(self.dictation, tr("&Dictation"))
        self.server = ServerPage(preferences.now)
        tabs.addTab(self.server, tr("&Other programs"))
        tabs.setUsesScrollButtons(False)
        if tabs.tabBar().sizeHint().width() > _WIDEST_TABS:  # Otherwise Qt would shorten some that fit.
            tabs.setElideMode(Qt.TextElideMode.ElideRight)
            for page in range(tabs.count()):
                tabs.setTabToolTip(page, without_mnemonic(tabs.tabText(page)))
        self.setLayout(column(tabs, self.problem, self.buttons(tr("Save")), margins=(20, 16)))
        self.fit(max(640, tabs.tabBar().sizeHint().width() + 40), 640)

    def _transcription_page(self) -> QWidget:
        settings = self._preferences.now
        self.glossary = QPlainTextEdit(tabChangesFocus=True, placeholderText=tr("One name or term a line"))
        self.glossary.setAccessibleName(tr("Glossary"))
        self.glossary.setPlainText("\n".join(settings.glossary))
        self.glossary.setFixedHeight(84)
        # Translators: a sentence about the recording, with an example of one.
        self.prompt = field(tr("Context"), tr("An interview about coastal erosion."), settings.prompt)
        names = ", ".join(map(wording.language_name, settings.candidates))
        self.candidates = field(tr("Languages to expect"), tr("Any language"), names)
        self.script = choice(tr("Chinese script"), ((name, _SCRIPT_NAMES[name]) for name in CHINESE_SCRIPTS))
        select(self.script, settings.chinese_script)
        self.translate = CheckBox(tr("Translate into English"), settings.translate)
        self.vad = CheckBox(tr("Speech detection: skip silence and music"), settings.vad)
        self.verbatim = CheckBox(tr("Verbatim: keep “um” and words that break off"), settings.verbatim)
        lengths = sorted({*_PAUSES, *filter(None, [settings.mark_pauses])})
        # Translators: pauses that are this many seconds long, or longer.
        pauses = ((str(s), tr("From {seconds} s on", seconds=wording.decimal(s))) for s in lengths)
        self.pauses = choice(tr("Mark pauses"), [("", tr("Never")), *pauses])
        select(self.pauses, str(settings.mark_pauses or ""))
        examples = [wording.language_name(code) for code in ("de", "fr")]
        return _page(
            (
                tr("Model"),
                self.model,
                tr("Automatic takes the best of your models for each language and task."),
            ),
            (tr("Preset"), self.preset, ""),
            (tr("Glossary"), self.glossary, _GLOSSARY_HINT),
            (tr("Context"), self.prompt, tr("A sentence whose subject and style a Whisper model follows.")),
            (
                tr("Languages to expect"),
                self.candidates,
                tr("Detection chooses only among these, such as: {languages}", languages=examples),
            ),
            (tr("Chinese script"), self.script, ""),
            (
                tr("Mark pauses"),
                self.pauses,
                tr("Writes their length into the text, as in: Yes. (2.5) I think so."),
            ),
            ("", column(self.verbatim, self.translate, self.vad), ""),
        )

    def _automation_page(self) -> QWidget:
        settings = self._preferences.now
        self.formats = {
            name: CheckBox(_FORMAT_NAMES.get(name, name.upper()), name in settings.export_formats)
            for name in FORMATS
        }
        grid = QGridLayout()
        for number, box in enumerate(self.formats.values()):
            grid.addWidget(box, *divmod(number, 4))
        self.export_folder = field(tr("Export folder"), tr("Beside each recording"), settings.export_folder)
        self.watched_folder = field(tr("Watched folder"), trc("folder", "None"), settings.watched_folder)
        return _page(
            (tr("Export as"), grid, tr("Written as each recording finishes. No file is ever overwritten.")),
            (tr("Export to"), self._folder_row(self.export_folder, tr("Choose the export folder")), ""),
            (
                tr("Watch a folder"),
                self._folder_row(self.watched_folder, tr("Choose the watched folder")),
                tr(
                    "While Stillvoice is open, each recording in this folder is transcribed once, "
                    "when it has finished copying."
                ),
            ),
        )

    def _computer_page(self) -> QWidget:
        settings = self._preferences.now
        self.device = choice(
            tr("Device"), ((name, _DEVICE_NAMES.get(name, name.upper())) for name in DEVICES)
        )
        select(self.device, settings.device)
        counts = sorted({*range(1, os.cpu_count() or 1), settings.threads or 1})
        self.threads = choice(
            tr("Processor threads"), [("", trc("threads", "All")), *((str(n), str(n)) for n in counts)]
        )
        select(self.threads, str(settings.threads or ""))
        self.theme = choice(tr("Theme"), ((name, _THEME_NAMES[name]) for name in THEMES))
        select(self.theme, settings.theme)
        self.window_language = locale_list(settings.locale)
        return _page(
            (tr("Device"), self.device, _DEVICE_HINT),
            (
                tr("Processor threads"),
                self.threads,
                tr(
                    "Fewer leave room for your other work. "
                    "A running job follows when you pause and resume it."
                ),
            ),
            (tr("Theme"), self.theme, ""),
            (tr("Language of the window"), self.window_language, _LOCALE_HINT),
        )

    def _folder_row(self, box: QLineEdit, spoken: str) -> QLayout:
        def browse() -> None:
            if folder := QFileDialog.getExistingDirectory(self, box.accessibleName(), box.text()):
                box.setText(str(Path(folder)))

        box.setClearButtonEnabled(True)
        choose = button(tr("Choose…"), browse)
        choose.setAccessibleName(spoken)
        return row(box, choose)

    def save(self) -> None:
        settings = self._preferences.now
        lines = (line.strip() for line in self.glossary.toPlainText().splitlines())
        glossary = tuple(dict.fromkeys(filter(None, lines)))
        if len(glossary) > MAX_GLOSSARY_TERMS:
            raise OptionError(
                trn(
                    "The glossary takes at most {count} term; remove some.",
                    "The glossary takes at most {count} terms; remove some.",
                    MAX_GLOSSARY_TERMS,
                )
            )
        self._preferences.update(
            model=self.model.currentData(),
            preset=self.preset.currentData(),
            glossary=glossary,
            prompt=self.prompt.text().strip(),
            candidates=_language_codes(self.candidates.text()),
            chinese_script=self.script.currentData(),
            translate=self.translate.isChecked(),
            vad=self.vad.isChecked(),
            verbatim=self.verbatim.isChecked(),
            mark_pauses=float(self.pauses.currentData() or 0) or None,
            export_formats=tuple(name for name, box in self.formats.items() if box.isChecked()),
            export_folder=_folder(self.export_folder, settings.export_folder),
            watched_folder=_folder(self.watched_folder, settings.watched_folder),
            device=self.device.currentData(),
            threads=int(self.threads.currentData() or 0) or None,
            theme=self.theme.currentData(),
            locale=self.window_language.currentData(),
            serves=self.server.switch.isChecked(),
            server_port=self.server.port.value(),
            **self.dictation.choices(),
        )
        self.dictation.apply_autostart()


def _language_codes(typed: str) -> tuple[str, ...]:
    """Of names in the window's language or in English, or of codes."""
    known = {name.casefold(): code for code, name in wording.LANGUAGES_BY_NAME}
    names = filter(None, map(str.strip, re.split("[,，、،]", typed)))
    return tuple(known.get(name.casefold()) or language_code(name) for name in names)


def _folder(box: QLineEdit, before: str) -> str:
    """An unchanged folder is kept even if its drive is unplugged."""
    text = box.text().strip()
    if text in ("", before):
        return text
    try:
        if (path := Path(text).expanduser().absolute()).is_dir():
            return str(path)
    except (OSError, RuntimeError):
        pass
    raise OptionError(tr("There is no folder {folder}; choose one that exists.", folder=text))


def _page(*rows: tuple[str, QWidget | QLayout, str]) -> QWidget:
    form = form_layout(14)
    form.setContentsMargins(0, 14, 8, 8)
    for caption, box, hint in rows:
        hints = [label(hint, "muted", scale=0.92, wrap=True)] if hint else []
        form.addRow(label(caption), column(box, *hints, spacing=5))
    return scrolling(frame(column(form, STRETCH)))
