"""Any exception as a sentence for the user."""

from stillvoice import StillvoiceError


def describe_failure(error: BaseException, advice: str) -> str:
    """`advice` is for a failure that nobody foresaw."""
    if isinstance(error, StillvoiceError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory; close other programs or choose a smaller model."
    detail = f"{type(error).__name__}: {' '.join(str(error).split())[:200]}".rstrip(": .")
    return f"Something unexpected went wrong ({detail}); {advice}."
