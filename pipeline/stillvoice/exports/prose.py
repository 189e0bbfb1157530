"""Plain text and Markdown."""

import re

from stillvoice.exports.paragraphs import paragraphs
from stillvoice.text.timecodes import milliseconds, timecode
from stillvoice.transcript import Transcript

# Every paragraph opens with its time, so only inline markup needs escaping. $ opens maths on GitHub.
_MARKUP = re.compile(r"[\\`*_\[\]<>~|$]|&(?=#?\w+;)")


def txt(transcript: Transcript) -> str:
    return "\n".join(
        f"{paragraph.speaker}: {paragraph.text}\n" if paragraph.speaker else f"{paragraph.text}\n"
        for paragraph in paragraphs(transcript)
    )


def markdown(transcript: Transcript) -> str:
    blocks = []
    for paragraph in paragraphs(transcript):
        speaker = f"**{_escape(paragraph.speaker)}:** " if paragraph.speaker else ""
        blocks.append(f"`{timecode(milliseconds(paragraph.start))}` {speaker}{_escape(paragraph.text)}\n")
    return "\n".join(blocks)


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
