"""SRT and WebVTT."""

import re

from stillvoice.exports.cues import cut_cues
from stillvoice.exports.style import SubtitleStyle
from stillvoice.text.timecodes import timecode
from stillvoice.transcript import Transcript

#: The first character of what a player would take for markup. "3 < 4", "R&D" and "a --> b" need no help.
_SRT_MARKUP = re.compile(
    r"""<(?=/?[a-z][^<>]*>|[/\s]*(?:(?:[bisu]|br|font)(?:\s[^<>]*)?)?>)  # a tag
      | \{(?=\\|[a-z]:) | \\(?=[nh])                                      # a SubStation override
      | &(?=\#?\w+;)                                                      # an entity
      | -(?=->\s*\d+:)                                                    # a cue's times
    """,
    re.VERBOSE | re.IGNORECASE,
)


def srt(transcript: Transcript, style: SubtitleStyle) -> str:
    blocks = []
    for number, cue in enumerate(cut_cues(transcript, style, label_speakers=True), start=1):
        # SRT has no escapes, so an invisible word joiner breaks up the markup.
        text = _SRT_MARKUP.sub("\\g<0>\u2060", "\n".join(cue.lines))
        blocks.append(f"{number}\n{timecode(cue.start, ',')} --> {timecode(cue.end, ',')}\n{text}\n\n")
    return "".join(blocks)


def vtt(transcript: Transcript, style: SubtitleStyle) -> str:
    blocks = ["WEBVTT\n\n"]
    for cue in cut_cues(transcript, style):
        voice = f"<v {_escape(cue.speaker)}>" if cue.speaker else ""
        text = _escape("\n".join(cue.lines))
        blocks.append(f"{timecode(cue.start, '.')} --> {timecode(cue.end, '.')}\n{voice}{text}\n\n")
    return "".join(blocks)


def _escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
