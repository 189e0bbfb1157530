"""Whole jobs on one recording: transcribing it, or timing a known text."""
