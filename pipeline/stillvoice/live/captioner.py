"""Decides when a pass runs, what it confirms, and where old audio is cut off. No threads, no clock."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from stillvoice.audio import SAMPLE_RATE
from stillvoice.live.analyser import CHUNK, Chunk
from stillvoice.live.caption_reader import CaptionReader
from stillvoice.live.recent_audio import RecentAudio
from stillvoice.live.seam import with_dropped
from stillvoice.live.update import Step
from stillvoice.text.sentences import ends_clause
from stillvoice.transcript import Word
from stillvoice.words.segments import letters, opens_sentence

#: New audio between passes, in seconds like all the lengths here.
_PASS = 0.6
#: Silence that ends an utterance: its last words are confirmed, and passes stop.
_CLOSING_SILENCE = 1.2
#: Kept from before the speech begins.
_LEAD_IN = 0.5
_LEAST_SPEECH = 0.15
#: Recent audio longer than this is cut, so that the next pass fits the shortest context.
_LONG_AUDIO = 8.5
#: What a cut leaves, if it can.
_LEAST_KEPT = 4.0
_MOST_KEPT = 7.5
#: All that the longest context takes.
_FULL_AUDIO = 14.3
#: From this length on, it is cut even without a gap between words.
_STUCK_AUDIO = 12.0
#: Speech after the last word of a pass, from which the text must have ended too soon.
_MISSED_SPEECH = 2.5
#: A word that ends this near the end of the audio may be cut off.
_HALF_SPOKEN = 0.15
_EARLIER_WORDS = 20
_SMALL_LAG = 1.0
#: A word that two passes in a row agree on is confirmed once this much audio follows it.
AGREED_SECONDS = 1.3
#: With this much audio after it, more would not help, and a word is confirmed as it stands.
OVERDUE_SECONDS = 1.9


def confirmable(words: Sequence[Word], before: Sequence[Word], now: float) -> int:
    """How many of `words`, read from audio up to `now`. `before` is what the last pass left open."""
    earlier = [letters(word.word) for word in before]
    count = 0
    for word in words:
        if (spelt := letters(word.word)) in earlier[:2]:
            del earlier[: earlier.index(spelt) + 1]
            wait = AGREED_SECONDS
        else:
            del earlier[:1]
            wait = OVERDUE_SECONDS
        if now - word.end < wait:
            break
        count += 1
    return count


class Captioner:
    def __init__(self, reader: CaptionReader) -> None:
        self.provisional: list[Word] = []
        self._reader = reader
        self._audio = RecentAudio()
        #: The confirmed words that are still in the recent audio, and some from before it.
        self._known: list[Word] = []
        self._earlier: deque[Word] = deque(maxlen=_EARLIER_WORDS)
        self._read_to = 0.0
        self._speaking = False

    @property
    def heard(self) -> float:
        return self._audio.end

    @property
    def due(self) -> bool:
        """Whether a pass is worth running, if no more audio is waiting."""
        audio = self._audio
        is_time = self._speaking and audio.end - self._read_to >= _PASS
        return self.urgent or (is_time and self._reader.may_read(audio.speech_after(audio.start)))

    @property
    def urgent(self) -> bool:
        """Whether a pass must run before any more is heard."""
        return self._speaking and (
            self._audio.silence >= _CLOSING_SILENCE or self._audio.seconds >= _FULL_AUDIO
        )

    def steps(self, chunks: Iterable[Chunk], fed: Callable[[], float]) -> Iterator[Step]:
        """`fed` gives the seconds of audio that there are by now. The last step has no guesses."""
        lag = 0.0
        for chunk in chunks:
            self.hear(chunk)
            caught_up = round((fed() - self.heard) * SAMPLE_RATE) < CHUNK
            # A machine that is behind takes in more for each pass, which is how it catches up.
            if (is_due := self.urgent or (self.due and caught_up)) or (caught_up and lag > _SMALL_LAG):
                yield Step(self.read() if is_due else [], self.provisional, self.heard)
                lag = fed() - self.heard
        yield Step(self.read(last=True), [], self.heard, last=True)

    def hear(self, chunk: Chunk) -> None:
        if not self._speaking:
            confirmed_to = self._earlier[-1].end if self._earlier else 0.0
            self._audio.drop_before(max(confirmed_to, self._audio.end - _LEAD_IN))
            self._read_to = self._audio.end
            self._speaking = any(frame.speech for frame in chunk)
        self._audio.add(chunk)

    def read(self, *, last: bool = False) -> list[Word]:
        """Run a pass and return the words that it confirms."""
        audio = self._audio
        read_before, self._read_to = self._read_to, audio.end
        closing = last or audio.silence >= _CLOSING_SILENCE
        confirmed: list[Word] = []
        whole = [word for word in self.provisional if word.end <= read_before - _HALF_SPOKEN]
        words = with_dropped(self._words(), whole if self._reader.settled else [])
        while (found := [*self._known, *words]) and audio.speech_after(found[-1].end) >= _MISSED_SPEECH:
            # Heard alone, the rest gets its text.
            confirmed += self._confirm(words, len(words))
            self._drop_before(max(found[-1].end, audio.start + _LEAD_IN), all_words=True)
            words = self._words()
        if closing:
            confirmed += self._confirm(words, len(words))
            self._drop_before(audio.start, all_words=True)
            self._speaking = False
            return confirmed
        is_long = audio.seconds > _LONG_AUDIO
        # The first words wait for the language, but not for ever.
        ready = self._reader.settled or is_long or self._known or self._earlier
        confirmed += self._confirm(words, confirmable(words, self.provisional, audio.end) if ready else 0)
        return confirmed + self._cut() if is_long else confirmed

    def _words(self) -> list[Word]:
        if not self._speaking or self._audio.speech_after(self._audio.start) < _LEAST_SPEECH:
            return []
        return self._reader.read_on(self._audio.window(), self._earlier, self._known)

    def _confirm(self, words: list[Word], count: int) -> list[Word]:
        self._known += words[:count]
        self.provisional = words[count:]
        return words[:count]

    def _cut(self) -> list[Word]:
        """Shorten the recent audio, between confirmed words if it can. Returns those it had to confirm."""
        audio, time = self._audio, self._best_gap(self._known)
        if audio.end - time <= _STUCK_AUDIO:
            self._drop_before(time)
            return []
        # Music or noise: there are no words to cut between.
        time = audio.quietest(audio.end - _MOST_KEPT, audio.end - _LEAST_KEPT)[0]
        forced = self._confirm(self.provisional, sum(word.start < time for word in self.provisional))
        self._drop_before(time)
        return forced

    def _drop_before(self, time: float, *, all_words: bool = False) -> None:
        self._audio.drop_before(time)
        count = sum(all_words or word.start + word.end <= 2 * time for word in self._known)
        self._earlier += self._known[:count]
        del self._known[:count]

    def _best_gap(self, words: Sequence[Word]) -> float:
        """Two confirmed words always stay, so a cut that is a little off can't lose or double a word."""
        audio, language = self._audio, self._reader.language
        best, best_merit = audio.start, -math.inf
        for place, (word, following) in enumerate(pairwise(words[:-1]), 1):
            earliest = max(word.end - 0.06, following.start - _LEAD_IN)
            time, level = audio.quietest(earliest, following.start + 0.04)
            pause = min(0.5, following.start - word.end)
            marks = 0.6 * opens_sentence(words, place, language) + 0.2 * ends_clause(word.word)
            misfit = 2 * max(0, audio.end - time - _MOST_KEPT) + max(0, _LEAST_KEPT - (audio.end - time))
            if (merit := 2 * pause + marks - min(1.0, level) - misfit) > best_merit:
                best, best_merit = time, merit
        return best
