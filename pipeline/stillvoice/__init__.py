"""Offline transcription with Whisper and Parakeet. The names in `__all__` are the whole public interface."""

from stillvoice.engine import Engine, find_speakers, join_recordings, transcribe
from stillvoice.errors import Cancelled, DeviceError, FileError, ModelError, OptionError, StillvoiceError
from stillvoice.known_people import People, Person
from stillvoice.live.session import Live
from stillvoice.live.update import LiveUpdate
from stillvoice.options import Options
from stillvoice.runs.transcription import Transcription
from stillvoice.transcript import FixedCue, Highlight, Notice, Segment, Transcript, VoiceMatch, Word
from stillvoice.transcript_library import TranscriptLibrary
from stillvoice_models.base.progress import Progress

__all__ = [
    "Cancelled",
    "DeviceError",
    "Engine",
    "FileError",
    "FixedCue",
    "Highlight",
    "Live",
    "LiveUpdate",
    "ModelError",
    "Notice",
    "OptionError",
    "Options",
    "People",
    "Person",
    "Progress",
    "Segment",
    "StillvoiceError",
    "Transcript",
    "TranscriptLibrary",
    "Transcription",
    "VoiceMatch",
    "Word",
    "find_speakers",
    "join_recordings",
    "transcribe",
]
