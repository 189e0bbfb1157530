"""Each speaker's number, which gives it a key and a colour."""

import re

from PySide6.QtCore import QObject
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from stillvoice.editing.speakers import numbered, speakers
from stillvoice.transcript.speaker_names import speaker_label, tidy_name
from stillvoice_app.base.locale import shown
from stillvoice_app.gui.review.documents.shared_draft import SharedDraft
from stillvoice_app.gui.widgets.painted import ink

#: On a light page and on a dark one. None is the amber of doubts, and the first differ most.
_COLOURS = (
    ("#1f62c9", "#82b4ff"), ("#b8400f", "#ff9f73"), ("#26762c", "#7fd489"), ("#8a3fc4", "#cda4fa"),
    ("#be2772", "#ff96c6"), ("#08718c", "#63d1ec"), ("#6b6b00", "#cfd165"), ("#7a5641", "#d2b19c"),
    ("#4f5d9e", "#aab4e8"),
)  # fmt: skip


def shown_name(name: str) -> str:
    return shown(speaker_label(name))


def _stored_name(number: int | str) -> str:
    return f"Speaker {number}"  # untranslated


class Roster(QObject):
    """A speaker keeps its number while the transcript is open, also when an earlier turn is given to it."""

    def __init__(self, draft: SharedDraft, page: QWidget) -> None:
        super().__init__(page)
        self._draft, self._page = draft, page
        #: Also of those who have been renamed or have lost their last turn, for undo.
        self._earlier: dict[str, int] = {}
        self._numbers: dict[str, int] | None = None
        draft.replaced.connect(self._forget)
        draft.refreshed.connect(self._outdate)

    @property
    def numbers(self) -> dict[str, int]:
        """Of those who speak, from 1 up."""
        if self._numbers is None:
            self._numbers = numbered(speakers(self._draft.segments), self._earlier)
            self._earlier |= self._numbers
        return self._numbers

    def name_of(self, number: int) -> str:
        """Who has the number, or had it last, or else a new speaker."""
        gone = [(name, own) for name, own in reversed(self._earlier.items()) if name not in self.numbers]
        holders = (name for name, own in (*self.numbers.items(), *gone) if own == number)
        return next(holders, _stored_name(number))

    def meant_by(self, typed: str) -> str:
        """The name to store. A numbered speaker is typed as it is shown."""
        name = tidy_name(typed) or ""
        candidates = map(_stored_name, re.findall(r"\d+", name))
        meant = next((own for own in candidates if tidy_name(shown_name(own)) == name), name)
        return name if name in self.numbers and meant not in self.numbers else meant

    def pass_on(self, old: str, new: str) -> None:
        """Before a speaker is renamed."""
        if old in self.numbers and new not in self.numbers:
            self._earlier[new] = self.numbers[old]

    def colour(self, name: str) -> QColor:
        page_is_dark = ink(self._page).lightnessF() > 0.5
        return QColor(_COLOURS[(self.numbers.get(name, 1) - 1) % len(_COLOURS)][page_is_dark])

    def _forget(self) -> None:
        self._earlier, self._numbers = {}, None

    def _outdate(self) -> None:
        self._numbers = None
