"""Noticing a decoder that repeats itself."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

from stillvoice.recognizers.whisper.decoding.hypothesis import Hypothesis

#: Whisper's own threshold.
HIGHEST_COMPRESSION = 2.4
_LOOP_TOKENS = 24
_LOOP_REPEATS = 4


def compression_ratio(text: str) -> float:
    """With a byte for each character: as UTF-8, ordinary Hindi or Thai compresses like a loop."""
    numbers: dict[str, int] = {}
    encoded = bytes(ord(c) if c.isascii() else 128 + numbers.setdefault(c, len(numbers)) % 128 for c in text)
    return len(encoded) / len(zlib.compress(encoded))


def loop_start(tokens: Sequence[int]) -> int | None:
    """If `tokens` end in one phrase over and over, where its first repeat starts."""
    for period in range(1, len(tokens) // _LOOP_REPEATS + 1):
        length = max(_LOOP_TOKENS, period * _LOOP_REPEATS)
        if len(tokens) >= length and tokens[-length:-period] == tokens[period - length :]:
            start = len(tokens) - length
            while start > 0 and tokens[start - 1] == tokens[start - 1 + period]:
                start -= 1
            return start + period
    return None


def without_loop(hypothesis: Hypothesis, end: int) -> Hypothesis | None:
    if len(hypothesis.tokens) % 4:
        return None
    text_places = [place for place, token in enumerate(hypothesis.tokens) if token < end]
    start = loop_start([hypothesis.tokens[place] for place in text_places])
    return None if start is None else replace(hypothesis.cut(text_places[start]), looped=True)
