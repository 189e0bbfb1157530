"""A loaded model that transcribes one recording after another."""

import os
import threading
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stillvoice.errors import OptionError
from stillvoice.options import DEFAULT_MODEL, DEVICES, ENGINES, Options, require_choice, require_threads
from stillvoice.runs.transcription import Transcription
from stillvoice.transcript import Transcript
from stillvoice_models.base.closing import Closing
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.progress import Monitor, OnProgress

if TYPE_CHECKING:
    from stillvoice.audio.sources import Recording, Rereadable
    from stillvoice.recognizers.loading import Recognizers
    from stillvoice.recognizers.recognizer import Recognizer
    from stillvoice.speakers.analysis import Analyser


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
        threads: int | None = None,
        keep_models: bool = False,
    ) -> None:
        """The model "auto" chooses among those installed, for each job. `threads` limits the CPU's cores.

        A job frees the models that it does not need, unless `keep_models` is set.
        """
        require_threads(threads)
        require_choice("device", device, DEVICES)
        require_choice("engine", engine, ENGINES)
        self._model = model if isinstance(model, str) else Path(model)
        self._device = device
        self._engine = engine
        self._download = download
        self._threads = threads
        self._keep_models = keep_models
        self._analyser: Analyser | None = None
        self._running: Transcription | None = None

    def load(self, on_progress: OnProgress | None = None, cancel: threading.Event | None = None) -> None:
        """Download, prepare and open the model now, not on first use."""
        self._recognizers.for_job(Options(), _monitor(on_progress, cancel))

    def transcribe(
        self,
        source: "Recording",
        options: Options | None = None,
        *,
        on_progress: OnProgress | None = None,
        cancel: threading.Event | None = None,
        resume: bool = False,
        sample_rate: int | None = None,
    ) -> Transcription:
        """Start on a path, bytes, an open file, or an array whose `sample_rate` is 16 kHz unless given.

        With `resume`, a file's finished windows are saved as they come, and an interrupted run with the
        same options continues where it stopped.
        """
        from stillvoice.runs.feeds import AllSpeech
        from stillvoice.runs.journal import Journal
        from stillvoice.runs.run import Run

        options, monitor = options or Options(), _monitor(on_progress, cancel)
        source = _rereadable(source, sample_rate, monitor)
        speech = AllSpeech(source, options)
        speech.audio.hold()
        if options.tells_voices_apart:
            self._loaded_analyser(monitor)  # Before the slow work, since their models may be missing.
        # Channels and tracks need no speaker models, so naming them starts no download.
        analyser = partial(self._loaded_analyser, monitor, download=options.tells_voices_apart)
        recognizer = self._free_recognizer(options, monitor)
        journal = Journal(_resumable(source, resume), options, recognizer.fingerprint)
        self._running = Transcription(Run(recognizer, speech, options, monitor, journal, analyser))
        return self._running

    def align(
        self,
        source: "Recording",
        text: str | Transcript,
        options: Options | None = None,
        *,
        on_progress: OnProgress | None = None,
        cancel: threading.Event | None = None,
        sample_rate: int | None = None,
    ) -> Transcript:
        """Time the words of a known text. Each of its lines or segments becomes a segment."""
        from stillvoice.runs.alignment import align

        if self._engine == "genai":
            raise OptionError(phrase("The genai engine can't align a text; use the static engine."))
        options, monitor = options or Options(), _monitor(on_progress, cancel)
        source = _rereadable(source, sample_rate, monitor)
        if options.speakers != "off":
            raise OptionError(phrase("Aligning finds no speakers; pass its result to find_speakers."))
        return align(
            lambda: self._free_recognizer(options, monitor, aligning=True), source, text, options, monitor
        )

    def retime(
        self,
        source: "Recording",
        subtitles: Transcript,
        options: Options | None = None,
        *,
        on_progress: OnProgress | None = None,
        cancel: threading.Event | None = None,
        resume: bool = False,
        sample_rate: int | None = None,
    ) -> Transcript:
        """The same segments, moved to where the recording has them. Subtitles of another are refused."""
        from stillvoice.editing.highlights import followed
        from stillvoice.retiming import retime, spoken_cues

        spoken_cues(subtitles.segments)  # Refuses before the slow work.
        monitor = _monitor(on_progress, cancel)
        job = self.transcribe(
            source,
            options,
            on_progress=on_progress,
            cancel=monitor.cancel,
            resume=resume,
            sample_rate=sample_rate,
        )
        # After a refusal, other subtitles can be tried without transcribing again.
        job.keep_journal = True
        retimed = retime(subtitles, job.result(), monitor.check)
        job.discard_journal()
        old = subtitles.segments
        return replace(retimed, highlights=followed(subtitles.highlights, old, 0, len(old), retimed.segments))

    def find_speakers(
        self,
        transcript: Transcript,
        source: "Recording",
        speakers: int | str = "auto",
        *,
        track: int | None = None,
        channel: int | None = None,
        known_voices: bool = True,
        on_progress: OnProgress | None = None,
        cancel: threading.Event | None = None,
        resume: bool = False,
        sample_rate: int | None = None,
    ) -> Transcript:
        """The same words with their speakers. `source` is their recording; no speech model is loaded.

        Speakers that a person gave stay, and names carry over. Remembered people are named, unless
        `known_voices` is off. `track` and `channel` default to the transcript's.
        """
        from stillvoice.runs.journal import Journal
        from stillvoice.runs.speaker_pass import SpeakerPass
        from stillvoice.speech.source import SpeechSource

        if not Options(speakers=speakers).tells_voices_apart:
            raise OptionError(
                phrase(
                    "Give auto or a number of speakers; to make each channel or track one, transcribe again."
                )
            )
        if track is None and transcript.speakers_by == "tracks":
            feeds = {segment.feed for segment in transcript.segments if segment.feed}
            if len(feeds) != 1:
                raise OptionError(
                    phrase(
                        "Each track of this transcript is a speaker, and voices are found on only one; "
                        "correct the speakers yourself, or transcribe one track with speakers set to auto."
                    )
                )
            (track,) = feeds
        track = transcript.track if track is None else track
        options = Options(speakers=speakers, track=track, channel=channel, known_voices=known_voices)
        monitor = _monitor(on_progress, cancel)
        source = _rereadable(source, sample_rate, monitor)
        audio = SpeechSource(source, options).audio
        # The source may be a mono copy of the recording.
        if channel is None and transcript.channel and transcript.channel in (own := audio.each_channel()):
            options, audio = replace(options, channel=transcript.channel), own[transcript.channel]
        analyser = self._loaded_analyser(monitor)
        self._stop_running()
        notices = tuple(
            notice for notice in transcript.notices if notice.kind not in ("speakers", "no_speakers")
        )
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
        if recognizers := vars(self).pop("_recognizers", None):
            recognizers.close()
        if self._analyser:
            self._analyser.close()
        self._analyser = None

    def _stop_running(self) -> None:
        if self._running:
            self._running._abandon()
        self._running = None

    def _free_recognizer(self, options: Options, monitor: Monitor, *, aligning: bool = False) -> "Recognizer":
        recognizer = self._recognizers.for_job(options, monitor, aligning=aligning)
        self._stop_running()
        if not self._keep_models:
            self._recognizers.close_unneeded()
        return recognizer

    @cached_property
    def _recognizers(self) -> "Recognizers":
        from stillvoice.recognizers.loading import Recognizers

        return Recognizers(self._model, self._device, self._engine, self._download, self._threads)

    def _loaded_analyser(self, monitor: Monitor, *, download: bool = True) -> "Analyser":
        if self._analyser is None:
            from stillvoice.recognizers.loading import open_analyser

            self._analyser = open_analyser(self._device, self._download and download, monitor, self._threads)
        return self._analyser


