"""Notices when the model starts the same audio over, as Whisper does in short contexts instead of ending."""

from collections.abc import Sequence

_RUN = 3
#: In seconds. A speaker who repeats words says them at another moment.
_SAME_MOMENT = 0.09
_WELL_BEFORE = 0.3


class RestartFinder:
    def __init__(self, confirmed: Sequence[bytes], confirmed_end: float) -> None:
        self._pieces = [piece.lower() for piece in confirmed]
        self._confirmed, self._confirmed_end = len(confirmed), confirmed_end
        self._moments = [0.0] * len(confirmed)

    def add(self, piece: bytes, moment: float) -> int | None:
        """Take a token and where it was heard. Once they start over, returns how many to keep."""
        pieces = self._pieces
        pieces.append(piece.lower())
        self._moments.append(moment)
        start = len(pieces) - _RUN
        if start < self._confirmed or len(b"".join(pieces[start:]).decode(errors="ignore")) < _RUN:
            return None
        for first in range(start - _RUN + 1):
            same_text = pieces[first : first + _RUN] == pieces[start:]
            if same_text and sum(self._same_audio(first + n, start + n) for n in range(_RUN)) > _RUN / 2:
                return self._beginning(first, start) - self._confirmed
        return None

    def _same_audio(self, first: int, second: int) -> bool:
        if first < self._confirmed:
            return self._moments[second] < self._confirmed_end - _WELL_BEFORE
        return abs(self._moments[second] - self._moments[first]) < _SAME_MOMENT

    def _beginning(self, first: int, second: int) -> int:
        pieces, floor = self._pieces, max(self._confirmed, first + _RUN)
        while first > 0 and second > floor and pieces[first - 1] == pieces[second - 1]:
            first, second = first - 1, second - 1
        # Punctuation belongs to the word before it.
        return second + (pieces[second] in (b".", b",", b"?", b"!"))
