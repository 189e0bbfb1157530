"""The parts of the window, and the signals that need only passing from one to another."""

from PySide6.QtCore import QObject, QTimer

from stillvoice.library import Library
from stillvoice_app.gui.main_area.area import MainArea
from stillvoice_app.gui.main_area.entry_progress import EntryProgress
from stillvoice_app.gui.main_area.job_strip import JobStrip
from stillvoice_app.gui.model_manager.first_step import ModelStep
from stillvoice_app.gui.model_manager.speaker_step import SpeakerStep
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.record.record import Record
from stillvoice_app.gui.settings.options_bar import OptionsBar
from stillvoice_app.gui.sidebar.column import Sidebar
from stillvoice_app.gui.sidebar.library_panel import LibraryPanel
from stillvoice_app.gui.sidebar.queue_panel import QueuePanel
from stillvoice_app.gui.widgets.banner import Banner
from stillvoice_app.gui.widgets.theme import Theme
from stillvoice_app.jobs.entry_worker import EntryWorker
from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.jobs.queue import JobQueue
from stillvoice_app.jobs.serving import Serving
from stillvoice_app.jobs.watch import FolderWatcher
from stillvoice_app.processes.messages import FindSpeakers, Retime
from stillvoice_models.base.awake import Awake


class Parts(QObject):
    def __init__(self, window: QObject) -> None:
        super().__init__(window)
        self.preferences = preferences = Preferences(self)
        self.theme, self.banner = Theme(preferences.now.theme, self), Banner()
        self.library = Library(lazy=True)
        self.models = models = ModelStore(self)
        self.queue = queue = JobQueue(lambda: preferences.now, models.has, self)
        self.speaker_finder: EntryWorker[FindSpeakers] = EntryWorker(self)
        self.retimer: EntryWorker[Retime] = EntryWorker(self)
        self.watcher = FolderWatcher(self)
        self.serving = Serving(self)
        self.record = Record(self.library, models, preferences, self)
        self.queue_panel = QueuePanel(queue, models)
        self.library_panel = LibraryPanel(self.library, preferences)
        self.sidebar = Sidebar(self.queue_panel, self.library_panel)
        self.options, self.model_step = OptionsBar(preferences, models), ModelStep(models, queue, preferences)
        self.speaker_step = SpeakerStep(models, queue, preferences)
        self.speaker_progress = EntryProgress(
            self.speaker_finder, "Finding the speakers of", "Downloading the speaker models"
        )
        self.retiming_progress = EntryProgress(self.retimer, "Retiming")
        self.area = MainArea(self.library, queue, preferences, JobStrip(queue, models, preferences))
        self._awake = Awake()

        for part in (preferences, models, queue, self.watcher, self.serving, self.record):
            part.problem.connect(self.banner.warn)
        for work in (models, self.speaker_finder, self.retimer):
            work.progressed.connect(self._stay_awake)
        for signal in (queue.changed, self.record.changed):
            signal.connect(self._stay_awake)
        preferences.changed.connect(self._apply_settings)
        models.listed.connect(queue.advance)
        models.completed.connect(self.serving.retry)
        self.record.opened.connect(self.area.show_page)
        self.queue_panel.list.chosen.connect(self.area.show_job)
        self.library_panel.opened.connect(self.area.show_entry)
        self.library_panel.renamed.connect(self.area.reload)
        self.area.switched.connect(self._mark_shown)
        self.area.pane_made.connect(lambda pane: pane.current.saved.connect(self.library_panel.refresh))

    def start(self) -> None:
        for file in (self.preferences.file, self.queue.file, self.watcher.file):
            if file.problem:
                self.banner.warn(file.problem)
        self._apply_settings()
        self.library_panel.refresh()
        self.queue.changed.emit()
        QTimer.singleShot(0, self, self.models.refresh)

    def close(self) -> None:
        self.record.close()
        self.watcher.watch("")
        self.serving.close()
        self.queue.close()
        self.models.close()
        self.speaker_finder.worker.stop()
        self.retimer.worker.stop()
        self.area.show_welcome()
        self.library.close()
        self._awake.keep(False)

    def _stay_awake(self) -> None:
        tasks = self.models.task, self.speaker_finder.task, self.retimer.task
        self._awake.keep(any((self.queue.worker.busy, self.record.busy, *tasks)))

    def _apply_settings(self) -> None:
        self.theme.choose(self.preferences.now.theme)
        self.watcher.watch(self.preferences.now.watched_folder)
        self.serving.follow(self.preferences.now)

    def _mark_shown(self) -> None:
        job, entry_id = self.area.job, self.area.entry_id
        self.queue_panel.list.mark(*([job.id] if job else []))
        self.library_panel.mark(entry_id)
