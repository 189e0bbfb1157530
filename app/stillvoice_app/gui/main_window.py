"""The main window: lays out the parts, sets the controllers to work, and closes."""

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow

from stillvoice_app.base.locale import tr
from stillvoice_app.gui.controllers.adding import Adding
from stillvoice_app.gui.controllers.choices import Choices
from stillvoice_app.gui.controllers.finding_speakers import FindingSpeakers
from stillvoice_app.gui.controllers.job_status import JobStatus
from stillvoice_app.gui.controllers.known_voices import KnownVoices
from stillvoice_app.gui.controllers.library_files import LibraryFiles
from stillvoice_app.gui.controllers.library_upkeep import LibraryUpkeep
from stillvoice_app.gui.controllers.main_menu import fill_main_menu
from stillvoice_app.gui.controllers.people import ManagingPeople
from stillvoice_app.gui.controllers.redo import Redo
from stillvoice_app.gui.controllers.reopening import Reopening
from stillvoice_app.gui.controllers.replacing_everywhere import ReplacingEverywhere
from stillvoice_app.gui.controllers.results import Results
from stillvoice_app.gui.controllers.retiming import Retiming
from stillvoice_app.gui.controllers.translating import Translating
from stillvoice_app.gui.controllers.unwritten_speech import UnwrittenSpeech
from stillvoice_app.gui.controllers.voice_tasks import VoiceTasks
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.widgets.dialogs import confirm
from stillvoice_app.gui.widgets.drops import DropCatcher

#: Stated, so that nothing that the window shows can make it grow.
_SMALLEST = QSize(640, 330)


class MainWindow(QMainWindow):
    #: It has shut down, and is not just closed to the tray.
    ended = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Stillvoice")
        self._closed = False
        self.parts = parts = Parts(self)
        self._lay_out(parts)
        self.adding, self.choices = Adding(parts), Choices(parts)
        redo = Redo(parts)
        self._results, self._upkeep = Results(parts, redo), LibraryUpkeep(parts)
        self._finding_speakers = FindingSpeakers(parts)
        voices = VoiceTasks(parts)
        self._known_voices, self.people = KnownVoices(parts, voices), ManagingPeople(parts, voices)
        self._translating = Translating(parts, redo)
        self._unwritten = UnwrittenSpeech(parts, redo)
        self._retiming, self._job_status = Retiming(parts), JobStatus(parts)
        self._library_files, self._reopening = LibraryFiles(parts), Reopening(parts)
        self.replacing = ReplacingEverywhere(parts)
        fill_main_menu(
            parts, self.adding, self.choices, self._library_files, self.replacing, self.people.show, self.quit
        )
        parts.dictation.window_wanted.connect(self.come_forward)
        parts.dictation.settings_wanted.connect(self.choices.show_settings)
        parts.dictation.quit_wanted.connect(self.quit)
        DropCatcher(self, tr("Drop to transcribe")).dropped.connect(self.adding.open_paths)
        self._upkeep.start()
        parts.start()
        parts.area.setFocus()

    def _lay_out(self, parts: Parts) -> None:
        self.setCentralWidget(parts.columns)
        self.setMinimumSize(_SMALLEST)
        settings = parts.preferences.now
        if not self.restoreGeometry(QByteArray.fromBase64(settings.geometry.encode(errors="ignore"))):
            room = self.screen().availableSize()
            self.resize(min(1200, int(room.width() * 0.94)), min(780, int(room.height() * 0.9)))

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def changeEvent(self, event: QEvent) -> None:
        # The command line may have added to the library meanwhile.
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and not self._closed:
            self.parts.library_panel.catch_up()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close():
            event.ignore()
        elif self.parts.dictation.stays_in_tray:
            self.parts.record.save_now()
        else:
            self.shut_down()

    def quit(self) -> None:
        if self._may_close():
            self.shut_down()
            self.close()

    def _may_close(self) -> bool:
        recording = tr(
            "A recording is in progress. Stop it and close? What was recorded stays in the library."
        )
        unsaved = tr("Your latest edits could not be saved. Close anyway and lose them?")
        return self._closed or (
            (not self.parts.record.busy or confirm(self, tr("Stop and close"), recording))
            and (self.parts.area.flush() or confirm(self, tr("Close"), unsaved))
        )

    def shut_down(self) -> None:
        """Unfinished jobs continue at the next launch."""
        if self._closed:
            return
        self._closed = True
        geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        self.parts.preferences.update(geometry=geometry, sidebar_width=self.parts.columns.sidebar_width)
        self.adding.close()
        self._reopening.close()
        self.replacing.close()
        self._library_files.close()
        self.people.close()
        self._upkeep.close()
        self.parts.close()
        self.ended.emit()
