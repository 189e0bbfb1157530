"""What every family does with a window's timed words: fill their holes, and make a result of them."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from stillvoice.options import Options
from stillvoice.recognizers.recognizer import LanguageSpan, WindowResult
from stillvoice.speech.window import Span, Window
from stillvoice.text import chinese
from stillvoice.transcript import Segment, Word
from stillvoice.words.hesitations import without_hesitations
from stillvoice.words.holes import filled, missed_speech
from stillvoice.words.segments import sentences, text_of, with_words

Asked = TypeVar("Asked")
Answered = TypeVar("Answered")

#: The most holes of one window that are heard again.
SECOND_LOOKS = 4


@dataclass
class Text:
    """What was heard in a window or a part of it, in the window's time."""

    segments: list[Segment] = field(default_factory=list)
    #: Speech that has no words.
    holes: list[Span] = field(default_factory=list)

    def __add__(self, other: "Text") -> "Text":
        return Text(self.segments + other.segments, self.holes + other.holes)

    def __str__(self) -> str:
        return text_of(self.words)

    @property
    def words(self) -> list[Word]:
        return [word for segment in self.segments for word in segment.words]

    @property
    def is_flagged(self) -> bool:
        return any(segment.flags for segment in self.segments)

    def shifted(self, seconds: float) -> "Text":
        segments = [
            with_words(s, [replace(w, start=w.start + seconds, end=w.end + seconds) for w in s.words])
            for s in self.segments
        ]
        return Text(segments, [(start + seconds, end + seconds) for start, end in self.holes])


def fill_holes(
    text: Text, hear_again: Callable[[Span, Text], Generator[Asked, Answered, Text]]
) -> Generator[Asked, Answered, Text]:
    """`hear_again` is given a hole and the text so far, and yields whenever it needs its model."""
    segments, holes, missed = text.segments, list(text.holes), []
    for _ in range(SECOND_LOOKS):
        if not holes:
            break
        hole = holes.pop(0)
        if (found := (yield from hear_again(hole, Text(segments)))).segments:
            segments = filled(segments, found.segments)
            holes += found.holes
        else:
            missed.append(hole)
    return Text(segments, sorted([*missed, *holes]))


def finished(
    window: Window,
    text: Text,
    spoken: LanguageSpan | None,
    options: Options,
    device: str,
    *,
    tidy: bool = False,
) -> WindowResult:
    """The text as sentences at their times in the recording. `tidy` leaves its hesitations out."""
    language, segments = "en" if options.translate else spoken.language if spoken else None, []
    for found in text.segments:
        words = in_recording(window, found.words)
        if window.script is not None:
            segments.append(with_words(found, words))
            continue
        if language == "zh":
            words = in_chinese_script(words, options.chinese_script)
        if tidy:
            words = without_hesitations(words)
        segments += [with_words(replace(found, language=language), s) for s in sentences(words, language)]
    notices = tuple(missed_speech(window.part(*hole)) for hole in text.holes)
    return WindowResult(window.end, tuple(segments), device, (spoken,) if spoken else (), notices)


def joined(window: Window, parts: Sequence[WindowResult]) -> WindowResult:
    """The results of a window's parts, as one."""
    return WindowResult(
        window.end,
        tuple(segment for part in parts for segment in part.segments),
        parts[-1].device,
        tuple(span for part in parts for span in part.languages),
        tuple(notice for part in parts for notice in part.notices),
        tuple(model for part in parts for model in part.models),
    )


def in_recording(window: Window, words: Sequence[Word]) -> list[Word]:
    spans = [window.in_recording(word.start, word.end) for word in words]
    return [
        Word(word.word, round(start, 3), round(end, 3), round(word.probability, 4))
        for word, (start, end) in zip(words, spans, strict=True)
    ]


def in_chinese_script(words: Sequence[Word], script: str) -> list[Word]:
    """Converted as a whole, since the right character can depend on its neighbours."""
    text, conversion = text_of(words), "s2tw" if script == "traditional" else "t2s"
    converted = chinese.converted(text, conversion)
    if len(converted) != len(text):
        return [replace(word, word=chinese.converted(word.word, conversion)) for word in words]
    characters = iter(converted)
    return [replace(word, word="".join(next(characters) for _ in word.word)) for word in words]
