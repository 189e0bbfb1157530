"""Recordings as a stream of 16 kHz mono blocks, on the file's own clock. PyAV and NumPy load on first use."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from stillvoice.media.suffixes import MEDIA_SUFFIXES

if TYPE_CHECKING:
    from stillvoice.media.audio import Audio, open_audio

__all__ = ["MAX_HOURS", "MEDIA_SUFFIXES", "SAMPLE", "SAMPLE_RATE", "Audio", "open_audio"]

SAMPLE_RATE = 16000
#: The longest recording that is read in one go.
MAX_HOURS = 200
SAMPLE = Path(__file__).parent.parent / "samples" / "sample.flac"

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in ("Audio", "open_audio"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from stillvoice.media import audio

        return getattr(audio, name)
