"""SRT, WebVTT, ASS and LRC. Each takes its `offset` in milliseconds."""

import re
from collections.abc import Iterator
from dataclasses import replace

from stillvoice.cues.cue import Cue
from stillvoice.cues.cue_text import cue_text, spoken_words
from stillvoice.cues.cutting import cut_cues
from stillvoice.cues.markup import Mark
from stillvoice.cues.style import SubtitleStyle
from stillvoice.cues.tags import alignment
from stillvoice.cues.voices import rejoined, without_spare_labels
from stillvoice.exports.shifting import shifted_cue
from stillvoice.text.spacing import controls_as_spaces, one_line, unwrapped
from stillvoice.text.timecodes import timecode
from stillvoice.transcript import Transcript

# White with a black outline, near the foot of the picture. Words that are yet to be spoken are grey.
# With an encoding of -1, libass keeps right-to-left words in order across the tags between them.
_ASS_HEADER = """[Script Info]
ScriptType: v4.00+
PlayResX: 1920
PlayResY: 1080
WrapStyle: 0
ScaledBorderAndShadow: yes

[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, Bold, Italic, \
Underline, StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, Shadow, Alignment, MarginL, \
MarginR, MarginV, Encoding
Style: Default,Arial,64,&H00FFFFFF,&H00A0A0A0,&H00000000,&H80000000,0,0,0,0,100,100,0,0,1,3,1,2,60,60,50,-1"""
_ASS_EVENTS = "[Events]\nFormat: {}, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
_ASS_SETTINGS = "0,Default,0,0,0,"
_KARAOKE = re.compile(r"\\[kK][fo]?\d")
#: In milliseconds. A lyrics player shows a line until the next, so a longer pause gets an empty one.
_LRC_PAUSE = 1000


def srt(transcript: Transcript, style: SubtitleStyle, offset: int) -> str:
    cues = _cues(transcript, style, offset, "srt", style.speaker_names)
    steps = [(cue, *step) for cue in cues for step in _steps(cue, style)]
    return "".join(
        f"{number}\n{timecode(start, ',')} --> {timecode(end, ',')}{_settings(cue, 'srt')}\n"
        f"{_override_place(cue, 'srt')}{cue_text(cue, 'srt', marks)}\n\n"
        for number, (cue, start, end, marks) in enumerate(steps, start=1)
    )


def vtt(transcript: Transcript, style: SubtitleStyle, offset: int) -> str:
    blocks = [f"{_header(transcript, 'WEBVTT') or 'WEBVTT'}\n\n"]
    for cue in _cues(transcript, style, offset, "vtt"):
        settings = _settings(cue, "vtt") or " line:0" * (alignment(cue, "vtt") > 6)
        had_marks = any(mark.seconds is not None for mark in cue.marks)
        for start, end, marks in _steps(cue, style):
            text = cue_text(cue, "vtt", marks)
            if not style.highlight_words and (style.word_marks or had_marks) and not _has_word_marks(text):
                text = cue_text(cue, "vtt", _vtt_word_marks(cue))
            blocks.append(f"{timecode(start, '.')} --> {timecode(end, '.')}{settings}\n{text}\n\n")
    return "".join(blocks)


def ass(transcript: Transcript, style: SubtitleStyle, offset: int) -> str:
    header = _header(transcript, "[") or _ASS_HEADER
    # The older SubStation format has no layers.
    lines = [f"{header}\n\n", _ASS_EVENTS.format("Marked" if "[v4 styles]" in header.lower() else "Layer")]
    for cue in _cues(transcript, style, offset, "ass"):
        settings = _settings(cue, "ass").strip()
        layer, name, rest = (settings if settings.count(",") == 5 else _ASS_SETTINGS).split(",", 2)
        text = cue_text(cue, "ass")
        if style.word_marks and not _KARAOKE.search(text):
            text = cue_text(cue, "ass", _karaoke_marks(cue))
        times = f"{_ass_time(cue.start)},{_ass_time(cue.end)}"
        speaker = cue.speaker.replace(",", ";")
        lines.append(
            f"Dialogue: {layer},{times},{name},{speaker},{rest},{_override_place(cue, 'ass')}{text}\n"
        )
    return "".join(lines)


