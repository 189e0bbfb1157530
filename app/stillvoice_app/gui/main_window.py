"""The main window: puts the parts together and passes their news along."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, Qt, QTimer, QUrl
from PySide6.QtGui import QCloseEvent, QDesktopServices
from PySide6.QtWidgets import QApplication, QFrame, QMainWindow, QMenu, QSplitter

from stillvoice.errors import StillvoiceError
from stillvoice.library import DamagedLibrary, Entry, Library, set_aside
from stillvoice_app.background import Background
from stillvoice_app.gui.commands import add_commands
from stillvoice_app.gui.controllers import adding as file_choice
from stillvoice_app.gui.controllers.redo import Redo
from stillvoice_app.gui.main_area.area import MainArea
from stillvoice_app.gui.main_area.job_strip import JobStrip
from stillvoice_app.gui.model_manager.dialog import ModelsDialog, ask_for_model_file
from stillvoice_app.gui.model_manager.first_step import ModelStep
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.record.record import Record
from stillvoice_app.gui.settings.dialog import SettingsDialog
from stillvoice_app.gui.settings.options_bar import OptionsBar
from stillvoice_app.gui.sidebar.column import Sidebar
from stillvoice_app.gui.sidebar.library_panel import LibraryPanel
from stillvoice_app.gui.sidebar.queue_panel import QueuePanel
from stillvoice_app.gui.widgets.banner import Banner
from stillvoice_app.gui.widgets.basics import column, confirm
from stillvoice_app.gui.widgets.drops import DropCatcher
from stillvoice_app.gui.widgets.theme import Theme
from stillvoice_app.jobs.intake import Intake, sort_paths, title_of
from stillvoice_app.jobs.job import Job, Recipe
from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.jobs.queue import JobQueue
from stillvoice_app.jobs.watch import FolderWatcher
from stillvoice_app.processes import Message

if TYPE_CHECKING:
    from stillvoice_app.gui.review.pane import ReviewPane


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Stillvoice")
        self._closed = False
        self.preferences = Preferences(self)
        self.theme = Theme(self.preferences.now.theme, self)
        self.banner = Banner()
        self.library = self._open_library()
        self.models = ModelStore(self)
        self.queue = JobQueue(self._export_choices, self.models.has, self)
        self.watcher = FolderWatcher(self)
        self._background = Background(self)
        self._lay_out()
        self._redo = Redo(self.area, self.queue, self.models, self.preferences, self.banner, self.show_models)
        self.record = Record(self)
        self._connect()
        add_commands(self)
        for file in (self.preferences.file, self.queue.file, self.watcher.file):
            if file.problem:
                self.banner.warn(file.problem)
        self._apply_settings()
        self.library_panel.refresh()
        self.queue.changed.emit()
        self.setFocus()
        QTimer.singleShot(0, self, self.models.refresh)

    def _lay_out(self) -> None:
        self.menu = QMenu(self)
        self.queue_panel = QueuePanel(self.queue, self.models)
        self.library_panel = LibraryPanel(self.library)
        self.sidebar = Sidebar(self.queue_panel, self.library_panel, self.menu)
        self.options = OptionsBar(self.preferences, self.models)
        self.model_step = ModelStep(self.models, self.queue, self.preferences)
        strip = JobStrip(self.queue, self.models, self.preferences)
        self.area = MainArea(self.library, self.queue, self.preferences, strip)
        layout = column(self.options, self.banner, self.model_step, self.area, spacing=0)
        layout.setStretchFactor(self.area, 1)
        content = QFrame()
        content.setObjectName("content")
        content.setLayout(layout)
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._splitter.addWidget(self.sidebar)
        self._splitter.addWidget(content)
        self._splitter.setStretchFactor(1, 1)
        self.setCentralWidget(self._splitter)
        settings = self.preferences.now
        if not self.restoreGeometry(QByteArray.fromBase64(settings.geometry.encode(errors="ignore"))):
            room = self.screen().availableSize()
            self.resize(min(1200, int(room.width() * 0.94)), min(780, int(room.height() * 0.9)))
        self._splitter.setSizes([settings.sidebar_width, max(1, self.width() - settings.sidebar_width)])
        self.drops = DropCatcher(self, "Drop to transcribe")

    def _connect(self) -> None:
        for source in (self.preferences, self.models, self.queue, self.watcher):
            source.problem.connect(self.banner.warn)
        self.preferences.changed.connect(self._apply_settings)
        self.drops.dropped.connect(self.open_paths)
        self.watcher.arrived.connect(self._enqueue)
        self.models.listed.connect(self.queue.advance)
        self.models.completed.connect(self._on_model_task)
        self.queue.finished.connect(self._on_finished)
        self.queue.failed.connect(self._on_failed)
        self.queue_panel.list.chosen.connect(self.area.show_job)
        self.library_panel.opened.connect(self.area.show_entry)
        self.library_panel.deleting.connect(self._before_deleting)
        self.library_panel.renamed.connect(self.area.reload)
        self.library_panel.again_wanted.connect(self._redo.ask)
        self.library_panel.failed.connect(self._on_library_error)
        self.options.models_wanted.connect(self.show_models)
        self.options.model_chosen.connect(self.choose_model)
        self.model_step.models_wanted.connect(self.show_models)
        self.model_step.import_wanted.connect(lambda: ask_for_model_file(self, self.models))
        self.area.switched.connect(self._mark_shown)
        self.area.pane_made.connect(self._connect_pane)
        self.area.welcome.files_wanted.connect(self.choose_files)
        self.area.welcome.folder_wanted.connect(self.choose_folder)
        self.area.welcome.sample_wanted.connect(self._try_sample)

    def _connect_pane(self, pane: "ReviewPane") -> None:
        pane.error.connect(self._on_pane_error)
        pane.entry_changed.connect(self.library_panel.refresh)
        pane.glossary_added.connect(self._add_to_glossary)
        pane.redo_language_requested.connect(self._redo.in_language)
        pane.redo_selection_requested.connect(self._redo.passage)

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Queue recordings and folders of them, and import models."""
        if paths:
            self._background.run(lambda: sort_paths(paths), self._take_in)

    def choose_files(self) -> None:
        self.open_paths(file_choice.ask_for_files(self, self.preferences))

    def choose_folder(self) -> None:
        self.open_paths(file_choice.ask_for_folder(self, self.preferences))

    def choose_model(self, name: str) -> None:
        self.preferences.update(model=name)
        self.queue.switch_model(name)

    def show_models(self) -> ModelsDialog:
        self.models.refresh()
        dialog = ModelsDialog(self.models, self.queue, self.preferences, self)
        dialog.model_chosen.connect(self.choose_model)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()
        return dialog

    def show_settings(self) -> SettingsDialog:
        dialog = SettingsDialog(self.preferences, self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()
        return dialog

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()

    def closeEvent(self, event: QCloseEvent) -> None:
        question = "Your latest edits could not be saved. Close anyway and lose them?"
        if self._closed or (
            self.record.may_close() and (self.area.flush() or confirm(self, "Close", question))
        ):
            self.shut_down()
        else:
            event.ignore()

    def shut_down(self) -> None:
        """Unfinished jobs continue at the next launch."""
        if self._closed:
            return
        self._closed = True
        geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        self.preferences.update(geometry=geometry, sidebar_width=self.sidebar.width())
        self.record.close()
        self._background.abandon()
        self.watcher.watch("")
        self.queue.close()
        self.models.close()
        self.area.show_welcome()
        self.library.close()

    def _apply_settings(self) -> None:
        self.theme.choose(self.preferences.now.theme)
        self.watcher.watch(self.preferences.now.watched_folder)

    def _take_in(self, sorting: Future[Intake]) -> None:
        intake = sorting.result()
        for problem in intake.problems:
            self.banner.warn(problem)
        for path in intake.models:
            self.models.request({"task": "import", "path": str(path)})
        if (jobs := self._enqueue(intake.recordings)) and self.area.job is None:
            self.area.show_job(jobs[0])

    def _enqueue(self, paths: list[Path]) -> list[Job]:
        recipe = Recipe.of(self.preferences.now)
        return self.queue.add(Job(path, recipe, title_of(path)) for path in paths)

    def _export_choices(self) -> Message:
        settings = self.preferences.now
        if not settings.export_formats:
            return {}
        style = asdict(settings.subtitles)
        return {"formats": settings.export_formats, "folder": settings.export_folder, "style": style}

    def _try_sample(self) -> None:
        from stillvoice.audio import SAMPLE

        self.open_paths([SAMPLE])

    def _on_finished(self, job: Job, result: Message) -> None:
        if "segments" in result:
            if self.area.job is job and job.redo_of is not None:
                self.area.show_entry(job.redo_of, job.recipe.options.start)
            self._redo.apply(job, result)
            return
        self.library_panel.refresh()
        if self.area.job is job:
            self.area.show_entry(result["entry_id"])
        else:
            self.area.reload(result["entry_id"])
        if problem := result.get("export_problem"):
            self.banner.warn(f"“{job.title}” is in the library but was not exported. {problem}")
        if len(self.queue.jobs) == 0:
            QApplication.alert(self)
            if paths := result.get("exported"):
                self._tell_saved("Exported", Path(paths[0]))

    def _on_failed(self, job: Job, kind: str) -> None:
        if kind == "DamagedLibrary":
            self._on_library_error(DamagedLibrary(self.library.path))
        elif kind == "ModelError":
            self.models.refresh()

    def _on_model_task(self, task: Message, name: str) -> None:
        if task["task"] == "pack":
            self._tell_saved("Wrote", Path(task["path"]))
        elif task["task"] != "remove":
            self.banner.tell(f"The model {name} is ready.")
        if not self.models.has(self.preferences.now.model) and (available := self.models.available()):
            self.choose_model(name if self.models.has(name) else available[-1].name)

    def _tell_saved(self, verb: str, path: Path) -> None:
        folder = QUrl.fromLocalFile(path.parent)
        self.banner.tell(f"{verb} {path}.", ("Show folder", lambda: QDesktopServices.openUrl(folder)))

    def _add_to_glossary(self, term: str) -> None:
        self.preferences.update(glossary=tuple(dict.fromkeys([*self.preferences.now.glossary, term])))
        self.banner.tell(
            f"“{term}” is in the glossary for recordings you add.", ("Edit…", self.show_settings)
        )

    def _mark_shown(self) -> None:
        job, entry_id = self.area.job, self.area.entry_id
        self.queue_panel.list.mark(*([job.id] if job else []))
        self.library_panel.entries.mark(*([] if entry_id is None else [entry_id]))

    def _before_deleting(self, entry: Entry) -> None:
        self.area.close_entry(entry.id)
        self.queue.remove(*(job for job in self.queue.jobs if job.redo_of == entry.id))
        if entry.media:
            self.queue.discard_journals(entry.media)

    def _open_library(self) -> Library:
        try:
            return Library()
        except DamagedLibrary:
            self.banner.warn(f"The library was damaged and is kept as {set_aside()}; a new one was started.")
            return Library()

    def _on_pane_error(self, message: str) -> None:
        damage = DamagedLibrary(self.library.path)
        self._on_library_error(damage if message == str(damage) else StillvoiceError(message))

    def _on_library_error(self, error: StillvoiceError) -> None:
        damaged = isinstance(error, DamagedLibrary)
        self.banner.warn(str(error), ("Set it aside", self._replace_library) if damaged else None)

    def _replace_library(self) -> None:
        question = "Your latest edits could not be saved; Export still has them. Go on and lose them?"
        if not (self.area.flush() or confirm(self, "Set it aside", question)):
            self._on_library_error(DamagedLibrary(self.library.path))
            return
        self.queue.pause(*self.queue.jobs)
        self.queue.stop_worker()
        self.area.show_welcome()
        self.library.close()
        try:
            self.banner.warn(f"A new library was started; the damaged one is kept as {set_aside()}.")
        except StillvoiceError as error:
            self.banner.warn(str(error))
        self.library = self.library_panel.library = self._open_library()
        self.area.use_library(self.library)
        self.library_panel.refresh()
