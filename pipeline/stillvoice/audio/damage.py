"""Collects what was wrong with a recording, and words it for the user."""

from dataclasses import dataclass, field, replace

from stillvoice.text.timecodes import short_timecode
from stillvoice.transcript import Notice
from stillvoice_models.base.phrases import counted, phrase

#: Faults closer together than this many seconds count as one place.
_SAME_PLACE = 1.0


@dataclass
class Damage:
    cut_off_at: float | None = None
    closed_jump: float | None = None
    _places: int = 0
    _start: float = 0.0
    _end: float = 0.0
    _of_parts: list[Notice] = field(default_factory=list)

    def add(self, start: float, end: float) -> None:
        if not self._places:
            self._start = start
        if not self._places or start > self._end + _SAME_PLACE:
            self._places += 1
        self._end = end

    def include(self, part: "Damage", name: str, start: float) -> None:
        """What is wrong with one file of a joined recording, which begins at `start`."""
        for notice in part.notices():
            first, last = start + (notice.start or 0.0), start + (notice.end or 0.0)
            message = phrase(
                "In {file}, which begins at {start}: {notice}",
                file=name,
                start=short_timecode(start),
                notice=notice.message,
            )
            self._of_parts.append(replace(notice, message=message, start=first, end=last))

    def notices(self) -> list[Notice]:
        notices = list(self._of_parts)
        only_the_cut = self.cut_off_at is not None and self._start > self.cut_off_at - _SAME_PLACE
        if self._places and not only_the_cut:
            first, last = short_timecode(self._start), short_timecode(self._end)
            message = counted(
                "Sound is missing or damaged in {count} place from {start} to {end}; "
                "everything readable was used.",
                "Sound is missing or damaged in {count} places from {start} to {end}; "
                "everything readable was used.",
                self._places,
                start=first,
                end=last,
            )
            if self._places == 1:
                message = phrase(
                    "Sound is missing or damaged at {start}; everything readable was used.", start=first
                )
            notices.append(Notice("damaged_media", message, self._start, self._end))
        if (at := self.closed_jump) is not None:
            message = phrase(
                "The recording's clock jumps at {time}; later times carry on from there.",
                time=short_timecode(at),
            )
            notices.append(Notice("damaged_media", message, at, at))
        if (at := self.cut_off_at) is not None:
            message = phrase(
                "The recording is cut off at {time}; everything before that was used.",
                time=short_timecode(at),
            )
            notices.append(Notice("damaged_media", message, at, at))
        return notices
