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
    #: The languages in which it ranks otherwise.
    language_ranks: tuple[tuple[str, int], ...] = ()

    def rank_in(self, language: str | None) -> int:
        return dict(self.language_ranks).get(language or "", self.rank)

    @property
    def needs_detector(self) -> bool:
        """Whether another model has to tell it the language."""
        return len(self.languages) > 1 and not self.detects_language

    @property
    def english_only(self) -> bool:
        return self.languages == ("en",)

    def missing_language(self, codes: Iterable[str | None]) -> str | None:
        """The first of `codes` that it is known to lack."""
        return next((code for code in codes if code and self.languages and code not in self.languages), None)
