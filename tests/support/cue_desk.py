"""A draft with its cues, edited as the window's Subtitles view does."""

from dataclasses import replace

import srt

from stillvoice.cues.sheet import CueSheet
from stillvoice.editing.draft import Draft
from stillvoice.editing.subtitles.wording import CueTyping, typed_text
from stillvoice.exports import SubtitleStyle, render
from tests.support.sample_transcripts import spoken, transcript_of

WALK = transcript_of(
    spoken("We walked along the river for most of the morning. And then we turned up the hill.", 1, 0.4),
    spoken("Nobody spoke.", 9.0, 0.5),
    spoken("It was late.", 20, 0.5),
    language="en",
    duration=30,
)
WALK_CUES = (
    "We walked along the river\nfor most of the morning.",
    "And then we turned up the hill.",
    "Nobody spoke.",
    "It was late.",
)


class Desk:
    def __init__(self, transcript, **limits):
        self.draft = Draft(transcript.segments)
        self.sheet = CueSheet.of(transcript, SubtitleStyle(**limits))

    @property
    def transcript(self):
        return replace(self.sheet.details, segments=tuple(self.draft.segments))

    @property
    def cues(self):
        return [(cue.start, cue.end, cue.text) for cue in self.sheet.cues]

    @property
    def texts(self):
        return [cue.text for cue in self.sheet.cues]

    def apply(self, change):
        self.draft.apply(change)
        self.refresh()

    def refresh(self):
        self.sheet = self.sheet.updated(self.draft.segments)

    def do(self, operation, *arguments):
        self.apply(operation(self.sheet, *arguments))

    def retype(self, row, old, new):
        typing = CueTyping(self.sheet, row)
        self.apply(typing.change(self.sheet, row, typed_text(self.sheet, row).replace(old, new)))
        self.do(typing.ending)

    def exported(self):
        return srt_cues(self.transcript, self.sheet.style)


def srt_cues(transcript, style):
    """As another program reads the SRT."""
    cues = srt.parse(render(transcript, "srt", style).decode())
    return [
        (round(cue.start.total_seconds() * 1000), round(cue.end.total_seconds() * 1000), cue.content)
        for cue in cues
    ]
