"""Corrections of subtitle cues. Each takes a `CueSheet`, and returns the change to make.

A cue that is set by hand becomes a segment of its own with a `FixedCue`. So it is stored, undone and exported
as any segment is, and the text around it is still cut automatically.
"""
