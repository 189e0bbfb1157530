"""Plain text and Markdown."""

import re

from stillvoice.exports.analysis_layouts import labels
from stillvoice.exports.document_style import ANALYSIS_LAYOUTS, DocumentStyle
from stillvoice.exports.paragraphs import Closing, Paragraph, Time, Words, note_lines, paragraphs
from stillvoice.imports.translated import nvivo_columns
from stillvoice.locales import Locale
from stillvoice.text.timecodes import milliseconds, timecode
from stillvoice.transcript import Transcript

# $ opens maths on GitHub.
_MARKUP = re.compile(r"[\\`*_\[\]<>~|$]|&(?=#?\w+;)")
#: Where a backslash keeps a line from being a heading, a list or a rule.
_OPENS_BLOCK = re.compile(r"^(?=[#+-])|^\d+(?=[.)])")


def txt(transcript: Transcript, style: DocumentStyle) -> str:
    locale = Locale(style.locale)
    found = paragraphs(transcript, style.times or "off", locale=locale)
    if style.layout not in ANALYSIS_LAYOUTS:
        return "\n".join(map(_plain, found))
    labelled = zip(found, labels(found, style.layout, locale), strict=True)
    # Without the byte order mark, a Windows program may read the file in the system's code page.
    if style.layout == "nvivo":
        headings = nvivo_columns(locale).values()
        rows = [headings, *((time, name, paragraph.text) for paragraph, (time, name, _) in labelled)]
        return "\ufeff" + "".join("\t".join(row) + "\n" for row in rows)
    return "\ufeff" + "\n".join(
        " ".join(filter(None, (time, name and f"{name}:", paragraph.text, closing_time))) + "\n"
        for paragraph, (time, name, closing_time) in labelled
    )


def markdown(transcript: Transcript, style: DocumentStyle) -> str:
    """Notes are footnotes."""
    blocks, notes = [], list[str]()
    for paragraph in paragraphs(
        transcript, style.times or "paragraphs", style.highlights, Locale(style.locale)
    ):
        text = f"`{_clock(paragraph.start)}` " * paragraph.timed
        text += f"**{_escape(paragraph.speaker)}:** " if paragraph.speaker else ""
        for piece in paragraph.pieces:
            match piece:
                case Words(words, True):
                    text += f"<mark>{_escape(words)}</mark>"
                case Words(words):
                    # These would make a link, or a footnote's text, of the footnote's mark before them.
                    text += "\\" * (text.endswith("]") and words[0] in "(:") + _escape(words)
                case Time(seconds):
                    text += f"`{_clock(seconds)}` "
                case Closing(number) if lines := note_lines(transcript.highlights[number].note):
                    notes.append(_as_paragraph("<br>".join(map(_escape, lines))))
                    text += f"[^{len(notes)}]"
        blocks.append(f"{_as_paragraph(text)}\n")
    return "\n".join(blocks + [f"[^{number}]: {note}\n" for number, note in enumerate(notes, 1)])


def _plain(paragraph: Paragraph) -> str:
    text = f"[{_clock(paragraph.start)}] " * paragraph.timed
    text += f"{paragraph.speaker}: " if paragraph.speaker else ""
    for piece in paragraph.pieces:
        match piece:
            case Words(words):
                text += words
            case Time(seconds):
                text += f"[{_clock(seconds)}] "
    return f"{text}\n"


def _clock(seconds: float) -> str:
    return timecode(milliseconds(seconds))


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _as_paragraph(line: str) -> str:
    return _OPENS_BLOCK.sub(r"\g<0>\\", line)
