"""Decides when a pass runs, what it confirms, and where old audio is cut off. No threads, no clock."""

from collections.abc import Sequence
from itertools import pairwise

from stillvoice.live.agreement import confirmable
from stillvoice.live.listener import Chunk
from stillvoice.live.reader import Reader
from stillvoice.live.tape import Tape
from stillvoice.transcript import Word

#: New audio between passes, in seconds like all of these.
PASS_SECONDS = 0.6
#: Silence that ends an utterance: its last words are confirmed, and passes stop.
_CLOSING_SILENCE = 1.2
#: Kept from before the speech begins, and after it ends.
_LEAD_IN = 0.4
_LEAST_SPEECH = 0.15
#: A tape longer than this is cut, so that the next pass fits the shortest context.
_LONG_TAPE = 8.5
#: What a cut leaves, if it can.
_LEAST_KEPT, _MOST_KEPT = 4.0, 7.5
_FULL_TAPE = 14.3


class Captioner:
    def __init__(self, reader: Reader, mel_bins: int) -> None:
        self.provisional: list[Word] = []
        self._reader = reader
        self._tape = Tape(mel_bins)
        #: The confirmed words that are still on the tape.
        self._known: list[Word] = []
        self._earlier: list[Word] = []
        self._confirmed_to = 0.0
        self._read_to = 0.0
        self._speaking = False

    @property
    def heard(self) -> float:
        return self._tape.end

    @property
    def speaking(self) -> bool:
        return self._speaking

    @property
    def due(self) -> bool:
        """Whether a pass is worth running, if no more audio is waiting."""
        return self.urgent or (self._speaking and self._tape.end - self._read_to >= PASS_SECONDS)

    @property
    def urgent(self) -> bool:
        """Whether a pass must run before any more is heard."""
        return self._speaking and (self._tape.silence >= _CLOSING_SILENCE or self._tape.seconds >= _FULL_TAPE)

    def hear(self, chunk: Chunk) -> None:
        if not self._speaking:
            self._tape.drop_before(max(self._confirmed_to, self._tape.end - _LEAD_IN))
            self._read_to = self._tape.end
            self._speaking = bool(chunk.speech.any())
        self._tape.add(chunk)

    def read(self, *, last: bool = False) -> list[Word]:
        """Run a pass and return the words that it confirms."""
        tape, language = self._tape, self._reader.language
        enough = self._speaking and tape.speech_after(tape.start) >= _LEAST_SPEECH
        words = self._reader.read(tape, self._known, self._earlier) if enough else []
        self._read_to = tape.end
        closing = last or tape.silence >= _CLOSING_SILENCE
        if closing:
            count = len(words)
        elif language.settled or tape.seconds > _LONG_TAPE:
            count = confirmable(words, self.provisional, tape.end)
        else:
            count = 0
        confirmed, self.provisional = words[:count], words[count:]
        self._known += confirmed
        if confirmed:
            self._confirmed_to = confirmed[-1].end
        if closing:
            language.end_utterance(had_words=bool(self._known))
            self._earlier = (self._earlier + self._known)[-40:]
            self._known, self._speaking = [], False
        elif tape.seconds > _LONG_TAPE:
            confirmed += self._cut()
        return confirmed

    def _cut(self) -> list[Word]:
        """Shorten the tape, between two confirmed words if it can. Returns words that had to be confirmed."""
        tape, forced = self._tape, []
        time = self._best_gap(self._known)
        if tape.end - time > _FULL_TAPE - 2:
            # Music or noise: there are no words to cut between.
            time = tape.quietest(tape.end - _MOST_KEPT, tape.end - _LEAST_KEPT)[0]
            forced = [word for word in self.provisional if word.start < time]
            self.provisional = self.provisional[len(forced) :]
            self._known += forced
        tape.drop_before(time)
        self._earlier = (self._earlier + [word for word in self._known if word.start + word.end <= 2 * time])[
            -40:
        ]
        self._known = [word for word in self._known if word.start + word.end > 2 * time]
        return forced

    def _best_gap(self, words: Sequence[Word]) -> float:
        """Some confirmed words always stay, so a cut that is a little off can't lose or double a word."""
        tape = self._tape
        best, best_merit = tape.start, -float("inf")
        for word, following in pairwise(words[:-1]):
            time, level = tape.quietest(
                max(word.end - 0.06, following.start - _LEAD_IN), following.start + 0.04
            )
            kept = tape.end - time
            pause = min(0.5, following.start - word.end)
            punctuated = 0.6 * word.word.endswith((".", "?", "!", "。")) + 0.2 * word.word.endswith(
                (",", "，", "、")
            )
            merit = (
                2 * pause
                + punctuated
                - min(1.0, level)
                - 2 * max(0, kept - _MOST_KEPT)
                - max(0, _LEAST_KEPT - kept)
            )
            if merit > best_merit:
                best, best_merit = time, merit
        return best
