"""Asking which part of a recording's sound to transcribe again."""

from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from stillvoice import Transcript
from stillvoice.library import Entry
from stillvoice_app.gui import wording
from stillvoice_app.gui.widgets.basics import choice, label
from stillvoice_app.gui.widgets.dialogs import Dialog
from stillvoice_app.settings import Recipe

_MOST = 16


class AgainDialog(Dialog):
    def __init__(self, entry: Entry, details: Transcript, recipe: Recipe, parent: QWidget) -> None:
        super().__init__("Transcribe again", parent)
        self.setMinimumWidth(440)
        self._recipe = recipe
        self.track, self.channel = _numbers("Audio track"), _numbers("Channel")
        heard = (self.track, details.track, "tracks"), (self.channel, details.channel, "channels")
        for field, used, apart in heard:
            if used and used <= _MOST and recipe.options.speakers != apart:
                field.setCurrentIndex(used)
        form = QFormLayout()
        for field in (self.track, self.channel):
            form.addRow(field.accessibleName(), field)
        language = wording.language_name(recipe.options.language) or "the language it detects"
        how = f"Uses the model {recipe.model} and the {recipe.options.preset} preset, in {language}."
        if recipe.options.translate != bool(entry.translated_from):
            fate = "The result becomes a second transcript, and this one is kept."
        elif entry.edited:
            fate = "Your corrected transcript is kept too."
        else:
            fate = "The present text is replaced, and you can bring it back."
        self.lay_out(
            label(entry.title, scale=1.2, bold=True, wrap=True),
            label(f"{how} {fate}", "muted", wrap=True),
            6,
            form,
            6,
            self.buttons("Transcribe"),
        )

    def recipe(self) -> Recipe:
        track, channel = self.track.currentIndex() or None, self.channel.currentIndex() or None
        return self._recipe.with_options(track=track, channel=channel)


def _numbers(name: str) -> QComboBox:
    return choice(name, [("", "Wherever the speech is"), *((str(n), str(n)) for n in range(1, _MOST + 1))])
