"""Everything that the usual job doesn't need."""

import os
from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QFileDialog,
    QFormLayout,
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
from stillvoice_app.gui import wording
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.settings.dictation_page import DictationPage
from stillvoice_app.gui.settings.lists import model_list, preset_list
from stillvoice_app.gui.settings.server_page import ServerPage
from stillvoice_app.gui.widgets.basics import (
    STRETCH,
    button,
    choice,
    column,
    field,
    frame,
    label,
    row,
    scrolling,
    select,
)
from stillvoice_app.gui.widgets.dialogs import Dialog
from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.settings import THEMES

MAX_GLOSSARY_TERMS = 2000

_GLOSSARY_HINT = (
    "Names and jargon that should be spelled your way. Put the most important first: "
    "a model that has no room for them all says which it saw."
)
_DEVICE_NAMES = {"auto": "The NPU if there is one", "fastest": "Whichever is fastest"}
_DEVICE_HINT = (
    "An Intel NPU leaves the processor free for your other work. To find the fastest, the NPU, Intel "
    "graphics and the processor are timed once for each model. The processor steps in whenever it is needed."
)
_PAUSES = (0.5, 1.0, 2.0, 3.0, 5.0)
_FORMAT_NAMES = {"txt": "Text", "md": "Markdown", "docx": "Word", "vtt": "WebVTT"}


