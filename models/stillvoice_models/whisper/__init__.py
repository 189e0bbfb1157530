"""Whisper: its checkpoints, its static graphs, and the caches that they work on."""
