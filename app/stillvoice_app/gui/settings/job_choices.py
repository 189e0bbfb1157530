"""The few choices that stand beside Add recordings. They apply to recordings added from then on."""

from PySide6.QtWidgets import QComboBox, QFrame, QWidget

from stillvoice_app.base.locale import tr, trc
from stillvoice_app.gui import wording
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.settings.lists import select_speakers, speakers_list
from stillvoice_app.gui.widgets.actions import with_keys
from stillvoice_app.gui.widgets.basics import button, choice, column, frame, label, row, select
from stillvoice_app.gui.widgets.painted import Switch

_NARROWEST_LIST = 112
#: Beside a list's text: its padding, and its arrow or scroll bar.
_LIST_EDGES = 36


class JobChoices(QWidget):
    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self._preferences = preferences
        self.detect = Switch(tr("Detect language"))
        tip = tr("Turn off to choose the language of the recordings you add")
        self.detect.setToolTip(with_keys(tip, "Alt+D"))
        self.detect.clicked.connect(self.toggle_detection)
        self.language = choice(
            tr("Language"),
            wording.LANGUAGES_BY_NAME,
            lambda code: preferences.update(language=code, detect_language=False),
            tip=tr("The language of the recordings you add"),
        )
        self.language.setPlaceholderText(trc("language", "Any"))
        self.speakers = speakers_list(lambda way: preferences.update(speakers=way, speakers_offered=True))
        self.translating = button(
            f"{tr('Translating into English')} ✕",
            lambda: preferences.update(translate=False),
            "link",
            tip=tr("Recordings you add are translated into English. Click to stop."),
        )
        self.translating.setAccessibleName(tr("Stop translating into English"))
        caption = label(tr("Tell speakers apart"))
        caption.setBuddy(self.speakers)
        caption.setIndent(3)
        width = max(_NARROWEST_LIST, _widest(self.speakers))
        lines = _line(self.detect, self.language, width), _line(caption, self.speakers, width)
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


def _widest(options: QComboBox) -> int:
    texts = map(options.itemText, range(options.count()))
    return max(map(options.fontMetrics().horizontalAdvance, texts)) + _LIST_EDGES


def _line(caption: QWidget, options: QComboBox, width: int) -> QFrame:
    """The two in one outline, as one control."""
    options.setFixedWidth(width)
    options.view().setMinimumWidth(max(width + 50, _widest(options)))
    return frame(row(caption, options, spacing=0, margins=(6, 0, 0, 0), grow=caption), "choice")
