"""What the command line and the window say alike. Each function gives a phrase, which the window shows."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from stillvoice import Person, StillvoiceError, VoiceMatch
from stillvoice.transcript.speaker_names import speaker_label
from stillvoice_models.base.phrases import counted, phrase, sentences

if TYPE_CHECKING:
    from stillvoice.editing.mentions import Mention


def describe_failure(error: BaseException, advice: str = phrase("Try again.")) -> str:
    """`advice` is a sentence, for a failure that nobody foresaw."""
    if isinstance(error, StillvoiceError):
        return str(error)
    if isinstance(error, MemoryError):
        return phrase("There is not enough memory; close other programs or choose a smaller model.")
    detail = f"{type(error).__name__}: {' '.join(str(error).split())[:200]}".rstrip(": .")
    return sentences(phrase("Something unexpected went wrong ({detail}).", detail=detail), advice)


def size(count: float) -> str:
    if count >= 999.5e6:
        return phrase("{size} GB", size=round(count / 1e9, 1))
    return phrase("{size} MB", size=round(count / 1e6))


def transcripts(count: int) -> str:
    """This and the next three are labels. Only the command line may put one into a sentence."""
    return counted("{count} transcript", "{count} transcripts", count)


def places(count: int) -> str:
    # Translators: where a name occurs in a text.
    return counted("{count} place", "{count} places", count)


def recordings(count: int) -> str:
    return counted("{count} recording", "{count} recordings", count)


def extent(mentions: "Sequence[Mention]") -> str:
    count, found = len({mention.entry_id for mention in mentions}), places(len(mentions))
    # Translators: a label. {places} is such as "3 places".
    return counted("{places} in {count} transcript", "{places} in {count} transcripts", count, places=found)


def name_is_taken(name: str, count: int) -> str:
    return counted(
        "“{name}” already stands in {count} transcript; is that the same person?",
        "“{name}” already stands in {count} transcripts; is that the same person?",
        count,
        name=name,
    )


def voice_match(match: VoiceMatch) -> str:
    speaker = speaker_label(match.speaker)
    if match.sure:
        return phrase("{speaker} is named {name}, by their voice.", speaker=speaker, name=match.name)
    return phrase("{speaker} may be {name}.", speaker=speaker, name=match.name)


def remembered(person: Person) -> str:
    return counted(
        "The voice of {name} is remembered, from {count} recording.",
        "The voice of {name} is remembered, from {count} recordings.",
        person.recordings,
        name=person.name,
    )


def forgotten(name: str) -> str:
    return phrase("The voice of {name} is forgotten. Transcripts keep the name.", name=name)


def damaged_voices(count: int) -> str:
    lost = counted(
        "{count} of the remembered voices can't be read; add whoever is missing again.",
        "{count} of the remembered voices can't be read; add whoever is missing again.",
        count,
    )
    return sentences(lost, phrase("Forgetting anybody also erases what is damaged."))
