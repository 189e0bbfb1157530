"""What surrounds the text of a Word document: its paper, title block, and page and line numbers."""

import os
import re
import sys
from contextlib import suppress
from datetime import date
from pathlib import Path

from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from docx.oxml.parser import OxmlElement
from docx.shared import Inches, Mm, Pt, RGBColor

from stillvoice.audio.parts import files_of, first_file
from stillvoice.editing.speakers import speakers
from stillvoice.exports.document_style import DocumentStyle
from stillvoice.exports.wording import speaker_in, with_commas
from stillvoice.locales import ENGLISH, Locale
from stillvoice.text.languages import LANGUAGES, language_name
from stillvoice.text.spacing import one_line
from stillvoice.text.timecodes import milliseconds, timecode
from stillvoice.transcript import Transcript

_SIZES = {"a4": (Mm(210), Mm(297)), "letter": (Inches(8.5), Inches(11))}
#: The countries that the Unicode locale data gives US Letter.
_LETTER_LOCALE = re.compile(r"[a-z]+_(BZ|CA|CL|CO|CR|GT|MX|NI|PA|PH|PR|SV|US|VE)\b")
_MAX_TITLE_PROPERTY = 255
#: In millimetres, for the labels of the title block.
_LEAST_INDENT, _LETTER_WIDTH = 28, 2.3


def locale_paper() -> str:
    if sys.platform == "win32":
        import ctypes

        paper_size, letter_or_legal, answer = 0x100A, ("1", "5"), ctypes.create_unicode_buffer(8)
        ctypes.windll.kernel32.GetLocaleInfoEx(None, paper_size, answer, len(answer))
        return "letter" if answer.value in letter_or_legal else "a4"
    name = os.environ.get("LC_ALL") or os.environ.get("LC_PAPER") or os.environ.get("LANG", "")
    return "letter" if _LETTER_LOCALE.match(name) else "a4"


def set_up_pages(document: Document, style: DocumentStyle) -> None:
    section = document.sections[0]
    section.page_width, section.page_height = _SIZES[style.paper or locale_paper()]
    if style.line_numbers:
        numbering = OxmlElement("w:lnNumType", {qn("w:countBy"): "1", qn("w:restart"): "continuous"})
        section._sectPr.xpath("w:pgMar")[0].addnext(numbering)


def add_page_numbers(document: Document) -> None:
    line = document.sections[0].footer.paragraphs[0]
    line.alignment = WD_ALIGN_PARAGRAPH.CENTER
    for text, name in (("", "PAGE"), (" / ", "NUMPAGES")):
        line.add_run(text)
        field = OxmlElement("w:fldSimple", {qn("w:instr"): name})
        field.append(line.add_run("1")._r)
        line._p.append(field)


def add_title_block(document: Document, transcript: Transcript, style: DocumentStyle, locale: Locale) -> None:
    stem, facts = _named_recording(transcript, style).stem, _details(transcript, style, locale)
    title = one_line(style.title) or one_line(stem) or locale.tr("Transcript")
    document.core_properties.title = title[:_MAX_TITLE_PROPERTY]
    heading = document.styles["Title"]
    heading.font.size, heading.font.color.rgb = Pt(20), RGBColor(0, 0, 0)
    details = document.styles.add_style("Details", WD_STYLE_TYPE.PARAGRAPH)
    details.base_style = document.styles["Normal"]
    indent = max(_LEAST_INDENT, *(_LETTER_WIDTH * len(label) for label, _ in facts))
    details.paragraph_format.left_indent, details.paragraph_format.first_line_indent = Mm(indent), Mm(-indent)
    details.paragraph_format.space_after = Pt(2)
    for uncounted in (heading, details):
        uncounted.element.get_or_add_pPr().insert_element_before(
            OxmlElement("w:suppressLineNumbers"), "w:pBdr", "w:spacing", "w:ind"
        )
    line = document.add_paragraph(title, heading)
    for label, value in facts:
        if value := one_line(value):
            line = document.add_paragraph(style=details)
            line.add_run(f"{label}\t").bold = True
            line.add_run(value)
    line.paragraph_format.space_after = Pt(18)


def _named_recording(transcript: Transcript, style: DocumentStyle) -> Path:
    return Path("" if transcript.pseudonymised else style.recording)


def _details(transcript: Transcript, style: DocumentStyle, locale: Locale) -> list[tuple[str, str]]:
    seconds = max([transcript.duration, *(segment.end for segment in transcript.segments)])
    files = [file.name for file in files_of(_named_recording(transcript, style))]
    names = [speaker_in(locale, name) for name in speakers(transcript.segments)]
    spoken = transcript.translated_from or ""
    translation = locale.tr("English, translated from {language}", language=language_name(spoken))
    return [
        (locale.trc("in a document's title block", "Recording"), with_commas(locale, files)),
        _date(style, locale),
        (locale.tr("Length"), timecode(milliseconds(seconds))),
        (locale.tr("Speakers"), with_commas(locale, names)),
        (locale.tr("Language"), translation if spoken in LANGUAGES else ""),
        (locale.tr("Model"), with_commas(locale, transcript.model.split("+"))),
    ]


def _date(style: DocumentStyle, locale: Locale) -> tuple[str, str]:
    """Only a day that is known to be the recording's is called its date."""
    from stillvoice.audio.dates import day_of  # late, since it loads FFmpeg

    def written(day: date) -> str:
        # English is read in countries that order a date in different ways.
        return day.isoformat() if locale.name == ENGLISH else locale.date(day)

    file = first_file(Path(style.recording))
    if style.date:
        return locale.tr("Date"), style.date
    if style.recording and (day := day_of(file)):
        return locale.tr("Date"), written(day)
    with suppress(OSError, OverflowError, ValueError):
        if file.is_file():
            # Translators: a label before a date.
            return locale.tr("File changed"), written(date.fromtimestamp(file.stat().st_mtime))
    return locale.trc("in a document's title block", "Exported"), written(date.today())
