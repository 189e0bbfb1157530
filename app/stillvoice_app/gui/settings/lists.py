"""The lists from which a job's speakers, model and preset are chosen, and the window's language."""

from collections.abc import Callable

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QComboBox

from stillvoice import locales
from stillvoice.options import DEFAULT_MODEL, Options
from stillvoice_app.base.locale import tr, trc
from stillvoice_app.gui import wording
from stillvoice_app.gui.widgets.basics import choice, select
from stillvoice_app.jobs.model_store import ModelStore

#: Larger counts are offered where a transcript's speakers are found afterwards.
_COUNTS = range(1, 11)
_WAYS = {
    "off": trc("speakers", "Off"),
    "auto": trc("speakers", "Automatic"),
    "channels": tr("By channel"),
    "tracks": tr("By track"),
}
_PRESETS = {
    "fast": tr("Fast: a little less accurate"),
    "balanced": tr("Balanced"),
    "accurate": tr("Accurate: slowest"),
}


def speakers_list(chosen: Callable[[str], object] | None = None) -> QComboBox:
    counts = ((str(count), wording.people(count)) for count in _COUNTS)
    tip = tr("Find who says what by their voices, or take each channel or audio track for one person")
    return choice(tr("Speakers"), [*_WAYS.items(), *counts], chosen, tip=tip)


def select_speakers(widget: QComboBox, options: Options) -> None:
    if options.speaker_count and widget.findData(str(options.speakers)) < 0:
        widget.addItem(wording.people(options.speaker_count), str(options.speakers))
    select(widget, str(options.speakers))


def model_list(models: ModelStore, selected: str) -> QComboBox:
    names = dict.fromkeys([DEFAULT_MODEL, *(model.name for model in models.available()), selected])
    select(widget := choice(tr("Model"), ((name, wording.model_name(name)) for name in names)), selected)
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return widget


def preset_list(selected: str) -> QComboBox:
    select(widget := choice(tr("Preset"), _PRESETS.items()), selected)
    return widget


def locale_list(selected: str) -> QComboBox:
    names = {name: _native_name(name) for name in locales.installed()}
    widget = choice(tr("Language of the window"), [("", tr("The same as the system")), *names.items()])
    select(widget, selected if selected in names else "")
    return widget


def _native_name(name: str) -> str:
    own = QLocale(name)
    # Qt names a language with its likeliest region, as in "American English". Other regions have it bare.
    alike = QLocale.matchingLocales(own.language(), own.script(), QLocale.Country.AnyTerritory)
    language = wording.capitalized(min((each.nativeLanguageName() for each in alike), key=len, default=""))
    # The name of Chinese says which script it is.
    is_regional = name == own.name() and own.language() != QLocale.Language.Chinese
    return f"{language} ({own.nativeTerritoryName()})" if is_regional else language or name
