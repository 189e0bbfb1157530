"""A pass for captions: it settles the language, and turns to a lighter model if the passes are too slow."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from stillvoice.live.pace import Pace, is_lighter, is_quick
from stillvoice.live.reader import Reader
from stillvoice.live.seam import words_after
from stillvoice.options import Options
from stillvoice.recognizers.loading import Recognizers
from stillvoice.recognizers.mixing import NONSENSE, TELLING_WORDS
from stillvoice.recognizers.recognizer import LanguageSpan, Recognizer, SoFar, WindowResult
from stillvoice.speech.window import Window
from stillvoice.transcript import Notice, Word
from stillvoice.transcript.types import ABOUT_LANGUAGE
from stillvoice.words.segments import confidence
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.progress import Monitor

#: Seconds of speech, and the probability that settles the language with that much.
_ENOUGH = ((1.5, 0.97), (3.0, 0.8), (6.0, 0.7), (30.0, 0.0))
#: With less speech, a doubt about its language is not worth telling.
_TELLING_SECONDS = 6.0
#: This much speech that gives hardly a word may be in another language.
_WORDLESS_SECONDS = 3.0


class CaptionReader(Reader):
    def __init__(
        self,
        recognizers: Recognizers,
        options: Options,
        monitor: Monitor,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.settled = len(options.possible_languages) == 1
        self._clock, self._pace = clock, Pace()
        self._allowed: Callable[[str], bool] = is_quick
        self._is_routing = self._has_changed = False
        self._read_to = self._undecided_seconds = 0.0
        #: Of the words that were returned, and may yet come back as confirmed.
        self._languages: dict[Word, str] = {}
        super().__init__(recognizers, replace(options, preset="balanced"), monitor)

    def warm_up(self, so_far: SoFar | None = None) -> None:
        super().warm_up(so_far or SoFar())

    def read_on(self, window: Window, earlier: Sequence[Word], known: Sequence[Word]) -> list[Word]:
        """The words after `known`, the confirmed ones in `window`. `earlier` came before it."""
        began, new = self._clock(), window.part(self._read_to - window.start, window.seconds)
        # Text in a language that was guessed wrongly would lead the model on in it.
        so_far = SoFar(tuple(earlier) if self.settled else (), tuple(known), self._languages)
        result = self._recognize(window, so_far)
        if self._may_be_foreign(window, result.words):
            self._is_routing = True
            self._continue_with(self._options)
            result = self._recognize(window, so_far)
        self._read_to, words = window.end, self._take(result)
        unwanted = ("missed_speech", *(ABOUT_LANGUAGE if window.speech_seconds < _TELLING_SECONDS else ()))
        self._tell(*(notice for notice in result.notices if notice.kind not in unwanted))
        if self._pace.is_too_slow(self._clock() - began, new.seconds):
            self._lighten(result.models[-1] if result.models else self._recognizer.model_name)
        if words and self._is_routing:
            self._follow_language()
        elif words and not self.settled:
            self._try_to_settle(window, new.speech_seconds)
        following = words_after(known, words)
        self._note_languages(following, result, window, {*earlier, *known})
        return following

    def may_read(self, speech_seconds: float) -> bool:
        """Whether a guess is worth a pass. The language of the first syllables is anybody's guess."""
        return self.settled or speech_seconds >= _ENOUGH[0][0]

    def _choose(self) -> Recognizer:
        if self._recognizers.can_choose(self._job.options, self._allowed):
            return self._recognizers.for_job(self._job.options, self.monitor, among=self._allowed)
        return super()._choose()

    def _note_languages(
        self, following: Sequence[Word], result: WindowResult, window: Window, confirmed: set[Word]
    ) -> None:
        """`following` are the last words of `result`, perhaps with other times."""
        written = [segment.language for segment in result.segments for _ in segment.words]
        pairs = [*self._languages.items(), *zip(reversed(following), reversed(written), strict=False)]
        self._languages = {
            word: language
            for word, language in pairs
            if language and (word in confirmed or word.end >= window.start)
        }

    def _try_to_settle(self, window: Window, new_speech: float) -> None:
        self._undecided_seconds += new_speech
        if self.detected is None:
            self.settled = self._undecided_seconds >= _TELLING_SECONDS  # No installed model can tell.
        elif any(
            self.detected.probability >= sure
            and (window.speech_seconds if sure else self._undecided_seconds) >= seconds
            for seconds, sure in _ENOUGH
        ):
            self.settled = True
            self._settle_on(self.detected)

    def _settle_on(self, spoken: LanguageSpan) -> None:
        self._is_routing, self._job = False, replace(self._job, languages=(spoken,))
        self._continue_with(replace(self._options, language=spoken.language, candidates=()))

    def _may_be_foreign(self, window: Window, words: Sequence[Word]) -> bool:
        """Whisper writes something likely in any language that it is told, so only another model can tell."""
        is_assumed = self._job.options.language and len(self._options.possible_languages) != 1
        if not (is_assumed and self._recognizer.abilities.needs_detector) or window.is_unclear:
            return False
        if len(words) >= TELLING_WORDS:
            return confidence(words) < NONSENSE
        return window.speech_seconds >= _WORDLESS_SECONDS

    def _follow_language(self) -> None:
        """After a doubt. Once the language has really changed, every pass is routed, since it may again."""
        if self.detected is None:
            return
        self._has_changed |= self.detected.language != self._job.languages[-1].language
        self._job = replace(self._job, languages=(self.detected,))
        if not self._has_changed:
            self._settle_on(self.detected)

    def _continue_with(self, options: Options) -> None:
        self._job = replace(self._job, options=options)
        self._recognizer = self._choose()

    def _lighten(self, slow: str) -> None:
        def allowed(name: str) -> bool:
            return is_lighter(name, slow)

        if not self._recognizers.can_choose(self._job.options, allowed):
            return
        self._allowed = allowed
        self._recognizer = self._choose()
        self._recognizers.close_unneeded()
        message = phrase(
            "This computer can't keep up with {model}, so the captions go on with {lighter_model}; "
            "to keep {model}, choose it by name.",
            model=slow,
            lighter_model=self._recognizer.model_name,
        )
        self._tell(Notice("lighter_model", message))
