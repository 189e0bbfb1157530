"""DOCX."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml.ns import qn
from docx.oxml.parser import OxmlElement
from docx.shared import Mm, RGBColor
from docx.text.paragraph import Paragraph as Block
from docx.text.run import Run

from stillvoice.exports import word_pages
from stillvoice.exports.analysis_layouts import Labels, labels
from stillvoice.exports.document_style import ANALYSIS_LAYOUTS, DocumentStyle
from stillvoice.exports.paragraphs import Closing, Opening, Paragraph, Time, Words, note_lines, paragraphs
from stillvoice.exports.shifting import shifted
from stillvoice.imports.translated import nvivo_columns
from stillvoice.locales import ENGLISH, Locale
from stillvoice.text.languages import LANGUAGES
from stillvoice.text.scripts import is_right_to_left
from stillvoice.text.timecodes import milliseconds, timecode
from stillvoice.transcript import Transcript

#: Word picks Han glyph shapes and fonts from these.
_EAST_ASIAN_LOCALES = {"zh": "zh-CN", "yue": "zh-HK", "ja": "ja-JP", "ko": "ko-KR"}
#: Where Whisper's code is not the standard one.
_STANDARD_CODES = {"jw": "jv"}
#: Named styles let the reader restyle or hide all times or speakers at once.
_TIME, _SPEAKER = "Time", "Speaker"
_COLUMN_WIDTHS = (Mm(26), Mm(30), Mm(90))


def word_document(transcript: Transcript, style: DocumentStyle, offset: float) -> bytes:
    document, locale = _blank(), Locale(style.locale)
    if locale.name != ENGLISH:
        _set_language(document, locale.name.replace("_", "-"))
    word_pages.set_up_pages(document, style)
    if style.layout == "report":
        word_pages.add_title_block(document, transcript, style, locale)
        word_pages.add_page_numbers(document)
    found = paragraphs(shifted(transcript, offset), style.times or "paragraphs", style.highlights, locale)
    if style.layout in ANALYSIS_LAYOUTS:
        labelled = list(zip(found, labels(found, style.layout, locale), strict=True))
    else:
        labelled = [(p, Labels(timecode(milliseconds(p.start)) * p.timed, p.speaker)) for p in found]
    comments = _add_comments(document, transcript, locale) if style.highlights and found else {}
    if style.layout == "nvivo":
        _add_table(document, labelled, comments, locale)
    else:
        _add_paragraphs(document, labelled, comments)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _blank() -> Document:
    document = docx.Document()
    properties = document.core_properties
    properties.author = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    document.styles.add_style(_TIME, WD_STYLE_TYPE.CHARACTER).font.color.rgb = RGBColor(0x66, 0x66, 0x66)
    speaker = document.styles.add_style(_SPEAKER, WD_STYLE_TYPE.CHARACTER)
    speaker.font.bold = speaker.font.cs_bold = True
    return document


def _set_language(document: Document, tag: str) -> None:
    """That of the document's own words. What was said is marked with its language."""
    document.core_properties.language = tag
    attribute = "w:eastAsia" if tag.partition("-")[0] in _EAST_ASIAN_LOCALES else "w:val"
    document.styles.element.xpath("w:docDefaults//w:lang")[0].set(qn(attribute), tag)


def _add_comments(document: Document, transcript: Transcript, locale: Locale) -> dict[int, str]:
    """Returns the id of each note's comment, by the number of its highlight."""
    # Translators: a noun. It stands for the author of each comment in a Word document.
    author = locale.tr("Note")
    return {
        number: str(document.comments.add_comment("\n".join(lines), author, author[0]).comment_id)
        for number, highlight in enumerate(transcript.highlights)
        if (lines := note_lines(highlight.note))
    }


def _add_paragraphs(
    document: Document, labelled: Sequence[tuple[Paragraph, Labels]], comments: dict[int, str]
) -> None:
    for paragraph, (time, speaker, closing_time) in labelled:
        block = document.add_paragraph()
        if time:
            _add_styled(block, f"{time} ", _TIME)
        if speaker:
            _mark_language(_add_styled(block, f"{speaker}: ", _SPEAKER), speaker, None)
        _add_text(block, paragraph, comments)
        if closing_time:
            _add_styled(block, f" {closing_time}", _TIME)


def _add_table(
    document: Document, labelled: Sequence[tuple[Paragraph, Labels]], comments: dict[int, str], locale: Locale
) -> None:
    table = document.add_table(0, len(_COLUMN_WIDTHS), "Table Grid")
    table.autofit = False
    for column, width in zip(table.columns, _COLUMN_WIDTHS, strict=True):
        column.width = width
    for cell, heading in zip(table.add_row().cells, nvivo_columns(locale).values(), strict=True):
        cell.paragraphs[0].add_run(heading).bold = True
    for paragraph, (time, speaker, _) in labelled:
        first, second, third = (cell.paragraphs[0] for cell in table.add_row().cells)
        _add_styled(first, time, _TIME)
        _mark_language(_add_styled(second, speaker, _SPEAKER), speaker, None)
        _add_text(third, paragraph, comments)


def _add_text(block: Block, paragraph: Paragraph, comments: dict[int, str]) -> None:
    if is_right_to_left(paragraph.text):
        block._p.get_or_add_pPr().append(OxmlElement("w:bidi"))
    for piece in paragraph.pieces:
        match piece:
            case Words(text, highlighted):
                run = block.add_run(text)
                if highlighted:
                    run.font.highlight_color = WD_COLOR_INDEX.YELLOW
                _mark_language(run, paragraph.text, paragraph.language)
            case Time(seconds):
                _add_styled(block, f"[{timecode(milliseconds(seconds))}] ", _TIME)
            case Opening(number) if number in comments:
                block._p.append(OxmlElement("w:commentRangeStart", {qn("w:id"): comments[number]}))
            case Closing(number) if number in comments:
                block._p.append(OxmlElement("w:commentRangeEnd", {qn("w:id"): comments[number]}))
                block.add_run()._r.append(OxmlElement("w:commentReference", {qn("w:id"): comments[number]}))


def _add_styled(block: Block, text: str, style_id: str) -> Run:
    run = block.add_run(text)
    # Setting `run.style` searches all the document's styles each time.
    run._r.style = style_id
    return run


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
