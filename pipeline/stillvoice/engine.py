"""A loaded model that transcribes one recording after another."""

import os
import threading
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stillvoice.errors import OptionError
from stillvoice.options import DEFAULT_MODEL, DEVICES, ENGINES, Options, require_choice
from stillvoice.runs.transcription import Transcription
from stillvoice.transcript import Transcript
from stillvoice_models.base.closing import Closing
from stillvoice_models.base.progress import Monitor, OnProgress

if TYPE_CHECKING:
    from stillvoice.recognizers.recognizer import Recognizer
    from stillvoice.speakers.analysis import Analyser
    from stillvoice.speech.source import Source


class Engine(Closing):
    """Making one costs nothing; the model loads on first use and its graphs compile once.

    It does one job at a time: starting another stops the one before.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = DEFAULT_MODEL,
        device: str = "auto",
        *,
        engine: str = "static",
        download: bool = True,
    ) -> None:
        require_choice("device", device, DEVICES)
        require_choice("engine", engine, ENGINES)
        self._model = model if isinstance(model, str) else Path(model)
        self._device = device
        self._engine = engine
        self._download = download
        self._recognizer: Recognizer | None = None
        self._analyser: Analyser | None = None
        self._running: Transcription | None = None

    def load(self, on_progress: OnProgress | None = None, cancel: threading.Event | None = None) -> None:
        """Download, prepare and open the model now, not on first use."""
        self._loaded(_monitor(on_progress, cancel))

    def transcribe(
        self,
        source: "Source",
        options: Options | None = None,
        *,
        on_progress: OnProgress | None = None,
        cancel: threading.Event | None = None,
        resume: bool = False,
    ) -> Transcription:
        """Start on a file, or on 16 kHz samples.

        With `resume`, a file's finished windows are saved as they come, and an interrupted run with the
        same options continues where it stopped.
        """
        from stillvoice.runs.feeds import SeparateSpeech
        from stillvoice.runs.journal import Journal
        from stillvoice.runs.run import Run
        from stillvoice.speech.source import SpeechSource

        options, monitor = options or Options(), _monitor(on_progress, cancel)
        speech = (SeparateSpeech if options.hears_feeds_apart else SpeechSource)(source, options)
        speech.audio.hold()
        # Before the slow work, since their models may be missing.
        analyser = self._loaded_analyser(monitor) if options.tells_voices_apart else None
        recognizer = self._free_recognizer(options, monitor)
        journal = Journal(_resumable(source, resume), options, recognizer.fingerprint)
        self._running = Transcription(Run(recognizer, speech, options, monitor, journal, analyser))
        return self._running

    def align(
        self,
        source: "Source",
        text: str | Transcript,
        options: Options | None = None,
        *,
        on_progress: OnProgress | None = None,
        cancel: threading.Event | None = None,
    ) -> Transcript:
        """Time the words of a known text. Each of its lines or segments becomes a segment."""
        from stillvoice.runs.alignment import align

        if self._engine == "genai":
            raise OptionError("The genai engine can't align a text; use the static engine.")
        options, monitor = options or Options(), _monitor(on_progress, cancel)
        if options.speakers != "off":
            raise OptionError("Aligning finds no speakers; pass its result to find_speakers.")
        return align(lambda: self._free_recognizer(options, monitor), source, text, options, monitor)

    def find_speakers(
        self,
        transcript: Transcript,
        source: "Source",
        speakers: int | str = "auto",
        *,
        track: int | None = None,
        channel: int | None = None,
        on_progress: OnProgress | None = None,
        cancel: threading.Event | None = None,
        resume: bool = False,
    ) -> Transcript:
        """The same words with their speakers. `source` is their recording; no Whisper model is loaded.

        Speakers that a person gave stay, and names carry over. `track` defaults to the transcript's.
        """
        from stillvoice.runs.journal import Journal
        from stillvoice.runs.speaker_pass import SpeakerPass
        from stillvoice.speech.source import SpeechSource

        if not Options(speakers=speakers).tells_voices_apart:
            raise OptionError(
                "Give auto or a number of speakers; to make each channel or track one, transcribe again."
            )
        track = transcript.track if track is None else track
        options, monitor = (
            Options(speakers=speakers, track=track, channel=channel),
            _monitor(on_progress, cancel),
        )
        audio = SpeechSource(source, options).audio
        analyser = self._loaded_analyser(monitor)
        self._stop_running()
        notices = tuple(notice for notice in transcript.notices if notice.kind != "speakers")
        journal, found = Journal(_resumable(source, resume), options, "speakers"), None
        try:
            journal.open()
            stage = SpeakerPass(analyser, audio, options, journal, monitor)
            found = stage.find_speakers(replace(transcript, notices=notices))
        finally:
            journal.close(finished=found is not None)
        return found

    def close(self) -> None:
        """Free the models. A later job loads them again."""
        self._stop_running()
        if self._recognizer:
            self._recognizer.close()
        self._recognizer = self._analyser = None

    def _stop_running(self) -> None:
        if self._running:
            self._running._abandon()
        self._running = None

    def _free_recognizer(self, options: Options, monitor: Monitor) -> "Recognizer":
        recognizer = self._loaded(monitor)
        recognizer.check(options)
        self._stop_running()
        return recognizer

    def _loaded(self, monitor: Monitor) -> "Recognizer":
        if self._recognizer is None:
            from stillvoice.recognizers.loading import open_recognizer

            self._recognizer = open_recognizer(
                self._model, self._device, self._engine, self._download, monitor
            )
        return self._recognizer

    def _loaded_analyser(self, monitor: Monitor) -> "Analyser":
        if self._analyser is None:
            from stillvoice.speakers.analysis import open_analyser

            self._analyser = open_analyser(self._download, monitor)
        return self._analyser


def transcribe(
    source: "Source",
    *,
    model: str | os.PathLike[str] = DEFAULT_MODEL,
    device: str = "auto",
    engine: str = "static",
    on_progress: OnProgress | None = None,
    **options: Any,
) -> Transcript:
    """Transcribe a file or 16 kHz samples. Further keywords are the fields of `Options`."""
    with Engine(model, device, engine=engine) as loaded:
        return loaded.transcribe(source, Options(**options), on_progress=on_progress).result()


def find_speakers(
    transcript: Transcript,
    source: "Source",
    speakers: int | str = "auto",
    *,
    on_progress: OnProgress | None = None,
) -> Transcript:
    """Say who speaks each segment of a transcript, given its recording and "auto" or the number of people."""
    with Engine() as engine:
        return engine.find_speakers(transcript, source, speakers, on_progress=on_progress)


def _resumable(source: "Source", resume: bool) -> Path | None:
    return Path(source) if resume and isinstance(source, str | os.PathLike) else None


def _monitor(on_progress: OnProgress | None, cancel: threading.Event | None) -> Monitor:
    return Monitor(on_progress, cancel or threading.Event())
