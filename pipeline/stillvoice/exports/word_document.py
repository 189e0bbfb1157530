"""DOCX."""

import io
from datetime import UTC, datetime

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml.ns import qn
from docx.oxml.parser import OxmlElement
from docx.shared import RGBColor
from docx.text.run import Run

from stillvoice.exports.paragraphs import paragraphs
from stillvoice.text.languages import LANGUAGES
from stillvoice.text.scripts import is_right_to_left
from stillvoice.text.timecodes import milliseconds, timecode
from stillvoice.transcript import Transcript

#: Word picks Han glyph shapes and fonts from these.
_EAST_ASIAN_LOCALES = {"zh": "zh-CN", "yue": "zh-HK", "ja": "ja-JP", "ko": "ko-KR"}
#: Where Whisper's code is not the standard one.
_STANDARD_CODES = {"jw": "jv"}


def docx(transcript: Transcript) -> bytes:
    document = Document()
    properties = document.core_properties
    properties.author = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    # Named styles let the reader restyle or hide all times or speakers at once.
    time_style = document.styles.add_style("Time", WD_STYLE_TYPE.CHARACTER)
    time_style.font.color.rgb = RGBColor(0x66, 0x66, 0x66)
    speaker_style = document.styles.add_style("Speaker", WD_STYLE_TYPE.CHARACTER)
    speaker_style.font.bold = speaker_style.font.cs_bold = True

    for paragraph in paragraphs(transcript):
        block = document.add_paragraph()
        if is_right_to_left(paragraph.text):
            block._p.get_or_add_pPr().append(OxmlElement("w:bidi"))
        _add_style(block.add_run(f"{timecode(milliseconds(paragraph.start))} "), time_style.style_id)
        if paragraph.speaker:
            label = block.add_run(f"{paragraph.speaker}: ")
            _add_style(label, speaker_style.style_id)
            _mark_language(label, paragraph.speaker, None)
        _mark_language(block.add_run(paragraph.text), paragraph.text, paragraph.language)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _add_style(run: Run, style_id: str) -> None:
    # Setting `run.style` searches all the document's styles each time.
    run._r.style = style_id


def _mark_language(run: Run, text: str, language: str | None) -> None:
    """Set the direction, and the language by which Word checks spelling."""
    attribute = "w:val"
    if is_right_to_left(text):
        run.font.rtl = True
        attribute = "w:bidi"
    if language is None or language not in LANGUAGES:
        return
    if language in _EAST_ASIAN_LOCALES:
        attribute, language = "w:eastAsia", _EAST_ASIAN_LOCALES[language]
    run._r.get_or_add_rPr().append(
        OxmlElement("w:lang", {qn(attribute): _STANDARD_CODES.get(language, language)})
    )
