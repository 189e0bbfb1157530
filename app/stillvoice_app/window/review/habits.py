"""What the pane remembers between runs."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from stillvoice.errors import StillvoiceError
from stillvoice.exports import SubtitleStyle
from stillvoice_app.versioned_file import VersionedFile, expect
from stillvoice_models.storage import home

VERSION = 1
SPEEDS = (0.5, 0.75, 1.0, 1.25, 1.5, 1.75, 2.0)
ZOOM_STEPS = range(-3, 13)


@dataclass(frozen=True, kw_only=True)
class Habits:
    speed: float = 1.0
    play_on_click: bool = True
    zoom: int = 0
    #: Empty means beside the recording.
    export_folder: str = ""
    subtitles: SubtitleStyle = field(default_factory=SubtitleStyle)


class HabitsFile(QObject):
    failed = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._file = VersionedFile(home() / "review.json", "review settings", VERSION)
        self.current = self._file.read(_parse) or Habits()
        self.problem = self._file.problem

    def change(self, **fields: Any) -> None:
        self.current = replace(self.current, **fields)
        try:
            self._file.write(asdict(self.current))
        except StillvoiceError as error:
            self.failed.emit(str(error))


def _parse(data: dict[str, Any]) -> Habits:
    return Habits(
        speed=SPEEDS[SPEEDS.index(data["speed"])],
        play_on_click=expect(data["play_on_click"], bool),
        zoom=ZOOM_STEPS[ZOOM_STEPS.index(expect(data["zoom"], int))],
        export_folder=expect(data["export_folder"], str),
        subtitles=SubtitleStyle(**data["subtitles"]),
    )
