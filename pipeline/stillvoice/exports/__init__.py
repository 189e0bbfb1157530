"""Transcripts as text, subtitles, tables, documents and JSON. Nothing here needs a model."""

from stillvoice.cues.style import SubtitleStyle
from stillvoice.exports.formats import FORMATS, render
from stillvoice.exports.saving import save, save_all
from stillvoice.imports.transcripts import load

__all__ = ["FORMATS", "SubtitleStyle", "load", "render", "save", "save_all"]
