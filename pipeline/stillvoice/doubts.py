"""The few places in a transcript that most deserve a second listen."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from stillvoice.transcript import Segment, Transcript, Word
from stillvoice.transcript.types import OVERLAP
from stillvoice_models.base.phrases import phrase

#: At most this share of the words is pointed at, and never more places than anyone would step through.
_SHARE, _FEWEST, _MOST = 0.05, 3, 200
_WORTH_CHECKING = 0.5
#: Doubts about speakers have room of their own, so that neither kind crowds the other out.
_MOST_ABOUT_SPEAKERS = 50
_SURE_SPEAKER = 0.75
_FLAG_REASONS = {
    "repetition": phrase("The model repeated itself"),
    "low_confidence": phrase("Hard to make out"),
}
_NOTICE_REASONS = {
    "missed_speech": (1.0, phrase("Speech without text")),
    "skipped_sound": (0.6, phrase("Sound that was skipped")),
}
_UNSURE_WORDS = phrase("Unsure of these words")
_UNSURE_SPEAKER = phrase("Unsure who speaks")
_AT_ONCE = phrase("People talk at once")
_REASONS = (
    *_FLAG_REASONS.values(),
    *(reason for _, reason in _NOTICE_REASONS.values()),
    _UNSURE_WORDS,
    _UNSURE_SPEAKER,
    _AT_ONCE,
)


@dataclass(frozen=True)
class Place:
    start: float
    end: float
    text: str
    reason: str
    #: From 0 to 1; higher is more doubtful.
    score: float
    #: Whether the doubt is about who speaks, and not about the words.
    about_speaker: bool = False

    def __post_init__(self) -> None:
        # A stored place has only the English, which is the key of its phrase.
        object.__setattr__(self, "reason", next((r for r in _REASONS if r == self.reason), self.reason))


def places_to_check(transcript: Transcript) -> list[Place]:
    """Most doubtful first. A word that a person corrected has probability 1, and is never listed."""
    places = [
        Place(notice.start, notice.end, "", _NOTICE_REASONS[notice.kind][1], _NOTICE_REASONS[notice.kind][0])
        for notice in transcript.notices
        if notice.kind in _NOTICE_REASONS and notice.start is not None and notice.end is not None
    ]
    unsure: list[Place] = []
    for segment in transcript.segments:
        reasons = [_FLAG_REASONS[flag] for flag in segment.flags if flag in _FLAG_REASONS]
        if reasons and all(word.probability < 1 for word in segment.words):
            places.append(Place(segment.start, segment.end, segment.text.strip(), reasons[0], 0.95))
        else:
            unsure += _unsure_runs(segment)
    words = sum(len(segment.words) for segment in transcript.segments)
    places += sorted(unsure, key=lambda place: -place.score)[: max(_FEWEST, math.ceil(_SHARE * words))]
    turns = [place for segment in transcript.segments if (place := speaker_doubt(segment))]
    turns = sorted(turns, key=lambda place: place.score * (place.start - place.end))[:_MOST_ABOUT_SPEAKERS]
    return _ranked(_ranked(places)[: _MOST - len(turns)] + turns)


def speaker_doubt(segment: Segment) -> Place | None:
    if segment.speaker and segment.speaker_probability < _SURE_SPEAKER:
        reason, score = _UNSURE_SPEAKER, round(1 - max(0.0, segment.speaker_probability) * 0.7, 4)
    elif OVERLAP in segment.flags:
        reason, score = _AT_ONCE, _WORTH_CHECKING
    else:
        return None
    return Place(segment.start, segment.end, segment.text.strip(), reason, score, about_speaker=True)


def _ranked(places: list[Place]) -> list[Place]:
    return sorted(places, key=lambda place: (-place.score, place.start))


def word_doubts(segment: Segment) -> Iterator[tuple[float, Word]]:
    """A word's own doubt, and a little of its neighbours': errors come in runs."""
    own = [1 - word.probability for word in segment.words]
    for place, word in enumerate(segment.words):
        near = max(own[place - 1] if place else 0, own[place + 1] if place + 1 < len(own) else 0)
        yield (0.85 * own[place] + 0.15 * near if own[place] else 0.0), word


def _unsure_runs(segment: Segment) -> Iterator[Place]:
    run: list[tuple[float, Word]] = []
    for doubt, word in (*word_doubts(segment), (0.0, None)):
        if word and doubt >= _WORTH_CHECKING:
            run.append((doubt, word))
        elif run:
            text = "".join(unsure.word for _, unsure in run).strip()
            score = round(max(score for score, _ in run), 4)
            yield Place(run[0][1].start, run[-1][1].end, text, _UNSURE_WORDS, score)
            run = []
