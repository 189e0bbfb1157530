"""Record, as the rest of the window sees it. The page and Qt Multimedia load on first use."""

from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from stillvoice import StillvoiceError
from stillvoice.library import Library
from stillvoice_app.capture import takes
from stillvoice_app.gui.model_offers import ModelOffers
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.messages import Messages

if TYPE_CHECKING:
    from stillvoice_app.gui.record.page import RecordPage
    from stillvoice_app.gui.record.recorder import Recorder


class Record(QObject):
    #: With the page, which wants to be shown.
    opened = Signal(object)
    #: The running time while recording, and otherwise "".
    ticked = Signal(str)
    #: `busy` may have changed.
    changed = Signal()
    #: These two give the new entry's id.
    stored = Signal(int)
    recovered = Signal(int)
    problem = Signal(object)

    def __init__(
        self,
        library: Library,
        offers: ModelOffers,
        preferences: Preferences,
        messages: Messages,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self._library, self._offers, self._preferences = library, offers, preferences
        self._messages = messages
        self.recorder: Recorder | None = None
        self.page: RecordPage | None = None
        self._unfinished = takes.unfinished()
        QTimer.singleShot(0, self, self._recover)

    @property
    def busy(self) -> bool:
        return bool(self.recorder and self.recorder.busy)

    def open(self) -> None:
        if self.page is None:
            from stillvoice_app.gui.record.page import RecordPage
            from stillvoice_app.gui.record.recorder import Recorder

            self.recorder = Recorder(self._library, self)
            self.page = page = RecordPage(self.recorder, self._offers, self._preferences, self._messages)
            page.refreshed.connect(lambda: self.ticked.emit(page.elapsed.text() if self.busy else ""))
            self.recorder.changed.connect(self.changed)
            self.recorder.problem.connect(self.problem)
            self.recorder.ended.connect(lambda entry_id: self.stored.emit(entry_id) if entry_id else None)
        self.opened.emit(self.page)
        self.page.setFocus()

    def save_now(self) -> None:
        if self.recorder:
            self.recorder.save_now()

    def close(self) -> None:
        """Store what is being recorded, with no more signals."""
        self.blockSignals(True)
        self._unfinished = []
        if self.recorder and self.page:
            self.recorder.save_now()
            self.page.large.close()

    def _recover(self) -> None:
        with suppress(StillvoiceError):
            takes.follow_folder(self._library)
        for captions in self._unfinished:
            try:
                if (entry_id := takes.recover(self._library, captions)) is not None:
                    self.recovered.emit(entry_id)
            except StillvoiceError as error:
                self.problem.emit(str(error))
