"""What a transcription yields, and its JSON."""

from stillvoice.transcript.types import FixedCue, Notice, Segment, Transcript, Word

__all__ = ["FixedCue", "Notice", "Segment", "Transcript", "Word"]
