"""Offering a missing model in a message, and going on with the work once it is here."""

from collections.abc import Callable, Hashable

from stillvoice_app.base.locale import tr
from stillvoice_app.base.wording import size
from stillvoice_app.gui.widgets.messages import MODELS, Messages, Offer
from stillvoice_app.jobs import model_advice
from stillvoice_app.jobs.model_store import ModelStore
from stillvoice_app.processes.messages import ChangeModel
from stillvoice_app.settings import Recipe
from stillvoice_models.base.phrases import sentences
from stillvoice_models.store.catalogue import ModelEntry

Work = Callable[[], object]


class ModelOffers:
    def __init__(self, models: ModelStore, messages: Messages) -> None:
        self.models, self._messages = models, messages
        #: What waits for each download, by what it is about.
        self._waiting: dict[str, dict[Hashable, Work]] = {}
        models.completed.connect(self._go_on)
        models.abandoned.connect(lambda task: self._waiting.pop(task.name, None))

    def download(self, model: ModelEntry, then: Work | None = None, *, about: Hashable = None) -> Offer:
        """`then` is dropped if the download fails or is cancelled."""

        def start() -> None:
            task = ChangeModel("download", model.name)
            self._messages.forget(MODELS)
            self._waiting.setdefault(model.name, {}).update({about: then} if then else {})
            self.models.request(task)

        text = tr("Download {model} ({size})", model=model.name, size=size(model.download_bytes))
        return text if model.download_bytes else tr("Use {model}", model=model.name), start

    def is_able(self, recipe: Recipe) -> bool:
        """Until the store has been listed, the queue and the worker are left to find out."""
        return self.models.rows is None or self.models.can_write(recipe)

    def when_able(self, recipe: Recipe, work: Work, *, about: Hashable) -> None:
        """Do the work now, or offer the speech model that it lacks."""
        if self.is_able(recipe):
            work()
            return
        model = model_advice.to_get(self.models, recipe)
        offer = self.download(model, work, about=about) if model else None
        cure = "" if offer else tr("Import it, or choose another in Settings.")
        self._messages.warn(
            sentences(model_advice.why_missing(self.models, recipe), cure), offer, about=about
        )

    def forget(self, about: Hashable) -> None:
        for waiting in self._waiting.values():
            waiting.pop(about, None)

    def _go_on(self, task: ChangeModel) -> None:
        for work in self._waiting.pop(task.name, {}).values():
            work()
