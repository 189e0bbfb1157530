"""What a transcription yields, and its JSON."""

from stillvoice.transcript.types import FixedCue, Highlight, Notice, Segment, Transcript, VoiceMatch, Word

__all__ = ["FixedCue", "Highlight", "Notice", "Segment", "Transcript", "VoiceMatch", "Word"]
