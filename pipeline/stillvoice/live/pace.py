"""Which models are quick enough for captions, and whether the one at work keeps up."""

#: By the cost of a pass, the lightest first.
_QUICK = ("tiny", "base", "parakeet", "small")
#: A pass that takes longer makes the captions late, unless it reads twice as much new audio.
_SLOW_PASS_SECONDS = 1.5
#: The most that one pass counts, since it may have met a compile or another program's work.
_MOST_OVERTIME = 1.0
_BEARABLE_OVERTIME = 3.0


def is_quick(name: str) -> bool:
    return _weight(name) < len(_QUICK)


def is_lighter(name: str, than: str) -> bool:
    return _weight(name) < _weight(than)


def _weight(name: str) -> int:
    size = name.removesuffix(".en")
    return _QUICK.index(size) if size in _QUICK else len(_QUICK)


class Pace:
    def __init__(self) -> None:
        self._overtime = 0.0

    def is_too_slow(self, seconds: float, new_audio: float) -> bool:
        """Takes the time of a pass. Quick passes make up for slow ones. After a yes it starts afresh."""
        over = seconds - max(_SLOW_PASS_SECONDS, new_audio / 2)
        self._overtime = max(0.0, self._overtime + min(over, _MOST_OVERTIME))
        if too_slow := self._overtime > _BEARABLE_OVERTIME:
            self._overtime = 0.0
        return too_slow
