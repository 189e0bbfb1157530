"""Grouping segments into paragraphs."""

from dataclasses import dataclass

from stillvoice.text.breaks import ends_sentence
from stillvoice.text.scripts import is_cjk
from stillvoice.text.spacing import needs_space, one_line
from stillvoice.transcript import Transcript

#: (characters so far, seconds of pause): the longer a paragraph, the less it takes to end it.
_BREAKS_AFTER_A_SENTENCE = ((0, 2.0), (300, 0.8), (600, 0.0))
_BREAKS_ANYWHERE = ((0, 5.0), (900, 0.5), (1200, 0.0))


@dataclass
class Paragraph:
    start: float
    end: float
    text: str
    speaker: str
    language: str | None


def paragraphs(transcript: Transcript) -> list[Paragraph]:
    found: list[Paragraph] = []
    for segment in transcript.segments:
        if not (text := one_line(segment.text)):
            continue
        speaker, language = one_line(segment.speaker or ""), segment.language or transcript.language
        following = Paragraph(segment.start, segment.end, text, speaker, language)
        if found and not segment.starts_paragraph and _continues(found[-1], following):
            found[-1].text += " " * needs_space(found[-1].text, segment.text) + text
            found[-1].end = segment.end
        else:
            found.append(following)
    return found


def _continues(paragraph: Paragraph, following: Paragraph) -> bool:
    if (paragraph.speaker, paragraph.language) != (following.speaker, following.language):
        return False
    pause = max(0.0, following.start - paragraph.end)
    # A Han character says as much as about three letters.
    length = len(paragraph.text) * (3 if is_cjk(paragraph.text[-1]) else 1)
    breaks = _BREAKS_AFTER_A_SENTENCE if ends_sentence(paragraph.text) else _BREAKS_ANYWHERE
    return not any(length >= characters and pause >= seconds for characters, seconds in breaks)
