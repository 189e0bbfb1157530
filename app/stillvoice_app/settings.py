"""The choices that the window remembers."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from stillvoice import OptionError
from stillvoice.exports import FORMATS, SubtitleStyle
from stillvoice.options import DEFAULT_MODEL, DEVICES, Options, require_choice
from stillvoice.text.languages import language_code
from stillvoice_app.base.typed_json import convert
from stillvoice_app.base.versioned_file import VersionedFile

VERSION = 1
THEMES = ("system", "light", "dark")
SPEEDS = (0.5, 0.75, 1.0, 1.25, 1.5, 1.75, 2.0)
ZOOM_STEPS = range(-3, 13)
#: The options that concern one recording, and are not remembered.
_NOT_STORED = ("start", "end", "track", "channel")


@dataclass(frozen=True)
class Recipe:
    """How to transcribe. Fixed when a job is added, so that it resumes with the same options."""

    model: str
    device: str
    options: Options

    def with_options(self, **changes: Any) -> "Recipe":
        return replace(self, options=replace(self.options, **changes))


@dataclass(frozen=True, kw_only=True)
class Settings(Options):
    model: str = DEFAULT_MODEL
    device: str = "auto"
    detect_language: bool = True
    #: Kept while detection is on, so that the toggle returns to it.
    language: str = "en"
    #: Written as each job ends; empty turns automatic export off.
    export_formats: tuple[str, ...] = ()
    #: Empty means beside the recording.
    export_folder: str = ""
    watched_folder: str = ""
    subtitles: SubtitleStyle = field(default_factory=SubtitleStyle)
    speed: float = 1.0
    play_on_click: bool = True
    zoom: int = 0
    theme: str = "system"
    last_folder: str = ""
    #: Where Export last wrote; empty means beside the recording.
    last_export_folder: str = ""
    geometry: str = ""
    sidebar_width: int = 310

    def __post_init__(self) -> None:
        require_choice("device", self.device, DEVICES)
        require_choice("theme", self.theme, THEMES)
        for name in self.export_formats:
            require_choice("format", name, FORMATS)
        if self.speed not in SPEEDS or self.zoom not in ZOOM_STEPS:
            raise OptionError("That playback speed or text size is not offered; choose another.")
        object.__setattr__(self, "language", language_code(self.language))
        object.__setattr__(self, "sidebar_width", min(max(self.sidebar_width, 0), 10_000))
        super().__post_init__()

    def recipe(self) -> Recipe:
        options = {option.name: getattr(self, option.name) for option in fields(Options)}
        options |= {"language": None} if self.detect_language else {"candidates": ()}
        return Recipe(self.model, self.device, Options(**options))


class SettingsFile(VersionedFile):
    def __init__(self) -> None:
        super().__init__("settings.json", "settings", VERSION)

    def load(self) -> Settings:
        return self.read(lambda data: convert(_stored(data), Settings)) or Settings()

    def save(self, settings: Settings) -> None:
        self.write(_stored(vars(settings)))


def _stored(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name not in _NOT_STORED}
