"""The lists from which a job's speakers, model and preset are chosen."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox

from stillvoice.options import DEFAULT_MODEL, Options
from stillvoice_app.gui import wording
from stillvoice_app.gui.widgets.basics import choice, select
from stillvoice_app.jobs.model_store import ModelStore

#: Larger counts are offered where a transcript's speakers are found afterwards.
_COUNTS = range(1, 11)
_WAYS = {"off": "Off", "auto": "Automatic", "channels": "By channel", "tracks": "By track"}
_PRESETS = {"fast": "Fast: a little less accurate", "balanced": "Balanced", "accurate": "Accurate: slowest"}


def speakers_list(chosen: Callable[[str], object] | None = None) -> QComboBox:
    counts = ((str(count), wording.people(count)) for count in _COUNTS)
    tip = "Find who says what by their voices, or take each channel or audio track for one person"
    return choice("Speakers", [*_WAYS.items(), *counts], chosen, tip=tip)


def select_speakers(widget: QComboBox, options: Options) -> None:
    if options.speaker_count and widget.findData(str(options.speakers)) < 0:
        widget.addItem(wording.people(options.speaker_count), str(options.speakers))
    select(widget, str(options.speakers))


def model_list(models: ModelStore, selected: str) -> QComboBox:
    names = dict.fromkeys([DEFAULT_MODEL, *(model.name for model in models.available()), selected])
    select(widget := choice("Model", ((name, wording.model_name(name)) for name in names)), selected)
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return widget


def preset_list(selected: str) -> QComboBox:
    select(widget := choice("Preset", _PRESETS.items()), selected)
    return widget