def lrc(transcript: Transcript, style: SubtitleStyle, offset: int) -> str:
    cues = _cues(transcript, replace(style, max_lines=1), offset, "lrc", style.speaker_names)
    lines = []
    for cue, following in zip(cues, [*cues[1:], None], strict=False):
        line = replace(cue, lines=(unwrapped(cue.text),), fixed=None, marks=())
        words = spoken_words(line) if style.word_marks else []
        marks = [Mark(word.first, f"<{_lrc_time(word.start)}>") for word in words]
        marks += [Mark(word.last, f"<{_lrc_time(word.end)}>") for word in words[-1:]]
        lines.append(f"[{_lrc_time(cue.start)}]{cue_text(line, 'lrc', marks)}\n")
        if not following or following.start - cue.end > _LRC_PAUSE:
            lines.append(f"[{_lrc_time(cue.end)}]\n")
    return "".join(lines)


def _cues(
    transcript: Transcript, style: SubtitleStyle, offset: int, format: str, label_speakers: bool = False
) -> list[Cue]:
    """A cue without text, such as a drawing, means something only in its own format."""
    cues = cut_cues(without_spare_labels(transcript, style, format), style, label_speakers=label_speakers)
    cues = rejoined([shifted_cue(cue, offset) for cue in cues], style, format)
    return [cue for cue in cues if cue.text or (cue.marks and cue.fixed and cue.fixed.format == format)]


def _header(transcript: Transcript, opening: str) -> str:
    lines = (controls_as_spaces(line) for line in transcript.subtitle_header.strip().split("\n"))
    header = "\n".join(line for line in lines if "-->" not in line)
    return header if header.startswith(opening) else ""


def _settings(cue: Cue, format: str) -> str:
    settings = one_line(cue.fixed.settings) if cue.fixed and cue.fixed.format == format else ""
    return settings and f" {settings}"


def _override_place(cue: Cue, format: str) -> str:
    return "" if (place := alignment(cue, format)) == 2 else f"{{\\an{place}}}"


def _steps(cue: Cue, style: SubtitleStyle) -> Iterator[tuple[int, int, list[Mark]]]:
    """The cue once, or once for each word and each pause."""
    clock = cue.start
    for word in spoken_words(cue) if style.highlight_words else ():
        if word.start > clock:
            yield clock, word.start, []
        if word.end > word.start:
            yield word.start, word.end, [Mark(word.first, "<u>"), Mark(word.last, "</u>")]
        clock = word.end
    if clock < cue.end or cue.start == cue.end:
        yield clock, cue.end, []


def _has_word_marks(text: str) -> bool:
    return re.search(r"<\d", text) is not None


def _vtt_word_marks(cue: Cue) -> list[Mark]:
    """Each must be later than the one before, and inside the cue."""
    places = {
        word.start: word.first for word in reversed(spoken_words(cue)) if cue.start < word.start < cue.end
    }
    return [Mark(place, f"<{timecode(start, '.')}>") for start, place in places.items()]


def _karaoke_marks(cue: Cue) -> list[Mark]:
    """A mark gives the hundredths of a second that the text after it takes, so a pause gets an empty one."""
    marks, clock = [], _hundredths(cue.start)
    for word in spoken_words(cue):
        start, end = _hundredths(word.start), _hundredths(word.end)
        marks.append(Mark(word.first, f"{{\\k{start - clock}}}" * (start > clock) + f"{{\\k{end - start}}}"))
        clock = end
    return marks


def _hundredths(millis: int) -> int:
    return (millis + 5) // 10


def _ass_time(millis: int) -> str:
    return timecode(_hundredths(millis) * 10, ".").removeprefix("0")[:-1]


def _lrc_time(millis: int) -> str:
    seconds, fraction = divmod(_hundredths(millis), 100)
    return f"{seconds // 60:02}:{seconds % 60:02}.{fraction:02}"
