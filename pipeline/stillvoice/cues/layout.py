"""Choosing where one stretch of speech breaks into cues, and each cue into lines."""

import itertools
import math
from bisect import bisect_left, bisect_right

from stillvoice.cues.pieces import Piece
from stillvoice.cues.style import SubtitleStyle
from stillvoice.text.breaks import AFTER_SENTENCE, break_cost

# Costs, on the scale of those in `text.breaks`.
_EACH_CUE = 4.0
_EMPTY_CUE = 6.0
_TOO_BRIEF = 40.0
_SENTENCE_ENDING_INSIDE = 3.5
_LINE_BREAK_SHARE = 0.5
_IMBALANCE = 28.0
#: Bounds the search when thousands of pieces share one instant.
_MAX_PIECES_A_CUE = 200


class Layout:
    """Ranges are of pieces, `first` up to but not including `stop`."""

    def __init__(
        self,
        pieces: list[Piece],
        width: int,
        language: str | None,
        style: SubtitleStyle,
        until: int | None = None,
    ) -> None:
        """`until` is when the next cue starts, if that limits the last."""
        self._pieces, self._width, self._style = pieces, width, style
        self._starts = [*(piece.start for piece in pieces), math.inf if until is None else until]
        between = (
            break_cost(
                left.text,
                right.text,
                language,
                spaced=right.space_before,
                pause=right.start - left.end,
                earlier=pieces[place - 1].text if place else "",
            )
            for place, (left, right) in enumerate(itertools.pairwise(pieces))
        )
        self._costs = [0.0, *between, 0.0]
        #: Character offsets in the joined text: where piece i begins, and where the one before it ends.
        self._ends = [0, *itertools.accumulate(len(piece.text) + piece.space_before for piece in pieces)]
        self._begins = [end + piece.space_before for end, piece in zip(self._ends, pieces, strict=False)]
        #: The stop of the fullest line from each piece. A piece wider than a line gets one to itself.
        self._line_stops = [
            max(first + 1, bisect_right(self._ends, begin + width) - 1)
            for first, begin in enumerate(self._begins)
        ] + [len(pieces)]
        #: The first piece of the fullest line up to each stop.
        self._line_firsts = [bisect_left(self._line_stops, stop) for stop in range(len(pieces) + 1)]

    def cues(self) -> list[tuple[int, int]]:
        """The cheapest way to cut all the pieces, by dynamic programming from the end."""
        pieces, costs, count = self._pieces, self._costs, len(self._pieces)
        starts, ends, width = self._starts, self._ends, self._width
        shortest = (self._style.min_duration + self._style.gap) * 1000
        longest = self._style.max_duration * 1000
        most = min(self._style.max_words or _MAX_PIECES_A_CUE, _MAX_PIECES_A_CUE)
        best, stops = [math.inf] * count + [0.0], [count] * count
        for first in reversed(range(count)):
            start, begin, inside = starts[first], self._begins[first], 0.0
            choices: list[tuple[float, int]] = []
            limit = min(self._reach(first, self._style.max_lines), first + most)
            for stop in range(first + 1, limit + 1):
                if pieces[stop - 1].end - start > longest and choices:
                    break
                cost = best[stop] + _EACH_CUE + costs[stop] + inside
                if (length := ends[stop] - begin) < width:
                    cost += _EMPTY_CUE * (1 - length / width) ** 2
                if (room := starts[stop] - start) < shortest:
                    cost += _TOO_BRIEF * (1.5 - room / shortest)
                choices.append((cost, stop))
                if costs[stop] == AFTER_SENTENCE:
                    inside += _SENTENCE_ENDING_INSIDE
            # Wrapping is the slow part, and only adds cost, so few choices need it.
            for cost, stop in sorted(choices):
                if cost >= best[first]:
                    break
                if (total := cost + _LINE_BREAK_SHARE * self._wrap(first, stop)[0]) < best[first]:
                    best[first], stops[first] = total, stop
        ranges, first = [], 0
        while first < count:
            ranges.append((first, stops[first]))
            first = stops[first]
        return ranges

    def lines(self, first: int, stop: int) -> tuple[str, ...]:
        edges = itertools.pairwise([first, *self._wrap(first, stop)[1], stop])
        return tuple(
            "".join(" " * piece.space_before + piece.text for piece in self._pieces[begin:end]).lstrip(" ")
            for begin, end in edges
        )

    def _reach(self, first: int, lines: int) -> int:
        for _ in range(lines):
            first = self._line_stops[first]
        return first

    def _wrap(self, first: int, stop: int) -> tuple[float, list[int]]:
        """The cost and the breaks of the fewest lines that hold the range, each near its even share."""
        # For the last line, the last two and so on: the earliest piece at which they can begin.
        earliest, edge = [], stop
        while (edge := self._line_firsts[edge]) > first:
            earliest.append(edge)
        total, breaks, ends = 0.0, [], self._ends
        while earliest:
            begin = self._begins[first]
            # A little under the even share: a longer line reads better at the bottom.
            share = (ends[stop] - begin) / (len(earliest) + 1) - 1
            lowest, chosen = math.inf, first
            for candidate in range(self._line_stops[first], earliest.pop() - 1, -1):
                imbalance = (ends[candidate] - begin - share) / (share + 1)
                if (cost := self._costs[candidate] + _IMBALANCE * imbalance**2) < lowest:
                    lowest, chosen = cost, candidate
            total, first = total + lowest, chosen
            breaks.append(chosen)
        return total, breaks
