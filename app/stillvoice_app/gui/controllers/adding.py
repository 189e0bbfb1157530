"""Adding recordings, transcripts and models: dropped, chosen, or found in the watched folder."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from stillvoice.audio import SAMPLE
from stillvoice.audio.parts import MAX_PARTS
from stillvoice.imports.transcripts import TRANSCRIPT_SUFFIXES, load
from stillvoice.library import Library
from stillvoice_app.base.background import Background
from stillvoice_app.base.locale import tr
from stillvoice_app.gui.parts import Parts
from stillvoice_app.gui.widgets.join_dialog import JoinDialog
from stillvoice_app.gui.wording import RECORDINGS_FILTER, file_filter
from stillvoice_app.jobs.intake import Intake, sort_paths, title_of
from stillvoice_app.jobs.job import Job
from stillvoice_app.processes.messages import ChangeModel

_TRANSCRIPTS = file_filter(tr("Subtitles and transcripts"), TRANSCRIPT_SUFFIXES)
_FILTER = RECORDINGS_FILTER.replace(";;", f";;{_TRANSCRIPTS};;", 1)
_OFFER = tr("Each file gets its own transcript. Are they parts of one recording?")


class Adding:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._background = Background(parts)
        self._importing = Background(parts, writes=True)
        #: The jobs that a message offers to join.
        self._offered: list[Job] = []
        parts.queue.changed.connect(self._withdraw_offer)
        parts.watcher.arrived.connect(self._enqueue)
        parts.area.welcome.files_wanted.connect(self.choose_files)
        parts.area.welcome.folder_wanted.connect(self.choose_folder)
        parts.area.welcome.sample_wanted.connect(lambda: self.open_paths([SAMPLE]))

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Queue recordings and folders of them, and import transcripts and models."""
        if paths:
            self._background.run(lambda: sort_paths(paths), self._take_in)

    def choose_files(self) -> None:
        folder, brief = self._parts.preferences.now.last_folder, QFileDialog.Option.HideNameFilterDetails
        names, _ = QFileDialog.getOpenFileNames(
            self._parts.area, tr("Add recordings"), folder, _FILTER, options=brief
        )
        self._open_chosen(*names)

    def choose_folder(self) -> None:
        folder = self._parts.preferences.now.last_folder
        self._open_chosen(QFileDialog.getExistingDirectory(self._parts.area, tr("Add a folder"), folder))

    def choose_parts(self) -> None:
        area, preferences = self._parts.area, self._parts.preferences
        names, _ = QFileDialog.getOpenFileNames(
            area, tr("Choose all the parts of the recording"), preferences.now.last_folder, RECORDINGS_FILTER
        )
        if files := [Path(name) for name in names]:
            preferences.update(last_folder=str(files[0].parent))
            self._join(files)

    def close(self) -> None:
        self._background.abandon()
        self._importing.abandon()

    def _open_chosen(self, *names: str) -> None:
        if paths := [Path(name) for name in names if name]:
            self._parts.preferences.update(last_folder=str(paths[0].parent))
            self.open_paths(paths)

    def _take_in(self, intake: Intake) -> None:
        parts = self._parts
        for problem in intake.problems:
            parts.messages.warn(problem)
        for path in intake.models:
            parts.models.request(ChangeModel("import", path=path))
        for path, recording in intake.transcripts.items():
            shown = partial(self._show_imported, path, recording)
            self._importing.run(
                partial(_import, path, recording), shown, lambda error: parts.messages.warn(str(error))
            )
        if (jobs := self._enqueue(intake.recordings)) and parts.area.job is None:
            parts.area.show_job(jobs[0])
        if 1 < len(jobs) <= MAX_PARTS and len({job.media.parent for job in jobs}) == 1:
            self._offered = jobs
            join = tr("Join them…"), partial(self._join, [job.media for job in jobs])
            parts.messages.offer(_OFFER, join, about=self, everywhere=True)

    def _withdraw_offer(self) -> None:
        if self._offered and set(self._offered).isdisjoint(self._parts.queue.jobs):
            self._offered = []
            self._parts.messages.forget(self)

    def _join(self, files: list[Path]) -> None:
        dialog = JoinDialog(files, self._parts.area.window())
        dialog.joined.connect(self._enqueue_joined)
        dialog.open()

    def _enqueue_joined(self, recording: Path, files: list[Path]) -> None:
        """It takes the place of the jobs for its parts."""
        queue = self._parts.queue
        apart = [job for job in queue.jobs if job.media in files and job.redo_of is None]
        queue.remove(*apart, keep_text=False)
        for job in self._enqueue([recording]):
            self._parts.area.show_job(job)

    def _show_imported(self, path: Path, recording: Path | None, entry_id: int) -> None:
        self._parts.library_panel.refresh()
        self._parts.area.show_entry(entry_id)
        if recording is None:
            self._parts.messages.tell(
                tr(
                    "“{title}” was imported, but no recording of that name is beside it.",
                    title=title_of(path),
                ),
                about=entry_id,
            )

    def _enqueue(self, paths: list[Path]) -> list[Job]:
        recipe = self._parts.preferences.now.recipe()
        return self._parts.queue.add(Job(path, recipe, title_of(path)) for path in paths)


def _import(path: Path, recording: Path | None) -> int:
    """Runs off the window's thread, and so opens the library for itself."""
    transcript = load(path)
    with Library() as library:
        return library.add(transcript, recording, title_of(path))
