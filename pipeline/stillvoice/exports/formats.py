"""The formats, by name."""

from stillvoice.cues.style import SubtitleStyle
from stillvoice.exports.document_style import ANALYSIS_LAYOUTS, DocumentStyle
from stillvoice.exports.offsets import Offset, offset_seconds
from stillvoice.options import require_choice
from stillvoice.transcript import Transcript
from stillvoice.transcript.lone_speaker import without_lone_speaker

FORMATS = ("txt", "srt", "vtt", "json", "tsv", "csv", "md", "docx", "ass", "lrc")


def format_name(text: str) -> str:
    """The format that `text` names, also as a suffix such as ".SRT"."""
    name = text.strip().lstrip(".").lower()
    require_choice("format", name, FORMATS)
    return name


def render(
    transcript: Transcript,
    format: str,
    style: SubtitleStyle | None = None,
    document: DocumentStyle | None = None,
    *,
    offset: Offset = 0,
) -> bytes:
    """The contents of a file in one of FORMATS. `style` is for subtitles, `document` for txt, md and docx.

    `offset` is added to every time. "source" is the timecode of the document's `recording`.
    """
    from stillvoice.exports.shifting import shifted

    name, document = format_name(format), document or DocumentStyle()
    seconds = offset_seconds(offset, document.recording)
    # Programs that read these count on a speaker.
    is_for_analysis = name in ("txt", "docx") and document.layout in ANALYSIS_LAYOUTS
    if name not in ("json", "csv", "tsv") and not is_for_analysis:
        transcript = without_lone_speaker(transcript)
    # Each writer loads on first use: every start of the program imports this module for its list.
    match name:
        case "docx":
            from stillvoice.exports.word_document import word_document

            return word_document(transcript, document, seconds)
        case "txt" | "md":
            from stillvoice.exports.prose import markdown, txt

            text = (txt if name == "txt" else markdown)(shifted(transcript, seconds), document)
        case "srt" | "vtt" | "ass" | "lrc":
            from stillvoice.exports.subtitles import ass, lrc, srt, vtt

            text = {"srt": srt, "vtt": vtt, "ass": ass, "lrc": lrc}[name](
                transcript, style or SubtitleStyle(), round(seconds * 1000)
            )
        case "tsv" | "csv":
            from stillvoice.exports.tables import csv, tsv

            text = (tsv if name == "tsv" else csv)(shifted(transcript, seconds))
        case _:
            from stillvoice.exports.json_file import dumps

            text = dumps(shifted(transcript, seconds))
    # Only JSON keeps lone surrogates, and for them this escape is JSON's own.
    return text.encode(errors="backslashreplace")
