"""The few choices that stand beside Add recordings. They apply to recordings added from then on."""

from PySide6.QtWidgets import QComboBox, QFrame, QWidget

from stillvoice_app.gui import wording
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.settings.lists import select_speakers, speakers_list
from stillvoice_app.gui.widgets.basics import button, choice, column, frame, label, row, select
from stillvoice_app.gui.widgets.painted import Switch

_LIST_WIDTH = 112


class JobChoices(QWidget):
    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self._preferences = preferences
        self.detect = Switch("Detect language")
        self.detect.setToolTip("Turn off to choose the language of the recordings you add (Alt+D)")
        self.detect.clicked.connect(self.toggle_detection)
        self.language = choice(
            "Language",
            wording.LANGUAGES_BY_NAME,
            lambda code: preferences.update(language=code, detect_language=False),
            tip="The language of the recordings you add",
        )
        self.language.setPlaceholderText("Any")
        self.speakers = speakers_list(lambda way: preferences.update(speakers=way, speakers_offered=True))
        self.translating = button(
            "Translating into English ✕",
            lambda: preferences.update(translate=False),
            "link",
            tip="Recordings you add are translated into English. Click to stop.",
        )
        self.translating.setAccessibleName("Stop translating into English")
        caption = label("Tell speakers apart")
        caption.setBuddy(self.speakers)
        caption.setIndent(3)
        lines = _line(self.detect, self.language), _line(caption, self.speakers)
        self.setLayout(column(*lines, self.translating, spacing=4))
        preferences.changed.connect(self._refresh)
        self._refresh()

    def toggle_detection(self) -> None:
        self._preferences.update(detect_language=not self._preferences.now.detect_language)

    def _refresh(self) -> None:
        settings = self._preferences.now
        self.detect.setChecked(settings.detect_language)
        select(self.language, "" if settings.detect_language else settings.language)
        select_speakers(self.speakers, settings)
        self.translating.setHidden(not settings.translate)


def _line(caption: QWidget, options: QComboBox) -> QFrame:
    """The two in one outline, as one control."""
    options.setFixedWidth(_LIST_WIDTH)
    options.view().setMinimumWidth(_LIST_WIDTH + 50)
    return frame(row(caption, options, spacing=0, margins=(6, 0, 0, 0), grow=caption), "choice")
