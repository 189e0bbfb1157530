"""Text for all of a window's speech, in one language. Times are the window's own."""

from bisect import bisect
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise

from stillvoice.recognizers.finishing import SECOND_LOOKS, Text, fill_holes
from stillvoice.recognizers.whisper.decoding.attempts import best_attempt, flags, is_invented
from stillvoice.recognizers.whisper.decoding.hypothesis import Hypothesis
from stillvoice.recognizers.whisper.decoding.prompt import DecoderPrompt
from stillvoice.recognizers.whisper.decoding.row import DecoderRow, Steps
from stillvoice.recognizers.whisper.decoding.rules import Alarm
from stillvoice.recognizers.whisper.decoding.style import SIGNS_OF_CONVERSATION
from stillvoice.recognizers.whisper.repeats import alike, first_repeat, without_echoes
from stillvoice.recognizers.whisper.timing import time_words
from stillvoice.speech.window import Span, Window, overlap
from stillvoice.transcript import Segment, Word
from stillvoice.words.holes import (
    HOLE_SECONDS,
    filled,
    find_holes,
    find_short_holes,
    neighbours,
    surely_between,
    without_strays,
)
from stillvoice.words.segments import segment_of, with_words
from stillvoice.words.spelling import spell

_SHORTEST_SPLIT = 6.0
#: The seconds of speech more that text without the prompt must cover, to be taken instead.
_BETTER_COVERED = 1.0