class SettingsDialog(Dialog):
    def __init__(self, preferences: Preferences, models: ModelStore, parent: QWidget) -> None:
        super().__init__("Settings", parent)
        self.fit(640, 640)
        self._preferences = preferences
        self.model, self.preset = (
            model_list(models, preferences.now.model),
            preset_list(preferences.now.preset),
        )
        tabs = QTabWidget()
        tabs.setAccessibleName("Settings pages")
        tabs.addTab(self._transcription_page(), "&Transcription")
        tabs.addTab(self._automation_page(), "&Automation")
        tabs.addTab(self._computer_page(), "This &computer")
        self.dictation = DictationPage(preferences.now)
        tabs.addTab(self.dictation, "&Dictation")
        self.server = ServerPage(preferences.now)
        tabs.addTab(self.server, "&Other programs")
        self.setLayout(column(tabs, self.problem, self.buttons("Save"), margins=(20, 16)))

    def _transcription_page(self) -> QWidget:
        settings = self._preferences.now
        self.glossary = QPlainTextEdit(tabChangesFocus=True, placeholderText="One name or term a line")
        self.glossary.setAccessibleName("Glossary")
        self.glossary.setPlainText("\n".join(settings.glossary))
        self.glossary.setFixedHeight(84)
        self.prompt = field("Context", "An interview about coastal erosion.", settings.prompt)
        names = ", ".join(map(wording.language_name, settings.candidates))
        self.candidates = field("Languages to expect", "Any language", names)
        self.script = choice("Chinese script", ((name, name.capitalize()) for name in CHINESE_SCRIPTS))
        select(self.script, settings.chinese_script)
        self.translate = _check("Translate into English", settings.translate)
        self.vad = _check("Speech detection: skip silence and music", settings.vad)
        self.verbatim = _check("Verbatim: keep “um” and words that break off", settings.verbatim)
        lengths = sorted({*_PAUSES, *filter(None, [settings.mark_pauses])})
        self.pauses = choice("Mark pauses", [("", "Never"), *((str(s), f"From {s:g} s on") for s in lengths)])
        select(self.pauses, str(settings.mark_pauses or ""))
        return _page(
            ("Model", self.model, "Automatic takes the best of your models for each language and task."),
            ("Preset", self.preset, ""),
            ("Glossary", self.glossary, _GLOSSARY_HINT),
            ("Context", self.prompt, "A sentence whose subject and style a Whisper model follows."),
            (
                "Languages to expect",
                self.candidates,
                "Detection chooses only among these, such as: German, French",
            ),
            ("Chinese script", self.script, ""),
            ("Mark pauses", self.pauses, "Writes their length into the text, as in: Yes. (2.5) I think so."),
            ("", column(self.verbatim, self.translate, self.vad), ""),
        )

    def _automation_page(self) -> QWidget:
        settings = self._preferences.now
        self.formats = {
            name: _check(_FORMAT_NAMES.get(name, name.upper()), name in settings.export_formats)
            for name in FORMATS
        }
        grid = QGridLayout()
        for number, box in enumerate(self.formats.values()):
            grid.addWidget(box, *divmod(number, 4))
        self.export_folder = field("Export folder", "Beside each recording", settings.export_folder)
        self.watched_folder = field("Watched folder", "None", settings.watched_folder)
        return _page(
            ("Export as", grid, "Written as each recording finishes. No file is ever overwritten."),
            ("Export to", self._folder_row(self.export_folder), ""),
            (
                "Watch a folder",
                self._folder_row(self.watched_folder),
                "While Stillvoice is open, each recording in this folder is transcribed once, "
                "when it has finished copying.",
            ),
        )

    def _computer_page(self) -> QWidget:
        settings = self._preferences.now
        self.device = choice("Device", ((name, _DEVICE_NAMES.get(name, name.upper())) for name in DEVICES))
        select(self.device, settings.device)
        counts = sorted({*range(1, os.cpu_count() or 1), settings.threads or 1})
        self.threads = choice("Processor threads", [("", "All"), *((str(n), str(n)) for n in counts)])
        select(self.threads, str(settings.threads or ""))
        self.theme = choice("Theme", ((name, name.capitalize()) for name in THEMES))
        select(self.theme, settings.theme)
        return _page(
            ("Device", self.device, _DEVICE_HINT),
            (
                "Processor threads",
                self.threads,
                "Fewer leave room for your other work. A running job follows when you pause and resume it.",
            ),
            ("Theme", self.theme, ""),
        )

    def _folder_row(self, box: QLineEdit) -> QLayout:
        def browse() -> None:
            if folder := QFileDialog.getExistingDirectory(self, box.accessibleName(), box.text()):
                box.setText(str(Path(folder)))

        box.setClearButtonEnabled(True)
        choose = button("Choose…", browse)
        choose.setAccessibleName(f"Choose the {box.accessibleName().lower()}")
        return row(box, choose)

    def save(self) -> None:
        settings = self._preferences.now
        lines = (line.strip() for line in self.glossary.toPlainText().splitlines())
        glossary = tuple(dict.fromkeys(filter(None, lines)))
        if len(glossary) > MAX_GLOSSARY_TERMS:
            raise OptionError(f"The glossary takes at most {MAX_GLOSSARY_TERMS:,} terms; remove some.")
        self._preferences.update(
            model=self.model.currentData(),
            preset=self.preset.currentData(),
            glossary=glossary,
            prompt=self.prompt.text().strip(),
            candidates=tuple(language_code(x) for x in self.candidates.text().split(",") if x.strip()),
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
            serves=self.server.switch.isChecked(),
            server_port=self.server.port.value(),
            **self.dictation.choices(),
        )
        self.dictation.apply_autostart()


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
    raise OptionError(f"There is no folder {text}; choose one that exists.")


def _check(text: str, checked: bool) -> QCheckBox:
    box = QCheckBox(text)
    box.setChecked(checked)
    return box


def _page(*rows: tuple[str, QWidget | QLayout, str]) -> QWidget:
    form = QFormLayout()
    form.setContentsMargins(0, 14, 8, 8)
    form.setHorizontalSpacing(20)
    form.setVerticalSpacing(14)
    for caption, box, hint in rows:
        hints = [label(hint, "muted", scale=0.92, wrap=True)] if hint else []
        form.addRow(label(caption), column(box, *hints, spacing=5))
    return scrolling(frame(column(form, STRETCH)))
