"""Keeping the cues in step with the text and the limits."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from stillvoice.cues.sheet import CueSheet
from stillvoice_app.base.background import Background
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.review.documents.current import CurrentTranscript

#: A change that spans more segments is cut on a thread.
_MOST_AT_ONCE = 60
#: Cutting on a thread slows the keys, so what is not urgent waits for a pause.
_SOON_MS, _IDLE_MS = 250, 2000


class LiveSheet(QObject):
    """Nothing is cut while nothing shows cues."""

    changed = Signal()

    def __init__(self, current: CurrentTranscript, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self.draft, self._current, self._preferences = current.draft, current, preferences
        #: The latest, which lags behind the text for a moment after a large change.
        self.sheet: CueSheet | None = None
        self._exact: CueSheet | None = None
        self._shown = self._edited = False
        self._background = Background(self)
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(self._catch_up)
        self.draft.replaced.connect(self._forget)
        self.draft.completed.connect(self._catch_up)
        self.draft.refreshed.connect(self._follow)
        preferences.changed.connect(self._follow_limits)

    @property
    def ready(self) -> CueSheet | None:
        """The sheet, if it shows the text as it is and so may be edited."""
        sheet = self.sheet
        is_current = sheet and sheet.style == self._preferences.now.subtitles and self.draft.editable
        return sheet if sheet and is_current and sheet.segments == tuple(self.draft.segments) else None

    def want(self, *, shown: bool, edited: bool) -> None:
        """Cues that are only shown, over the picture, need not follow each key."""
        self._shown, self._edited = shown or edited, edited
        self._catch_up()

    def _forget(self) -> None:
        self._background.abandon()
        self.sheet = self._exact = None
        self.changed.emit()

    def _follow_limits(self) -> None:
        if self.sheet and self.sheet.style != self._preferences.now.subtitles:
            self._catch_up()

    def _follow(self) -> None:
        if self._edited:
            self._catch_up(urgently=True)
        elif self._shown:
            self._later.start(_SOON_MS)

    def _catch_up(self, *, urgently: bool = False) -> None:
        if not (self._shown and self.draft.editable):
            return
        sheet, segments, style = self.sheet, tuple(self.draft.segments), self._preferences.now.subtitles
        if not (sheet and self._exact and sheet.style == style):
            self._start(partial(CueSheet.of, replace(self._current.details, segments=segments), style))
        elif 0 < (distance := sheet.distance(segments)) <= _MOST_AT_ONCE and (
            # The next key in a cue needs the sheet, however long it takes.
            new := sheet.updated(segments, quickly=True) if self._edited else sheet.updated_nearby(segments)
        ):
            self._take(new)
        elif distance or not (sheet.is_exact or urgently):
            self._start(partial(self._exact.updated, segments))

    def _start(self, cut: Callable[[], CueSheet]) -> None:
        if not self._background.busy:
            self._background.run(cut, self._arrived)
            self.changed.emit()

    def _arrived(self, sheet: CueSheet) -> None:
        """The text may have changed again meanwhile."""
        self._exact = sheet
        if not self.ready or not sheet.distance(self.draft.segments):
            self._take(sheet)
            self._catch_up()
        else:
            self._later.start(_IDLE_MS)

    def _take(self, sheet: CueSheet) -> None:
        self.sheet = sheet
        if sheet.is_exact:
            self._exact = sheet
        else:
            self._later.start(_IDLE_MS)
        self.changed.emit()
