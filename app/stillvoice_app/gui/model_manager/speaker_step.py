"""Offering the speaker models, and telling voices apart by default for as long as they are here."""

from PySide6.QtWidgets import QWidget

from stillvoice_app.base.wording import size
from stillvoice_app.gui.model_manager.dialog import ask_for_model_file
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.basics import button, column, frame, label, row
from stillvoice_app.jobs.job import State
from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.jobs.queue import JobQueue
from stillvoice_app.processes.messages import ChangeModel
from stillvoice_models.store.catalogue import SPEAKERS


class SpeakerStep(QWidget):
    """Shown until it is answered once, and again only if the top bar or a job asks for the models."""

    def __init__(self, models: ModelStore, queue: JobQueue, preferences: Preferences) -> None:
        super().__init__()
        self._models, self._queue, self._preferences = models, queue, preferences
        #: Whether the last listing had them.
        self._had_them: bool | None = None
        self.text = label(wrap=True, shrinks=True)
        self.download = button("Download", self._download, "primary")
        self.download.setAccessibleName("Download the speaker models")
        importing = button("Import…", lambda: ask_for_model_file(self, models), "link")
        declining = button("Not now", self._decline, "link")
        line = row(self.text, self.download, importing, declining, margins=(14, 6), grow=self.text)
        self.setLayout(column(frame(line, "card"), margins=(16, 12, 16, 0)))
        models.listed.connect(self._set_default)
        for signal in (models.progressed, queue.changed, preferences.changed):
            signal.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        models, settings = self._models, self._preferences.now
        wanted = settings.tells_voices_apart or any(
            job.state == State.WAITING and job.recipe.options.tells_voices_apart for job in self._queue.jobs
        )
        # One card at a time, and the speech model comes first.
        due = (wanted or not settings.speakers_offered) and models.has(settings.model) and not models.task
        self.setVisible(due and models.speakers is not None and not models.speakers.available)
        if models.speakers:
            self.download.setText(f"Download {size(models.speakers.download_bytes)}")
        self.text.setText(
            "Finding speakers needs two small models. Recordings wait for them."
            if wanted
            else "Stillvoice can tell who said what, with two small models."
        )

    def _set_default(self) -> None:
        if self._models.speakers is None:
            return
        settings, has_them = self._preferences.now, self._models.speakers.available
        had_them, self._had_them = self._had_them, has_them
        if has_them and (had_them is False or not settings.speakers_offered):
            self._turn_on()
        elif had_them and not has_them:
            self._turn_off()

    def _turn_on(self) -> None:
        chosen = self._preferences.now.speakers
        self._preferences.update(speakers="auto" if chosen == "off" else chosen, speakers_offered=True)

    def _turn_off(self) -> None:
        settings = self._preferences.now
        speakers = "off" if settings.tells_voices_apart else settings.speakers
        self._preferences.update(speakers=speakers, speakers_offered=True)

    def _download(self) -> None:
        self._models.request(ChangeModel("download", SPEAKERS))
        self._turn_on()  # now, so that what is dropped meanwhile gets speakers

    def _decline(self) -> None:
        self._turn_off()
        self._queue.do_without_speaker_models()
