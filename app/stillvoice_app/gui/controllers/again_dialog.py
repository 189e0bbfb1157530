"""Showing how a transcript was made, and asking how to transcribe it again."""

from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QWidget

from stillvoice import Transcript
from stillvoice.library import Entry
from stillvoice.recognizers.abilities import require_abilities
from stillvoice_app.base.locale import shown, tr
from stillvoice_app.gui import wording
from stillvoice_app.gui.review.notices import lasting
from stillvoice_app.gui.settings.lists import model_list, preset_list, select_speakers, speakers_list
from stillvoice_app.gui.widgets.basics import (
    STRETCH,
    Part,
    choice,
    column,
    form_layout,
    frame,
    label,
    scrolling,
    select,
)
from stillvoice_app.gui.widgets.dialogs import Dialog
from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.settings import Recipe

_MOST = 16
_MOST_NOTICES = 200


class AgainDialog(Dialog):
    def __init__(
        self, entry: Entry, details: Transcript, recipe: Recipe, models: ModelStore, parent: QWidget
    ) -> None:
        super().__init__(tr("Transcribe again"), parent)
        self._models = models
        self._recipe = recipe = recipe.with_options(speakers="channels") if entry.call else recipe
        self.language = choice(tr("Language"), [("auto", tr("Detect it")), *wording.LANGUAGES_BY_NAME])
        select(self.language, recipe.options.language or "auto")
        self.speakers = speakers_list()
        select_speakers(self.speakers, recipe.options)
        self.model, self.preset = model_list(models, recipe.model), preset_list(recipe.options.preset)
        self.track, self.channel = _numbers(tr("Audio track")), _numbers(tr("Channel"))
        heard = (self.track, details.track, "tracks"), (self.channel, details.channel, "channels")
        for field, used, apart in heard:
            if used and used <= _MOST and recipe.options.speakers != apart:
                field.setCurrentIndex(used)
        form = form_layout()
        for field in (self.language, self.speakers, self.model, self.preset, self.track, self.channel):
            form.addRow(field.accessibleName(), field)
        if recipe.options.translate != bool(entry.translated_from):
            fate = tr("The result becomes a second transcript, and this one is kept.")
        elif entry.edited:
            fate = tr("Your corrected transcript is kept too.")
        else:
            fate = tr("The present text is replaced, and you can bring it back.")
        notices = [shown(notice.message) for notice in lasting(details)[:_MOST_NOTICES]]
        made = label("\n".join(_how(details)), wrap=True, shrinks=True)
        parts: list[Part] = [
            label(tr("How it was made"), bold=True),
            made,
            8,
            label(tr("Transcribe it again"), bold=True),
            form,
        ]
        if notices:
            parts += (
                8,
                label(tr("What was noticed"), bold=True),
                label("\n".join(notices), wrap=True, shrinks=True),
            )
        page = scrolling(frame(column(*parts, STRETCH, spacing=6, margins=(0, 0, 6, 0))))
        title = label(entry.title, scale=1.2, bold=True, wrap=True, shrinks=True)
        ending = label(fate, "muted", wrap=True), self.problem, self.buttons(tr("Transcribe"))
        self.lay_out(title, page, *ending)
        self.fit(500, 600 if notices else 520)

    def save(self) -> None:
        if model := self._models.row((recipe := self.recipe()).model):
            require_abilities(recipe.options, model.name, model.abilities)

    def recipe(self) -> Recipe:
        track, channel = self.track.currentIndex() or None, self.channel.currentIndex() or None
        recipe = replace(self._recipe, model=self.model.currentData()).with_options(
            language=self.language.currentData(),
            speakers=self.speakers.currentData(),
            preset=self.preset.currentData(),
        )
        if recipe.options.language:
            recipe = recipe.with_options(candidates=())
        if recipe.options.speakers != self._recipe.options.speakers:  # which overrules what was proposed
            track = None if recipe.options.speakers == "tracks" else track
            channel = None if recipe.options.speakers == "channels" else channel
        return recipe.with_options(track=track, channel=channel)


def _how(details: Transcript) -> list[str]:
    language = wording.written_language(details.language, details.translated_from)
    language = wording.sure_of(language, details.language_probability)
    model, device = wording.made_with(details.model, ""), wording.device_name(details.device)
    facts = {
        tr("Language: {language}", language=language): language,
        tr("Model: {model}", model=model): model,
        tr("Device: {device}", device=device): device,
        tr("Audio track: {number}", number=details.track): details.track,
        tr("Channel: {number}", number=details.channel): details.channel,
    }
    return [line for line, value in facts.items() if value] or [tr("Its file does not say.")]


def _numbers(name: str) -> QComboBox:
    return choice(
        name, [("", tr("Wherever the speech is")), *((str(n), str(n)) for n in range(1, _MOST + 1))]
    )
