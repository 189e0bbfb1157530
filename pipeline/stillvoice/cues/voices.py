"""Writing imported cues that name their speakers, or that hold several."""

from collections.abc import Sequence
from dataclasses import replace

from stillvoice.cues.cue import Cue
from stillvoice.cues.markup import read_markup
from stillvoice.cues.style import SubtitleStyle
from stillvoice.transcript import Segment, Transcript


def without_spare_labels(transcript: Transcript, style: SubtitleStyle, format: str) -> Transcript:
    """Without the names in cues' texts where none is wanted, or where a voice tag gives it."""

    def bare(segment: Segment) -> Segment:
        cue = segment.cue
        if (
            not cue
            or not cue.names_speaker
            or (style.speaker_names and format in (cue.format, "srt", "ass", "lrc"))
        ):
            return segment
        opening = read_markup(cue.text, cue.format).text.lstrip()[:1]
        dash = f" {opening}" if opening in ("-", "–", "—") and segment.text.strip() else ""
        return replace(segment, text=dash + segment.text, cue=replace(cue, names_speaker=False))

    return replace(transcript, segments=tuple(map(bare, transcript.segments)))


def rejoined(cues: Sequence[Cue], style: SubtitleStyle, format: str) -> list[Cue]:
    """The voices of one imported cue as one cue again, unless they were moved apart since."""
    if style.word_marks or style.highlight_words or format == "lrc":
        return list(cues)
    whole: list[Cue] = []
    for before, cue in zip([None, *cues], cues, strict=False):
        # An event of ASS has room for one speaker.
        fits = cue.fixed and cue.fixed.joins_previous and format in ("srt", "vtt", cue.fixed.format)
        # The halves of a voice that was split by hand have the same fixed cue.
        if fits and before and before.fixed not in (None, cue.fixed) and before.end == cue.start:
            whole[-1] = replace(whole[-1], end=cue.end, replies=(*whole[-1].replies, cue))
        else:
            whole.append(cue)
    return whole
