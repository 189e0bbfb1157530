"""Offering the speaker models, and telling voices apart by default for as long as they are here."""

from PySide6.QtWidgets import QWidget

from stillvoice_app.base.locale import tr
from stillvoice_app.base.wording import size
from stillvoice_app.gui.model_manager.dialog import ask_for_model_file
from stillvoice_app.gui.preferences import Preferences
from stillvoice_app.gui.widgets.messages import WELCOME, Kind, Message, Messages
from stillvoice_app.jobs.job import State
from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.jobs.queue import JobQueue
from stillvoice_app.processes.messages import ChangeModel
from stillvoice_models.store.catalogue import SPEAKERS


class SpeakerStep:
    """It asks until it is answered once, and again only if a choice or a job needs the models."""

    def __init__(
        self, models: ModelStore, queue: JobQueue, preferences: Preferences, messages: Messages, page: QWidget
    ) -> None:
        self._models, self._queue, self._preferences = models, queue, preferences
        self._messages, self._page = messages, page
        #: Whether the last listing had them.
        self._had_them: bool | None = None
        models.listed.connect(self._set_default)
        for signal in (models.progressed, queue.changed, preferences.changed):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        models, settings = self._models, self._preferences.now
        wanted = settings.tells_voices_apart or any(
            job.state == State.WAITING and job.recipe.options.tells_voices_apart for job in self._queue.jobs
        )
        # The speech model comes first.
        due = (wanted or not settings.speakers_offered) and not models.task
        due = due and models.can_write(settings.recipe())
        if not (due and models.speakers and not models.speakers.available):
            self._messages.keep(self)
            return
        offers = (
            (tr("Download ({size})", size=size(models.speakers.download_bytes)), self._download),
            (tr("Import…"), lambda: ask_for_model_file(self._page, models)),
            (tr("Not now"), self._decline),
        )
        if wanted:
            text = tr("Finding speakers needs two small models. Recordings wait for them.")
            self._messages.keep(self, Message(text, Kind.OBSTACLE, offers))
        else:
            text = tr("Stillvoice can tell who said what, with two small models.")
            self._messages.keep(self, Message(text, Kind.OFFER, offers, WELCOME))

    def _set_default(self) -> None:
        if self._models.speakers is None:
            return
        settings, has_them = self._preferences.now, self._models.speakers.available
        had_them, self._had_them = self._had_them, has_them
        if has_them and (had_them is False or not settings.speakers_offered):
            self._turn_on()
            self._queue.find_speakers_too()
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
