"""When words are heard, for covering them in a clip. In doubt it gives too much time."""

from collections.abc import Iterable, Sequence

from stillvoice.editing.finding import Matches, Piece, RunningText
from stillvoice.editing.patterns import words_pattern
from stillvoice.editing.text import word_spans
from stillvoice.text.sentences import has_final_mark
from stillvoice.transcript import Segment
from stillvoice.transcript.cutting import has_word_times

#: A start and an end in seconds.
Times = tuple[float, float]
#: The seconds that a name may run on into a segment that has no word times.
_REST_OF_NAME = 1.0


def pieces_of(segments: Sequence[Segment], phrases: Iterable[str]) -> list[Piece]:
    """Wherever one of them stands as whole words."""
    if not (wanted := [phrase for phrase in phrases if phrase.strip()]):
        return []
    matches = Matches(RunningText(segments), words_pattern(wanted))
    return [piece for match in range(len(matches)) for piece in matches.pieces(match)]


def times_of(segments: Sequence[Segment], piece: Piece) -> Times:
    """A segment without word times is taken whole, since its words could be anywhere in it."""
    segment = segments[piece.number]
    spans = word_spans(segment)
    own = [span for span in spans if span.first < piece.last and piece.first < span.last]
    start, end = segment.start, segment.end
    if own and has_word_times(segment):
        start, end = own[0].word.start, own[-1].word.end
    if not own or own[-1] is spans[-1]:
        # A short pseudonym leaves the rest of a name in the next segments without a word.
        for following in segments[piece.number + 1 : piece.number + 4]:
            if following.speaker != segment.speaker:
                break
            if following.text.strip():
                guess = following.start + _REST_OF_NAME * (not has_final_mark(segment.text))
                first = following.words[0].start if following.words else min(guess, following.end)
                return start, max(end, first if first > following.start else end)
            end = max(end, following.end)
    return start, end
