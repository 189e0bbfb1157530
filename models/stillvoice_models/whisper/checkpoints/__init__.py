"""Readers for the forms in which Whisper models are published."""
