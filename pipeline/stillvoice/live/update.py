"""What live captions yield."""

from dataclasses import dataclass

from stillvoice.transcript import Word


@dataclass(frozen=True, slots=True, kw_only=True)
class LiveUpdate:
    #: The words confirmed since the update before. They never change.
    confirmed: tuple[Word, ...] = ()
    #: The best guess at what follows them. It replaces the guess before.
    provisional: tuple[Word, ...] = ()
    #: Seconds of audio that have been fed and not yet read.
    lag: float = 0.0
    language: str | None = None
