"""What the command line and the window say alike."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from stillvoice import StillvoiceError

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
