"""The choices that the window remembers."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Any, cast

from stillvoice import FileError, OptionError, Transcript
from stillvoice.exports import FORMATS, DocumentStyle, SubtitleStyle
from stillvoice.exports.offsets import require_offset
from stillvoice.library.folders import ORDERS
from stillvoice.options import AUTO_MODEL, DEFAULT_MODEL, DEVICES, Options, require_choice, require_threads
from stillvoice.text.languages import language_code
from stillvoice_app.base.address import DEFAULT_PORT, MAX_PORT
from stillvoice_app.base.hotkey import DEFAULT_HOTKEY, Hotkey
from stillvoice_app.base.typed_json import UNREADABLE, convert
from stillvoice_app.base.versioned_file import VersionedFile
from stillvoice_models.base.phrases import phrase

VERSION = 1
THEMES = ("system", "light", "dark")
SPEEDS = (0.5, 0.75, 1.0, 1.25, 1.5, 1.75, 2.0)
#: In percent.
VOLUMES = (10, 20, 40, 60, 80, 100)
#: In seconds.
STEPS_BACK = (0, 1, 2, 3, 5)
ZOOM_STEPS = range(-3, 13)
#: The options that concern one recording, and are not remembered.
_NOT_STORED = ("start", "end", "track", "channel")


@dataclass(frozen=True)
class Recipe:
    """How to transcribe. Fixed when a job is added, so that it resumes with the same options."""

    model: str
    device: str
    options: Options

    @property
    def is_automatic(self) -> bool:
        return self.model == AUTO_MODEL

    def automatic(self) -> "Recipe":
        return replace(self, model=AUTO_MODEL)

    def with_options(self, **changes: Any) -> "Recipe":
        """Hearing one track or channel and making each a speaker rule each other out. The change wins."""
        if changes.get("end", self.options.end) is not None:
            # A passage that is redone keeps the speakers that it has, and the feeds that they are heard on.
            changes["speakers"] = self.options.speakers if self.options.hears_feeds_apart else "off"
            changes["known_voices"] = False
        for what in ("track", "channel"):
            if changes.get("speakers") == f"{what}s":
                changes[what] = None
            elif changes.get(what) and self.options.speakers == f"{what}s":
                changes.setdefault("speakers", "off")
        return replace(self, options=replace(self.options, **changes))

    def hearing_as(self, transcript: Transcript) -> "Recipe":
        """With the sound that a transcript was made from."""
        speakers = transcript.speakers_by or (
            "off" if self.options.hears_feeds_apart else self.options.speakers
        )
        return self.with_options(speakers=speakers, track=transcript.track, channel=transcript.channel)

    def following(self, before: "Recipe", after: "Recipe") -> "Recipe":
        """With whatever differs between two others as `after` has it."""
        model = self.model if before.model == after.model else after.model
        device = self.device if before.device == after.device else after.device
        changes = {
            name: new for name, new in vars(after.options).items() if new != getattr(before.options, name)
        }
        return Recipe(model, device, self.options).with_options(**changes)

    def in_language_of(self, other: "Recipe") -> "Recipe":
        """With the choices that people make for one recording and not for the next."""
        chosen = other.options
        return self.with_options(
            language=chosen.language, candidates=chosen.candidates, translate=chosen.translate
        )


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
    #: Added to the times of exports and quotes: a time as typed, or "source". Empty is zero.
    export_offset: str = ""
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
    sidebar_folded: bool = False
    #: How many of the CPU's threads a job may take; None is all.
    threads: int | None = None
    #: Whether the offer of the speaker models has been taken up or declined.
    speakers_offered: bool = False
    #: The folder that the library's list shows: None is all transcripts, and "" those in no folder.
    library_folder: str | None = None
    library_order: str = "newest"
    #: The transcript that the window opens on.
    last_entry: int | None = None
    documents: DocumentStyle = field(default_factory=lambda: DocumentStyle(layout="report"))
    volume: int = 100
    #: How many seconds are heard again when playing resumes.
    step_back: int = 0
    pause_while_typing: bool = False
    #: Whether transcripts open in the Subtitles view.
    shows_cues: bool = False
    #: Whether the server runs while the window is open.
    serves: bool = False
    server_port: int = DEFAULT_PORT
    dictates: bool = False
    dictation_key: str = DEFAULT_HOTKEY
    #: Whether closing the window leaves Stillvoice in the tray, while dictation is on.
    stays_in_tray: bool = True
    keeps_dictations: bool = False
    #: The window's language, such as "pt_BR". Empty follows the system.
    locale: str = ""

    def __post_init__(self) -> None:
        require_choice("device", self.device, DEVICES)
        require_threads(self.threads)
        require_choice("theme", self.theme, THEMES)
        require_choice("order", self.library_order, ORDERS)
        for name in self.export_formats:
            require_choice("format", name, FORMATS)
        require_offset(self.export_offset)
        Hotkey.parse(self.dictation_key)
        if self.speed not in SPEEDS or self.zoom not in ZOOM_STEPS:
            raise OptionError(phrase("That playback speed or text size is not offered; choose another."))
        if self.volume not in VOLUMES or self.step_back not in STEPS_BACK:
            raise OptionError(phrase("That volume or step back is not offered; choose another."))
        if not 1 <= self.server_port <= MAX_PORT:
            raise OptionError(
                phrase(
                    "There is no port {port}; choose one from 1 to {last}.",
                    port=str(self.server_port),
                    last=str(MAX_PORT),
                )
            )
        object.__setattr__(self, "language", language_code(self.language))
        object.__setattr__(self, "sidebar_width", min(max(self.sidebar_width, 0), 10_000))
        super().__post_init__()

    def recipe(self) -> Recipe:
        options = {option.name: getattr(self, option.name) for option in fields(Options)}
        options |= {"language": None} if self.detect_language else {"candidates": ()}
        return Recipe(self.model, self.device, Options(**options))


class SettingsFile(VersionedFile):
    def __init__(self) -> None:
        super().__init__("settings.json", VERSION)

    def load(self) -> Settings:
        settings = self.read(self._parse)
        if settings and self.problem:
            with suppress(FileError):
                self.save(settings)  # or every launch would report it again
        return settings or Settings()

    def locale(self) -> str:
        """It is needed before anything is said, so what is wrong with the file is left to `load`."""
        with suppress(OSError, *UNREADABLE):
            return cast(str, convert(json.loads(self.path.read_bytes())["locale"], str))
        return ""

    def save(self, settings: Settings) -> None:
        self.write(_stored(vars(settings) | {"documents": vars(settings.documents)}))

    def _parse(self, data: dict[str, Any]) -> Settings:
        """A value that is not understood resets only itself."""
        stored = _stored(data)
        with suppress(*UNREADABLE):
            return cast(Settings, convert(stored, Settings))
        usable = {name: _usable(value, partial(_accepts, name)) for name, value in stored.items()}
        usable = {name: value for name, value in usable.items() if _accepts(name, value)}
        if spoilt := [name for name in stored if name not in usable or usable[name] is not stored[name]]:
            loss = phrase("What was not understood in the settings was reset ({names}).", names=spoilt)
            self.note_partly_read(loss)
        return cast(Settings, convert(usable, Settings))


def _accepts(name: str, value: object) -> bool:
    try:
        convert({name: value}, Settings)
    except UNREADABLE:
        return False
    return True


def _usable(value: Any, accepts: Callable[[object], bool]) -> Any:
    """Of a list or a group of values that is refused, the items that are not."""
    if isinstance(value, list) and not accepts(value):
        return [item for item in value if accepts([item])]
    if isinstance(value, dict) and not accepts(value):
        return _largest_part(value, accepts)
    return value


def _largest_part(group: dict[str, Any], accepts: Callable[[object], bool]) -> dict[str, Any]:
    """Its values can depend on each other, as the shortest and the longest cue do."""
    kept: dict[str, Any] = {}
    for name in (*group, *group):
        if accepts(larger := kept | {name: group[name]}):
            kept = larger
    return kept


def _stored(values: dict[str, Any]) -> dict[str, Any]:
    stored = {name: value for name, value in values.items() if name not in _NOT_STORED}
    if isinstance(style := stored.get("documents"), dict):
        # Documents are written in the language that the window has at the time.
        stored["documents"] = {name: value for name, value in style.items() if name != "locale"}
    return stored
