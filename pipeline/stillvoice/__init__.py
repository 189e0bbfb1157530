"""Offline transcription with Whisper."""
