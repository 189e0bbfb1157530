"""What the command line and the window say alike."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from stillvoice import Person, StillvoiceError, VoiceMatch

if TYPE_CHECKING:
    from stillvoice.editing.mentions import Mention


def describe_failure(error: BaseException, advice: str) -> str:
    """`advice` is for a failure that nobody foresaw."""
    if isinstance(error, StillvoiceError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory; close other programs or choose a smaller model."
    detail = f"{type(error).__name__}: {' '.join(str(error).split())[:200]}".rstrip(": .")
    return f"Something unexpected went wrong ({detail}); {advice}."


def size(count: float) -> str:
    return f"{count / 1e9:.1f} GB" if count >= 999.5e6 else f"{count / 1e6:.0f} MB"


def transcripts(count: int) -> str:
    return f"{count:,} transcript{'s' * (count != 1)}"


def places(count: int) -> str:
    return f"{count:,} place{'s' * (count != 1)}"


def extent(mentions: "Sequence[Mention]") -> str:
    return f"{places(len(mentions))} in {transcripts(len({mention.entry_id for mention in mentions}))}"


def name_is_taken(name: str, count: int) -> str:
    return f"“{name}” already stands in {transcripts(count)}; is that the same person?"


def recordings(count: int) -> str:
    return f"{count:,} recording{'s' * (count != 1)}"


def voice_match(match: VoiceMatch) -> str:
    if match.sure:
        return f"{match.speaker} is named {match.name}, by their voice."
    return f"{match.speaker} may be {match.name}."


def remembered(person: Person) -> str:
    return f"The voice of {person.name} is remembered, from {recordings(person.recordings)}."


def forgotten(name: str) -> str:
    return f"The voice of {name} is forgotten. Transcripts keep the name."


def damaged_voices(count: int) -> str:
    return (
        f"{count:,} of the remembered voices can't be read; add whoever is missing again. "
        "Forgetting anybody also erases what is damaged."
    )
