"""The formats, by name."""

from stillvoice.exports import json_file, prose, subtitles, tables, word_document
from stillvoice.exports.style import SubtitleStyle
from stillvoice.options import require_choice
from stillvoice.transcript import Transcript

FORMATS = ("txt", "srt", "vtt", "json", "tsv", "csv", "md", "docx")


def format_name(text: str) -> str:
    """The format that `text` names, also as a suffix such as ".SRT"."""
    name = text.strip().lstrip(".").lower()
    require_choice("format", name, FORMATS)
    return name


def render(transcript: Transcript, format: str, style: SubtitleStyle | None = None) -> bytes:
    """The contents of a file in one of FORMATS. `style` applies to srt and vtt."""
    name = format_name(format)
    if name == "docx":
        return word_document.docx(transcript)
    subtitle_style = style or SubtitleStyle()
    text = {
        "txt": prose.txt,
        "md": prose.markdown,
        "srt": lambda transcript: subtitles.srt(transcript, subtitle_style),
        "vtt": lambda transcript: subtitles.vtt(transcript, subtitle_style),
        "json": json_file.dumps,
        "tsv": tables.tsv,
        "csv": tables.csv,
    }[name](transcript)
    # Only JSON keeps lone surrogates, and for them this escape is JSON's own.
    return text.encode(errors="backslashreplace")
