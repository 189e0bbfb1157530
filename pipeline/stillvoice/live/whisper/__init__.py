"""Live captions with Whisper."""
