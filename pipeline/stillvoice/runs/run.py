"""A transcription's stages, in order."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from contextlib import closing

from stillvoice.errors import DeviceError, FileError, ModelError, OptionError
from stillvoice.options import Options
from stillvoice.people import naming
from stillvoice.recognizers.recognizer import JobSpec, LanguageSpan, Recognizer, WindowResult
from stillvoice.runs.driver import recognize
from stillvoice.runs.feeds import AllSpeech
from stillvoice.runs.journal import Journal
from stillvoice.runs.speaker_pass import SpeakerPass
from stillvoice.runs.survey import left_out_notices
from stillvoice.speakers.analysis import Analyser
from stillvoice.transcript import Notice, Segment, Transcript, VoiceMatch
from stillvoice.transcript.types import ABOUT_LANGUAGE
from stillvoice.words.pauses import with_pause_marks
from stillvoice_models.base.phrases import phrase, sentences
from stillvoice_models.base.progress import Monitor, Progress


class Run:
    """One recording on its way through a recognizer, with what has been found so far."""

    def __init__(
        self,
        recognizer: Recognizer,
        speech: AllSpeech,
        options: Options,
        monitor: Monitor,
        journal: Journal,
        analyser: Callable[[], Analyser] | None = None,
    ) -> None:
        """`analyser` is called if voices are to be told apart, or compared with those that are known."""
        self.speech = speech
        self.monitor = monitor
        self.journal = journal
        self.is_watched = True
        self._recognizer = recognizer
        self._analyser = analyser
        self._options = options
        self._segments: list[Segment] = []
        self._languages: list[LanguageSpan] = []
        self._models: dict[str, None] = {}
        self._devices: dict[str, None] = {}
        self._notices: list[Notice] = []
        self._voice_matches: tuple[VoiceMatch, ...] = ()

    def stages(self) -> Generator[Segment, None, None]:
        # 1. Take up the windows that an interrupted run finished.
        done = self.journal.open()
        self._report(0.0)
        languages = tuple(span for result in done for span in result.languages)

        # 2. Window by window: audio, speech detection, decoding and word times.
        job = JobSpec(self._options, self.speech.seconds, languages, is_watched=self.is_watched)
        with closing(recognize(self._recognizer, self.speech, job, self.monitor)) as fresh:
            for result in self.speech.results(done, fresh, self.journal.append):
                yield from self._take(result)

        # 3. What needs the whole recording.
        self._note_what_was_left_out()
        self._report(self.speech.seconds or self.speech.audio.duration or 0.0)

        # 4. Who said what. The segments that were yielded have no speakers; the transcript's do.
        if self._analyser and self._options.tells_voices_apart:
            self._find_speakers(self._analyser())
        elif self._analyser and self._options.hears_feeds_apart and self._options.known_voices:
            self._name_feeds(self._analyser)
        if self._options.mark_pauses is not None:
            self._segments = with_pause_marks(self._segments, self._options.mark_pauses)

    def transcript(self) -> Transcript:
        translated = self._options.translate and self.language not in (None, "en")
        return Transcript(
            tuple(self._segments),
            language="en" if translated else self.language,
            language_probability=self.language_probability,
            duration=round(self.speech.audio.duration or 0.0, 3),
            model="+".join(self._models) or self._recognizer.model_name,
            device=self.device,
            notices=tuple(self.notices),
            track=self.speech.audio.track_number,
            translated_from=self.language if translated else None,
            channel=self._options.channel,
            speakers_by=str(self._options.speakers) if self._options.hears_feeds_apart else None,
            heard_apart=None if self._options.hears_feeds_apart else self.speech.apart,
            voice_matches=self._voice_matches,
        )

    @property
    def language(self) -> str | None:
        seconds: defaultdict[str, float] = defaultdict(float)
        for span in self._languages:
            seconds[span.language] += span.seconds
        return self._options.language or max(seconds, key=seconds.__getitem__, default=None)

    @property
    def language_probability(self) -> float | None:
        language = self.language
        if self._options.language or language is None:
            return None
        weighted = [(s.probability, s.seconds or 0.01) for s in self._languages if s.language == language]
        return round(sum(p * weight for p, weight in weighted) / sum(w for _, w in weighted), 4) or None

    @property
    def device(self) -> str:
        return "+".join(self._devices) or self._recognizer.device

    @property
    def notices(self) -> list[Notice]:
        others = (*self.journal.notices, *self.speech.audio.notices)
        self._notices += [notice for notice in others if notice not in self._notices]
        return list(self._notices)

    def _take(self, result: WindowResult) -> Iterator[Segment]:
        # Each window may repeat what concerns the whole job.
        self._notices += [n for n in result.notices if n.start is not None or n not in self._notices]
        self._segments += result.segments
        self._languages += result.languages
        self._devices[result.device] = None
        self._models |= dict.fromkeys(result.models)
        self._report(result.end - self._options.start)
        for segment in result.segments:
            self.monitor.check()
            yield segment

    def _note_what_was_left_out(self) -> None:
        if not self._options.hears_feeds_apart:
            self._notices += left_out_notices(self.speech.audio, self.monitor)
        if self._segments:
            self._notices += self.speech.skip_notices()
        elif not any(notice.kind in ABOUT_LANGUAGE for notice in self._notices if notice.start is None):
            self._languages.clear()
            message = (
                phrase("No speech found; if there is some, switch speech detection off.")
                if self._options.vad
                else phrase("No speech found.")
            )
            self._notices.append(Notice("no_speech", message))

    def _find_speakers(self, analyser: Analyser) -> None:
        stage = SpeakerPass(analyser, self.speech.audio, self._options, self.journal, self.monitor)
        try:
            found = stage.find_speakers(self.transcript())
        except (FileError, DeviceError) as error:
            # The recording is read again, and may be gone by now. That must not cost the text.
            message = sentences(phrase("The text is whole, but has no speakers."), str(error))
            self._notices.append(Notice("no_speakers", message))
        else:
            self._take_speakers(found)

    def _name_feeds(self, analyser: Callable[[], Analyser]) -> None:
        text, audio = self.transcript(), self.speech.audio
        try:
            named = naming.named_if_possible(
                text, lambda: naming.listen(text, audio, analyser(), self.monitor)
            )
        except (ModelError, DeviceError, OptionError) as error:
            named = naming.without_names(text, error)
        self._take_speakers(named)

    def _take_speakers(self, found: Transcript) -> None:
        self._segments, self._notices = list(found.segments), list(found.notices)
        self._voice_matches = found.voice_matches

    def _report(self, done: float) -> None:
        total = self.speech.seconds
        self.monitor.report(
            Progress("transcribing", min(done, total or done), total, self._recognizer.device)
        )
