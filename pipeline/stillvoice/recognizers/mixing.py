"""Which languages a window holds, when its model can't hear that.

The model's own text is the best witness in the languages that it knows. Whisper's detector is asked only
about speech that the model was unsure of.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import chain, groupby

from stillvoice.recognizers.language import utterances
from stillvoice.recognizers.recognizer import LanguageSpan, WindowResult
from stillvoice.speech.window import Window
from stillvoice.text.written_language import language_chances
from stillvoice.transcript import Word
from stillvoice.words.segments import confidence, letters, text_of

Parts = list[tuple[Window, LanguageSpan]]

#: A text of at least this many words shows its language.
TELLING_WORDS = 4
#: The model may write a language that it lacks as a few long words, so this many letters tell too.
_TELLING_LETTERS = 16
#: A mean word probability. Below it, the speech may be in another language than the text.
_SURE_OF_WORDS = 0.88
_SURE_OF_LANGUAGE = 0.8
#: A mean word probability, below which a text is nonsense.
NONSENSE = 0.5
#: The detector's probability of the assumed language, below which a doubtful stretch is looked into.
_UNLIKELY = 0.2
#: Clear speech this long, of which the model makes no sense, is probably in a language that it lacks.
_FOREIGN_SECONDS = 3.0
#: How many of a window's doubtful stretches the detector hears.
_MOST_DOUBTS = 2
_MOST_UTTERANCES = 8
#: The model may write a close relative that it lacks, such as Norwegian or Catalan, as one of these.
_HAVE_RELATIVES = frozenset({"bg", "da", "es", "hr", "nl", "pt", "ru", "sv", "uk"})


def is_nonsense(words: Sequence[Word]) -> bool:
    is_telling = len(words) >= TELLING_WORDS or len(letters(text_of(words))) >= _TELLING_LETTERS
    return is_telling and confidence(words) < NONSENSE


@dataclass(frozen=True)
class Witnesses:
    #: The languages that the model's text may be in.
    written: Collection[str]
    #: The model's result for some speech, with no language assumed.
    hear: Callable[[Window], WindowResult]
    #: The detector's parts of some speech, which follows these languages. With None, it favours no language.
    detect: Callable[[Window, Sequence[LanguageSpan] | None], Parts]

    def is_plain(self, result: WindowResult) -> bool:
        """Whether a text leaves no need to ask the detector for its language."""
        shown = self.shown(result.words)
        is_sure = confidence(result.words) >= _SURE_OF_WORDS
        return is_sure and shown is not None and shown.language not in _HAVE_RELATIVES

    def other_parts(self, window: Window, result: WindowResult) -> Parts | None:
        """The window's parts by language, unless it is all in the language that `result` assumed."""
        language = result.languages[0].language
        if not self.may_be_mixed(window, result):
            return None
        parts = self._parts(window)
        return None if [spoken.language for _, spoken in parts] == [language] else parts

    def may_be_mixed(self, window: Window, result: WindowResult) -> bool:
        """It leaves the model alone, which may be at work on later windows."""
        language = result.languages[0].language
        sentences = [s for s in result.segments if len(s.words) >= TELLING_WORDS or is_nonsense(s.words)]
        if any((shown := self.shown(s.words)) and shown.language != language for s in sentences):
            return True
        doubts = [(confidence(sentence.words), sentence.start, sentence.end) for sentence in sentences]
        doubts += [(0, n.start or 0, n.end or 0) for n in result.notices if n.kind == "missed_speech"]
        return any(
            spoken.language != language or spoken.probability < _UNLIKELY
            for sureness, start, end in sorted(doubts)[:_MOST_DOUBTS]
            if sureness < _SURE_OF_WORDS and (part := window.speech_at(start, end))
            for _, spoken in self.detect(part, result.languages)
        )

    def _parts(self, window: Window) -> Parts:
        """Each utterance is heard alone, since the model bends one language toward another beside it."""
        heard = [(span, self.hear(window.part(*span)).words) for span in utterances(window, _MOST_UTTERANCES)]
        found: list[tuple[float, LanguageSpan]] = []
        for _, group in groupby(heard, lambda pair: self._verdict(pair[1])):
            spans, texts = zip(*group, strict=True)
            start, stretch = spans[0][0], window.part(spans[0][0], spans[-1][1])
            for part, spoken in self._languages_of(
                stretch, [*chain(*texts)], [spoken for _, spoken in found]
            ):
                if not found or found[-1][1].language != spoken.language:
                    found.append((start if found else 0, spoken))
                start += part.seconds
        ends = [*(start for start, _ in found), window.seconds][1:]
        return [(window.part(start, end), spoken) for (start, spoken), end in zip(found, ends, strict=True)]

    def _verdict(self, words: Sequence[Word]) -> str:
        shown = confidence(words) >= _SURE_OF_WORDS and self.shown(words)
        return shown.language if shown else "nonsense" if confidence(words) < NONSENSE else "unsure"

    def _languages_of(self, stretch: Window, words: Sequence[Word], before: Sequence[LanguageSpan]) -> Parts:
        sureness, shown = confidence(words), self.shown(words)
        if sureness >= _SURE_OF_WORDS and shown:
            return [(stretch, shown)]
        is_speech = stretch.speech_seconds >= _FOREIGN_SECONDS and not stretch.is_unclear
        parts = self.detect(stretch, None if is_speech and sureness < NONSENSE else before)
        # The detector takes an accent for its language, in which the model would have written it.
        if shown and sureness >= NONSENSE and all(spoken.language in self.written for _, spoken in parts):
            return [(stretch, shown)]
        return parts

    def shown(self, words: Sequence[Word]) -> LanguageSpan | None:
        """The language that a text is clearly in."""
        if len(words) < TELLING_WORDS:
            return None
        chances = language_chances(text_of(words), self.written)
        language = max(chances, key=chances.__getitem__)
        return (
            LanguageSpan(language, 0, chances[language]) if chances[language] >= _SURE_OF_LANGUAGE else None
        )
