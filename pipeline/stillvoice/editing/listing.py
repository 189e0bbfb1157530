"""Names that a message lists."""

from collections.abc import Sequence

from stillvoice_models.base.phrases import counted, phrase


def quoted(names: Sequence[str], most: int) -> str | list[str]:
    """A value for a phrase: the first names in quotation marks, and how many more there are."""
    shown: list[str] = [phrase("“{words}”", words=name) for name in names[:most]]
    if len(names) <= most:
        return shown
    return counted("{names} and {count} more", "{names} and {count} more", len(names) - most, names=shown)
