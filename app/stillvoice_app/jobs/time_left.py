"""Estimating how long a job has left."""

#: A longer silence between reports is taken for the computer sleeping.
SLEEP_SECONDS = 300.0
_ENOUGH_SECONDS = 2.0
_BURST_SECONDS = 0.1


class TimeLeft:
    """Uses the pace of this attempt alone: audio replayed from a journal and sleep don't count."""

    def __init__(self) -> None:
        self.seconds: float | None = None
        self._last: tuple[float, float] | None = None
        self._worked = 0.0
        self._advanced = 0.0

    def update(self, now: float, done: float, total: float | None) -> None:
        if self._last and done <= self._last[1]:
            return
        # A journal is replayed in one burst before any work is done.
        shortest = 0.0 if self._worked else _BURST_SECONDS
        if self._last and shortest <= now - self._last[0] < SLEEP_SECONDS:
            self._worked += now - self._last[0]
            self._advanced += done - self._last[1]
        if done > 0:
            self._last = now, done
        if total and self._worked >= _ENOUGH_SECONDS:
            self.seconds = max(0.0, total - done) * self._worked / self._advanced
