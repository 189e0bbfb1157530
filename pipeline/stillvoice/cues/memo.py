"""The slow steps of cutting, remembered. Keys pressed in a row cut the same few segments again and again."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

T = TypeVar("T")
_MOST_RESULTS = 500


class Memo:
    """For one style. Threads may share it."""

    def __init__(self) -> None:
        self._results: dict[Hashable, tuple[object, Any]] = {}

    def recall(self, key: Hashable, work: Callable[[], T], about: object = None) -> T:
        """`about` counts by its identity, which is far quicker than a segment's hash."""
        key = key, id(about)
        if (known := self._results.get(key)) is None:
            if len(self._results) >= _MOST_RESULTS:
                self._results.clear()
            known = self._results[key] = about, work()  # kept, so that no other object gets its id
        return cast(T, known[1])
