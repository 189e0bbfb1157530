"""What a model can do. The engine, the window and the command line all read this one value."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Abilities:
    #: The codes of the languages that it transcribes. Empty for a damaged model, and for the speaker models.
    languages: tuple[str, ...] = ()
    #: Into English.
    translates: bool = False
    takes_prompts: bool = False
    #: Whether it can time a text that is already known.
    aligns: bool = False
    #: Whether it can tell which language is spoken.
    detects_language: bool = False
    #: Higher is more accurate. The scale is the millions of weights of a Whisper model that does as well.
    rank: int = 0

    @property
    def english_only(self) -> bool:
        return self.languages == ("en",)

    def missing_language(self, codes: Iterable[str | None]) -> str | None:
        """The first of `codes` that it is known to lack."""
        return next((code for code in codes if code and self.languages and code not in self.languages), None)
