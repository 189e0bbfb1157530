"""What a transcription yields, and its JSON."""

from stillvoice.transcript.types import Notice, Segment, Transcript, Word

__all__ = ["Notice", "Segment", "Transcript", "Word"]
