"""Chooses the recognizer, and the analyser of voices, for an engine and a device."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from stillvoice.errors import OptionError
from stillvoice.options import AUTO_MODEL, Options
from stillvoice.recognizers.families import recognizer_for
from stillvoice.recognizers.lineup import Lineup, NoAbleModel, automatic, detector, installed
from stillvoice.recognizers.recognizer import ModelRecognizer, Recognizer
from stillvoice.recognizers.routing import Router
from stillvoice.speakers.analysis import Analyser, cpu_analyser
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.progress import Monitor, Progress
from stillvoice_models.devices import hardware
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.profiles import cpu_profile
from stillvoice_models.store.catalogue import FIRST_MODEL
from stillvoice_models.store.inventory import list_models
from stillvoice_models.store.opening import open_model
from stillvoice_models.store.speaker_models import open_speaker_models

_FIRST_MODEL_NOTE = phrase(
    "No model is installed, so {model} is used. For English and 24 other European languages, "
    "`stillvoice models download parakeet` gets a more accurate one.",
    model=FIRST_MODEL,
)


class Recognizers:
    """An engine's models. Each is opened when a job first needs it."""

    def __init__(
        self, model: str | Path, device: str, engine: str, download: bool, threads: int | None = None
    ) -> None:
        is_auto = isinstance(model, str) and model.lower() == AUTO_MODEL
        self._model = model if not is_auto else FIRST_MODEL if engine == "genai" else None
        self._device = device
        self._engine = engine
        self._download = download
        self._threads = threads
        self._opened: dict[str | Path, Recognizer] = {}
        self._detectors: dict[str, ModelRecognizer] = {}
        self._needed: set[str | Path | None] = set()

    def can_choose(self, options: Options, among: Callable[[str], bool]) -> bool:
        """Whether the choice is automatic, and the installed models whose names pass can do the job."""
        entries = [] if self._model else [entry for entry in installed(list_models()) if among(entry.name)]
        try:
            return bool(entries and automatic(entries, options))
        except NoAbleModel:
            return False

    def for_job(
        self,
        options: Options,
        monitor: Monitor,
        *,
        aligning: bool = False,
        among: Callable[[str], bool] = lambda _: True,
    ) -> Recognizer:
        entries = [] if self._model else [entry for entry in list_models() if among(entry.name)]
        chosen = Lineup("") if self._model else automatic(entries, options, aligning=aligning)
        name = self._model or chosen.model
        recognizer = self._open(name, monitor)
        if recognizer.abilities.needs_detector and len(options.possible_languages) != 1:
            detecting = detector(list_models())
            recognizer = Router(
                recognizer,
                chosen.languages or recognizer.abilities.languages,
                partial(self._open, chosen.second) if chosen.second else None,
                partial(self._open_detector, detecting) if detecting else None,
                f"{recognizer.fingerprint}+{chosen.second}",
            )
        if aligning and not recognizer.abilities.aligns:
            raise OptionError(
                # Translators: auto and small are names of models.
                phrase(
                    "The model {model} can't align a text; choose auto or small.", model=recognizer.model_name
                )
            )
        recognizer.check(options)
        self._needed = {name, chosen.second}
        return recognizer

    def close_unneeded(self) -> None:
        """Frees the models that the last job asked for does not use."""
        for name in self._opened.keys() - self._needed:
            self._opened.pop(name).close()

    def close(self) -> None:
        self._needed, self._detectors = set(), {}
        self.close_unneeded()

    def _open(self, name: str | Path, monitor: Monitor) -> Recognizer:
        if name not in self._opened:
            self._opened[name] = self._new(name, monitor)
        return self._opened[name]

    def _open_detector(self, name: str, monitor: Monitor) -> ModelRecognizer:
        if name not in self._detectors:
            self._detectors = {
                name: recognizer_for(open_model(name, download=False, monitor=monitor), self._cpu())
            }
        return self._detectors[name]

    def _new(self, name: str | Path, monitor: Monitor) -> Recognizer:
        if self._engine == "genai":
            from stillvoice.recognizers.whisper.genai import GenaiRecognizer

            return GenaiRecognizer(name, self._device, self._threads)

        def open_cpu() -> ModelRecognizer:
            if self._download and not self._model and name == FIRST_MODEL and not installed(list_models()):
                monitor.report(Progress("loading", note=_FIRST_MODEL_NOTE))
            model = open_model(name, download=self._download, monitor=monitor)
            monitor.report(Progress("loading"))
            return recognizer_for(model, self._cpu())

        if not hardware.accelerators_for(self._device):
            return open_cpu()

        from stillvoice.recognizers.accelerator.choice import Accelerators
        from stillvoice.recognizers.accelerator.recognizer import SupervisedRecognizer

        # Before the model, so that nothing is downloaded for a device that isn't there.
        accelerators = Accelerators(self._device, monitor, self._threads)
        with accelerators.closed_on_error():
            return SupervisedRecognizer(open_cpu(), accelerators)

    def _cpu(self) -> Compiler:
        return Compiler(cpu_profile().with_threads(self._threads))


def open_analyser(device: str, download: bool, monitor: Monitor, threads: int | None = None) -> Analyser:
    if not hardware.accelerators_for(device):
        models = open_speaker_models(download=download, monitor=monitor)
        monitor.report(Progress("compiling", device="cpu"))
        return cpu_analyser(models, threads)

    from stillvoice.recognizers.accelerator.analyser import SupervisedAnalyser
    from stillvoice.recognizers.accelerator.choice import Accelerators

    accelerators = Accelerators(device, monitor, threads)
    with accelerators.closed_on_error():
        return SupervisedAnalyser(
            open_speaker_models(download=download, monitor=monitor), accelerators, threads
        )