def transcribe(
    source: "Recording",
    *,
    model: str | os.PathLike[str] = DEFAULT_MODEL,
    device: str = "auto",
    engine: str = "static",
    on_progress: OnProgress | None = None,
    sample_rate: int | None = None,
    **options: Any,
) -> Transcript:
    """Transcribe a path, bytes, an open file or an array. Further keywords are the fields of `Options`."""
    with Engine(model, device, engine=engine) as loaded:
        return loaded.transcribe(
            source, Options(**options), on_progress=on_progress, sample_rate=sample_rate
        ).result()


def find_speakers(
    transcript: Transcript,
    source: "Recording",
    speakers: int | str = "auto",
    *,
    on_progress: OnProgress | None = None,
    sample_rate: int | None = None,
) -> Transcript:
    """Say who speaks each segment of a transcript, given its recording and "auto" or the number of people."""
    with Engine() as engine:
        return engine.find_speakers(
            transcript, source, speakers, on_progress=on_progress, sample_rate=sample_rate
        )


def join_recordings(files: Iterable[str | os.PathLike[str]]) -> Path:
    """A path that stands for these files as one recording, in this order. No sound is copied."""
    from stillvoice.audio.joining import join

    if isinstance(files, str | os.PathLike):
        raise OptionError(phrase("Give the files to join as a list."))
    return join(map(Path, files))


def _rereadable(source: "Recording", sample_rate: int | None, monitor: Monitor) -> "Rereadable":
    from stillvoice.audio.sources import rereadable

    return rereadable(source, sample_rate, monitor.check)


def _resumable(source: "Rereadable", resume: bool) -> Path | None:
    return Path(source) if resume and isinstance(source, str | os.PathLike) else None


def _monitor(on_progress: OnProgress | None, cancel: threading.Event | None) -> Monitor:
    return Monitor(on_progress, cancel or threading.Event())
