"""A draft with its cues, edited as the window's Subtitles view does."""

from dataclasses import replace

import srt

from stillvoice.cues.sheet import CueSheet
from stillvoice.editing.draft import Draft
from stillvoice.editing.subtitles.wording import CueTyping, typed_text
from stillvoice.exports import SubtitleStyle, render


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
        """As another program reads the SRT."""
        cues = srt.parse(render(self.transcript, "srt", self.sheet.style).decode())
        return [
            (round(cue.start.total_seconds() * 1000), round(cue.end.total_seconds() * 1000), cue.content)
            for cue in cues
        ]
