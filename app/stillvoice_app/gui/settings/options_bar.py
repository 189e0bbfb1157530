"""The few choices that stay in plain view. They apply to recordings added from then on."""

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QFrame, QLabel

from stillvoice.options import PRESETS
from stillvoice_app.gui import wording
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.basics import STRETCH, button, choice, label, row, select
from stillvoice_app.gui.widgets.painted import Switch
from stillvoice_app.jobs.model_store import ModelStore

_MORE_MODELS = ""
#: Larger counts are offered where a transcript's speakers are found afterwards.
_COUNTS = range(1, 11)
_NARROWEST_CHOICE, _SPACING = 104, 8


class OptionsBar(QFrame):
    models_wanted = Signal()
    model_chosen = Signal(str)

    def __init__(self, preferences: Preferences, models: ModelStore) -> None:
        super().__init__()
        self.setObjectName("optionsBar")
        self._preferences, self._models = preferences, models
        self.detect = Switch("&Detect language")
        self.detect.setToolTip("Turn off to choose the language of the recordings you add")
        self.detect.clicked.connect(lambda on: preferences.update(detect_language=on))
        self.language = choice(
            "Language",
            wording.LANGUAGES_BY_NAME,
            lambda code: preferences.update(language=code, detect_language=False),
        )
        self.language.setPlaceholderText("Automatic")
        self.translating = button(
            "Translating ✕",
            lambda: preferences.update(translate=False),
            "link",
            tip="Recordings you add are translated into English. Click to stop.",
        )
        self.translating.setAccessibleName("Stop translating into English")
        self.model = choice("Model", chosen=self._on_model)
        self.model.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.model.setMinimumContentsLength(9)
        self.model.view().setMinimumWidth(180)
        self.preset = choice(
            "Preset",
            ((name, name.capitalize()) for name in PRESETS),
            lambda name: preferences.update(preset=name),
            tip="Fast trades a little accuracy for speed; Accurate is slowest, and compares five readings",
        )
        self.speakers = choice(
            "Speakers",
            [
                ("off", "Off"),
                ("auto", "Automatic"),
                ("channels", "By channel"),
                ("tracks", "By track"),
                *((str(count), wording.people(count)) for count in _COUNTS),
            ],
            lambda choice: preferences.update(speakers=choice),
            tip="Find who says what by their voices, or take each channel or audio track for one person",
        )
        for field in (self.language, self.model, self.speakers):
            field.setMinimumWidth(_NARROWEST_CHOICE)
        #: These give way in a narrow window, since their choices speak for themselves.
        self._captions = _caption("Model", self.model), _caption("Preset", self.preset)
        self.setLayout(
            row(
                self.detect,
                self.language,
                self.translating,
                STRETCH,
                6,
                _caption("Speakers", self.speakers),
                self.speakers,
                6,
                self._captions[0],
                self.model,
                6,
                self._captions[1],
                self.preset,
                spacing=_SPACING,
                margins=(16, 10),
            )
        )
        preferences.changed.connect(self._refresh)
        models.listed.connect(self._refresh)
        self._refresh()

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint() - QSize(
            0 if self._captions[0].isHidden() else self._captions_width(), 0
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        roomy = self.width() >= self.minimumSizeHint().width() + self._captions_width()
        for caption in self._captions:
            caption.setVisible(roomy)

    def _captions_width(self) -> int:
        return sum(caption.sizeHint().width() + _SPACING for caption in self._captions)

    def _refresh(self) -> None:
        settings = self._preferences.now
        self.detect.setChecked(settings.detect_language)
        select(self.language, "" if settings.detect_language else settings.language)
        select(self.preset, settings.preset)
        if settings.speaker_count and self.speakers.findData(str(settings.speakers)) < 0:
            self.speakers.addItem(wording.people(settings.speaker_count), str(settings.speakers))
        select(self.speakers, str(settings.speakers))
        self.translating.setHidden(not settings.translate)
        self.model.clear()
        for name in dict.fromkeys([*(model.name for model in self._models.available()), settings.model]):
            self.model.addItem(name, name)
        self.model.addItem("More models…", _MORE_MODELS)
        select(self.model, settings.model)

    def _on_model(self, name: str) -> None:
        if name == _MORE_MODELS:
            select(self.model, self._preferences.now.model)
            self.models_wanted.emit()
        else:
            self.model_chosen.emit(name)


def _caption(text: str, field: QComboBox) -> QLabel:
    caption = label(text, "muted")
    caption.setBuddy(field)
    return caption
