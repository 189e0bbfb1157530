"""The parts of the window, and the signals that need only passing from one to another."""

from PySide6.QtCore import QObject, QTimer

from stillvoice.library import Library
from stillvoice_app.gui.dictation.dictation import Dictation
from stillvoice_app.gui.main_area.area import MainArea
from stillvoice_app.gui.model_manager.first_step import ModelStep
from stillvoice_app.gui.model_manager.speaker_step import SpeakerStep
from stillvoice_app.gui.model_offers import ModelOffers
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.record.record import Record
from stillvoice_app.gui.settings.job_choices import JobChoices
from stillvoice_app.gui.sidebar.column import Sidebar
from stillvoice_app.gui.sidebar.columns import Columns
from stillvoice_app.gui.sidebar.library_panel import LibraryPanel
from stillvoice_app.gui.sidebar.queue_panel import QueuePanel
from stillvoice_app.gui.widgets.messages import MODELS, RECORD, Kind, Message, Messages
from stillvoice_app.gui.widgets.theme import Theme
from stillvoice_app.jobs.entry_worker import EntryWorker
from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.jobs.queue import JobQueue
from stillvoice_app.jobs.serving import Serving
from stillvoice_app.jobs.voice_work import VoiceWork
from stillvoice_app.jobs.watch import FolderWatcher
from stillvoice_app.processes.messages import FindSpeakers, Retime
from stillvoice_models.base.awake import Awake


class Parts(QObject):
    def __init__(self, window: QObject) -> None:
        super().__init__(window)
        self.preferences = preferences = Preferences(self)
        self.theme, self.messages = Theme(preferences.now.theme, self), Messages(self)
        self.library = Library(lazy=True)
        self.models = models = ModelStore(self)
        self.model_offers = ModelOffers(models, self.messages)
        self.queue = queue = JobQueue(lambda: preferences.now, models.can_run, self)
        self.speaker_finder: EntryWorker[FindSpeakers] = EntryWorker(self)
        self.retimer: EntryWorker[Retime] = EntryWorker(self)
        self.voice_work = VoiceWork(self)
        self.watcher = FolderWatcher(self)
        self.serving = Serving(models, self)
        self.record = Record(self.library, self.model_offers, preferences, self.messages, self)
        self.dictation = Dictation(self.library, preferences, self.messages, self)
        self.queue_panel = QueuePanel(queue, models)
        self.library_panel = LibraryPanel(self.library, preferences)
        self.options, self.model_step = JobChoices(preferences), ModelStep(models, preferences)
        self.sidebar = Sidebar(self.options, self.queue_panel, self.library_panel)
        self.area = MainArea(self.library, queue, preferences, self.messages, self.model_step)
        self.columns = Columns(self.sidebar, self.area, preferences)
        self._speaker_step = SpeakerStep(models, queue, preferences, self.messages, self.area)
        self._awake = Awake()

        for part in (preferences, queue, self.watcher):
            part.problem.connect(self.messages.warn)
        self.serving.problem.connect(self._show_serving_problem)
        models.problem.connect(lambda text: self.messages.warn(text, about=MODELS))
        self.record.problem.connect(lambda text: self.messages.warn(text, about=RECORD))
        self.model_step.download_started.connect(lambda: self.messages.forget(MODELS))
        self.library_panel.deleting.connect(lambda entry: self.messages.forget(entry.id))
        self.library_panel.deleting.connect(lambda entry: self.model_offers.forget(entry.id))
        for work in (models, self.speaker_finder, self.retimer, self.voice_work):
            work.progressed.connect(self._stay_awake)
        for signal in (queue.changed, self.record.changed):
            signal.connect(self._stay_awake)
        preferences.changed.connect(self._apply_settings)
        models.listed.connect(queue.advance)
        self.dictation.stored.connect(self.library_panel.refresh)
        self.record.opened.connect(self.area.show_page)
        self.queue_panel.list.chosen.connect(self.area.show_job)
        self.library_panel.opened.connect(self.area.show_entry)
        self.library_panel.renamed.connect(self.area.reload)
        self.area.switched.connect(self._mark_shown)
        self._lists = self.queue_panel.list, self.library_panel.entries, self.library_panel.hits
        for rows in self._lists:
            rows.picked.connect(self.columns.close_drawer)
        self.sidebar.language.clicked.connect(self.columns.reveal)
        self.sidebar.language.clicked.connect(lambda: self.options.detect.setFocus())
        self.area.pane_made.connect(lambda pane: pane.current.saved.connect(self.library_panel.refresh))

    def start(self) -> None:
        for file in (self.preferences.file, self.queue.file, self.watcher.file):
            if file.problem:
                self.messages.warn(file.problem)
        self._apply_settings()
        self.library_panel.refresh()
        self.queue.changed.emit()
        QTimer.singleShot(0, self, self.models.refresh)

    def close(self) -> None:
        self.record.close()
        self.dictation.close()
        self.watcher.watch("")
        self.serving.close()
        self.queue.close()
        self.models.close()
        self.speaker_finder.worker.stop()
        self.retimer.worker.stop()
        self.voice_work.worker.stop()
        self.area.show_welcome()
        self.library.close()
        self._awake.keep(False)

    def _stay_awake(self) -> None:
        tasks = self.models.task, self.speaker_finder.task, self.retimer.task, self.voice_work.task
        self._awake.keep(any((self.queue.worker.busy, self.record.busy, *tasks)))

    def _apply_settings(self) -> None:
        self.theme.choose(self.preferences.now.theme)
        self.watcher.watch(self.preferences.now.watched_folder)
        self.serving.follow(self.preferences.now)
        self.dictation.follow()
        self.sidebar.show_language(self.preferences.now.recipe().options.language)

    def _show_serving_problem(self, text: str) -> None:
        self.messages.keep(Serving, *([Message(text, Kind.WARNING)] if text else []))

    def _mark_shown(self) -> None:
        job, entry_id = self.area.job, self.area.entry_id
        self.queue_panel.list.mark(*([job.id] if job else []))
        self.library_panel.mark(entry_id)
        if not any(rows.hasFocus() for rows in self._lists):  # The arrow keys may go on to the next row.
            self.columns.close_drawer()
