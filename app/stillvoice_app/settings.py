"""The choices that the window remembers."""

from dataclasses import asdict, dataclass, field
from typing import Any

from stillvoice.errors import OptionError
from stillvoice.exports import FORMATS, SubtitleStyle
from stillvoice.options import DEFAULT_MODEL, DEVICES, Options, require_choice
from stillvoice.text.languages import language_code
from stillvoice_app.versioned_file import VersionedFile, expect
from stillvoice_models.base.storage import home

VERSION = 1
THEMES = ("system", "light", "dark")
SPEEDS = (0.5, 0.75, 1.0, 1.25, 1.5, 1.75, 2.0)
ZOOM_STEPS = range(-3, 13)


@dataclass(frozen=True, kw_only=True)
class Settings:
    model: str = DEFAULT_MODEL
    device: str = "auto"
    preset: str = "balanced"
    detect_language: bool = True
    #: Kept while detection is on, so that the toggle returns to it.
    language: str = "en"
    candidates: tuple[str, ...] = ()
    translate: bool = False
    glossary: tuple[str, ...] = ()
    prompt: str = ""
    vad: bool = True
    chinese_script: str = "simplified"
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
        self.options()

    def options(self) -> Options:
        return Options(
            language=None if self.detect_language else self.language,
            candidates=self.candidates if self.detect_language else (),
            translate=self.translate,
            glossary=self.glossary,
            prompt=self.prompt,
            preset=self.preset,
            vad=self.vad,
            chinese_script=self.chinese_script,
        )


class SettingsFile:
    def __init__(self) -> None:
        self._file = VersionedFile(home() / "settings.json", "settings", VERSION)

    @property
    def problem(self) -> str | None:
        return self._file.problem

    def load(self) -> Settings:
        return self._file.read(_parse) or Settings()

    def save(self, settings: Settings) -> None:
        self._file.write(asdict(settings))


def _parse(data: dict[str, Any]) -> Settings:
    values: dict[str, Any] = {}
    for name, default in vars(Settings()).items():
        if name not in data:
            continue
        if isinstance(default, tuple):
            values[name] = tuple(expect(item, str) for item in expect(data[name], list))
        elif isinstance(default, SubtitleStyle):
            values[name] = SubtitleStyle(**data[name])
        else:
            values[name] = expect(data[name], type(default))
    return Settings(**values)
