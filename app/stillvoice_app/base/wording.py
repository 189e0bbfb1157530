"""What the command line and the window say alike."""

from stillvoice import StillvoiceError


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
