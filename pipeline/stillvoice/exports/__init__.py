"""Transcripts as text, subtitles, tables, documents and JSON. Nothing here needs a model."""

from stillvoice.cues.style import SubtitleStyle
from stillvoice.exports.clips import save_clip
from stillvoice.exports.document_style import DocumentStyle
from stillvoice.exports.formats import FORMATS, render
from stillvoice.exports.offsets import source_timecode
from stillvoice.exports.quoting import quote
from stillvoice.exports.saving import save, save_all
from stillvoice.imports.transcripts import load

__all__ = [
    "FORMATS",
    "DocumentStyle",
    "SubtitleStyle",
    "load",
    "quote",
    "render",
    "save",
    "save_all",
    "save_clip",
    "source_timecode",
]