class Transcriber:
    def __init__(
        self, row: DecoderRow, window: Window, prompt: DecoderPrompt, line: str | None, *, verbatim: bool
    ) -> None:
        """`row` holds the window. `line` joins the prompt in conversation, and always when `verbatim`."""
        self._row = row
        self._window = window
        self._prompt = prompt
        self._line = line
        self._verbatim = verbatim
        self._encoded: Span = (0.0, window.seconds)

    def transcribe(self, span: Span) -> Steps[Text]:
        text = yield from self._decode_in_style(span)
        text = yield from fill_holes(text, partial(self._hear_hole, span[1] - span[0]))
        if not self._prompt.translate:
            text = yield from self._fill_short_holes(text, span)
        words = text.words
        pauses = [pause for pause in self._window.pauses if span[0] < pause < span[1]]
        if pauses and (place := first_repeat(words)) is not None:
            edges, first = [span[0], *pauses, span[1]], bisect(pauses, words[place].start)
            if counted := (yield from self._count_repeats(edges, first)):
                return counted
        return Text([with_words(each, without_echoes(each.words)) for each in text.segments], text.holes)

    def _decode_in_style(self, span: Span) -> Steps[Text]:
        if self._line is None:
            return (yield from self._decode(span, self._prompt))
        if not self._verbatim:
            with suppress(Alarm):
                return (
                    yield from self._decode(
                        span, self._prompt, self._row.vocabulary.encode(SIGNS_OF_CONVERSATION)
                    )
                )
        return (yield from self._decode(span, self._prompt.followed_by(self._row, self._line)))

    def _hear_hole(self, seconds: float, hole: Span, known: Text) -> Steps[Text]:
        """`seconds` is the span's length. No style line is used, since it turns a laugh into "Yeah."."""
        if hole[1] - hole[0] <= seconds - HOLE_SECONDS:
            again = yield from self._decode(hole, self._prompt)
        else:
            again = (yield from self._decode_halves(hole, self._prompt)) if known.segments else Text()
        # A flagged segment is kept only if it is like one that was already heard.
        found = [
            s for s in again.segments if not s.flags or any(alike(s.text, k.text) for k in known.segments)
        ]
        return Text(found, again.holes)

    def _fill_short_holes(self, text: Text, span: Span) -> Steps[Text]:
        """Each is heard again with the words that touch it, which must come out the same."""
        holes = [hole for hole in find_short_holes(self._window, text.words) if overlap([span], *hole)]
        for hole in holes[:SECOND_LOOKS] if text.segments else []:
            before, after = neighbours(text.words, hole)
            # A breath or a click before the speech may be what made the decoder skip it.
            start, end = self._window.speech_within(*hole)
            start, end = before[0].start if before else start, after[0].end if after else end
            again = yield from self._decode_once(
                (max(start, span[0]), min(end, span[1])), self._prompt.bare()
            )
            if not again.is_flagged and (new := surely_between(again.words, before, after)):
                text = Text(filled(text.segments, [with_words(again.segments[0], new)]), text.holes)
        return text

    def _count_repeats(self, edges: Sequence[float], first: int) -> Steps[Text | None]:
        """Hears one utterance alone, and then its neighbours for as long as they say the same."""
        utterances = list(pairwise(edges))
        told = {first: (yield from self._decode(utterances[first], self._prompt))}
        for places in (reversed(range(first)), range(first + 1, len(utterances))):
            for place in places:
                telling = yield from self._decode(utterances[place], self._prompt)
                if not alike(str(telling), str(told[first])):
                    break
                told[place] = telling
        if len(told) == 1:
            return None
        start, end = edges[min(told)], edges[max(told) + 1]
        before = (yield from self.transcribe((edges[0], start))) if start > edges[0] else Text()
        after = (yield from self.transcribe((end, edges[-1]))) if end < edges[-1] else Text()
        return sum((told[place] for place in sorted(told)), before) + after

    def _decode(self, span: Span, prompt: DecoderPrompt, alarms: Sequence[int] = ()) -> Steps[Text]:
        """Where text is missing or doubtful after a prompt, it is tried without."""
        text = yield from self._decode_once(span, prompt, alarms)
        if prompt == prompt.bare() or (text.segments and not text.holes and not text.is_flagged):
            return text
        bare = yield from self._decode_once(span, prompt.bare())
        gain = self._speech_in(text.holes) - self._speech_in(bare.holes)
        better = (
            not text.segments
            or (text.is_flagged and bool(bare.segments))
            or (gain >= _BETTER_COVERED and not bare.is_flagged)
        )
        return bare if better else text

    def _decode_once(self, span: Span, prompt: DecoderPrompt, alarms: Sequence[int] = ()) -> Steps[Text]:
        row, part = self._row, self._window.part(*span)
        if span != self._encoded:
            row.encode(part)
            self._encoded = span
        hypothesis = yield from best_attempt(row, part, prompt, alarms)
        # Half a minute of Hindi or Thai can take more tokens than Whisper writes at once.
        if hypothesis.out_of_room and part.seconds > _SHORTEST_SPLIT:
            return (yield from self._decode_halves(span, prompt))
        words = [] if is_invented(hypothesis, part) else _timed(row, part, hypothesis)
        # A translation's words don't follow the speech closely enough to show holes within it.
        covered = [replace(words[0], end=words[-1].end)] if words and prompt.translate else words
        segments = [decoded_segment(words, hypothesis, flags(hypothesis, row.vocabulary))] if words else []
        return Text(segments, find_holes(part, covered)).shifted(span[0])

    def _decode_halves(self, span: Span, prompt: DecoderPrompt) -> Steps[Text]:
        cut = span[0] + self._window.part(*span).middle_pause()
        first = yield from self._decode((span[0], cut), prompt)
        return first + (yield from self._decode((cut, span[1]), prompt))

    def _speech_in(self, spans: Sequence[Span]) -> float:
        return sum(overlap(self._window.speech, *span) for span in spans)


def decoded_segment(words: Sequence[Word], hypothesis: Hypothesis, doubts: tuple[str, ...] = ()) -> Segment:
    return segment_of(
        words,
        flags=doubts,
        avg_logprob=round(hypothesis.avg_logprob, 4),
        no_speech_prob=round(hypothesis.no_speech_prob, 4),
        temperature=hypothesis.temperature,
    )


def _timed(row: DecoderRow, window: Window, hypothesis: Hypothesis) -> list[Word]:
    places = [place for place, token in enumerate(hypothesis.tokens) if token < row.vocabulary.end]
    spellings = spell([row.vocabulary.token_bytes(hypothesis.tokens[place]) for place in places])
    attention = [hypothesis.attention[place] for place in places]
    logprobs = [hypothesis.logprobs[place] for place in places]
    timed = time_words(window, spellings, attention, logprobs, row.network.encoder.graph)
    return without_strays(window, timed)
