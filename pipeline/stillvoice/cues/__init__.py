"""Subtitle cues, whatever the format: those cut from timed words, and those that are fixed."""
