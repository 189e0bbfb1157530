"""Transcripts with known word times, for the editing, library and review tests."""

from stillvoice.transcript import Segment, Transcript, Word


def spoken(text, start=0.0, *, probability=0.9, **fields):
    """A segment whose words each take 0.4 s of every 0.5 s. A | divides unspaced words."""
    pieces = text.split("|") if "|" in text else [" " + word for word in text.split()]
    words = tuple(
        Word(piece, start + n / 2, round(start + n / 2 + 0.4, 3), probability)
        for n, piece in enumerate(pieces)
    )
    return Segment(start, words[-1].end, "".join(pieces), words, **fields)


def transcript_of(*texts, **fields):
    """One segment every ten seconds."""
    segments = tuple(spoken(text, 10.0 * n) for n, text in enumerate(texts))
    return Transcript(segments, **{"language": "en", "duration": 10.0 * len(texts), **fields})


def timings(*segments):
    return [(word.word.strip(), word.start, word.end) for segment in segments for word in segment.words]
