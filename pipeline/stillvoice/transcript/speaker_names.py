"""What counts as a speaker's name, and as the same name."""

import re
import unicodedata
from collections.abc import Sequence

from stillvoice.errors import OptionError
from stillvoice.text.spacing import one_line
from stillvoice.transcript.types import Segment
from stillvoice_models.base.phrases import phrase

MAX_SPEAKER_CHARACTERS = 80
#: As Stillvoice and other programs number the voices that they find.
_NUMBERED = re.compile(r"Speaker \d+|SPEAKER_\d+")


def tidy_name(name: str | None) -> str | None:
    return one_line(name or "")[:MAX_SPEAKER_CHARACTERS] or None


def is_numbered(name: str) -> bool:
    return bool(_NUMBERED.fullmatch(name))


def speaker_label(name: str) -> str:
    """The name to show. "Speaker 2" is stored in English, and becomes a phrase."""
    word, _, number = name.partition(" ")
    return phrase("Speaker {number}", number=number) if word == "Speaker" and is_numbered(name) else name


def name_key(name: str) -> str:
    """The same for a name in any letter case, however its accents were typed."""
    return unicodedata.normalize("NFKC", tidy_name(name) or "").casefold().strip()


def speaker_called(segments: Sequence[Segment], name: str) -> str:
    """The speaker as the transcript spells them."""
    speakers = list(dict.fromkeys(segment.speaker for segment in segments if segment.speaker))
    if found := [own for own in speakers if own == name] or [
        own for own in speakers if name_key(own) == name_key(name)
    ]:
        return found[0]
    name = tidy_name(name) or ""
    if not speakers:
        raise OptionError(
            phrase("The transcript has no speaker “{name}”; find its speakers first.", name=name)
        )
    raise OptionError(
        phrase(
            "The transcript has no speaker “{name}”; choose one of {speakers}.",
            name=name,
            speakers=speakers[:10],
        )
    )
