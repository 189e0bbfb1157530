"""What live captions yield."""

from dataclasses import dataclass
from typing import NamedTuple

from stillvoice.transcript import Notice, Word


@dataclass(frozen=True, slots=True, kw_only=True)
class LiveUpdate:
    #: The words confirmed since the update before. They never change.
    confirmed: tuple[Word, ...] = ()
    #: The best guess at what follows them. It replaces the guess before.
    provisional: tuple[Word, ...] = ()
    #: Seconds of audio that have been fed and not yet read.
    lag: float = 0.0
    language: str | None = None
    #: All that have written the words so far, joined by "+" as in a transcript.
    model: str = ""
    device: str = ""
    #: Those that are new since the update before.
    notices: tuple[Notice, ...] = ()


class Step(NamedTuple):
    """What a stream has found after reading on."""

    confirmed: list[Word]
    provisional: list[Word]
    #: How far it has read, in seconds.
    heard: float
    last: bool = False
