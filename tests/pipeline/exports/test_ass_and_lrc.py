"""ASS, LRC and word marks, as FFmpeg and pysubs2 read them."""

import io
import re
import shutil
import subprocess

import av
import pysubs2
import pytest
from hypothesis import given, settings

from stillvoice import Segment, Word
from stillvoice.exports import SubtitleStyle, render, save
from tests.support.sample_transcripts import INTERVIEW, transcript_of, unruly_transcripts

MARKED = SubtitleStyle(word_marks=True)
WITH_A_PAUSE = transcript_of(
    Segment(
        61, 63, " Well, go on.", (Word(" Well,", 61, 61.5), Word(" go", 62, 62.25), Word(" on.", 62.25, 63))
    )
)


def read_by_ffmpeg(transcript, format):
    """Each event's start in seconds, and its text."""
    with av.open(io.BytesIO(render(transcript, format)), format=format) as file:
        packets = [packet for packet in file.demux() if packet.size]
        events = [
            (float(packet.pts * packet.time_base), bytes(packet).decode().strip()) for packet in packets
        ]
    return [(start, text.split(",", 8)[-1] if format == "ass" else text) for start, text in events]


def test_ass_has_the_cues_of_vtt_and_a_style_for_them():
    ass, vtt = (pysubs2.SSAFile.from_string(render(INTERVIEW, name).decode()) for name in ("ass", "vtt"))
    assert [(cue.start, cue.plaintext) for cue in ass] == [(cue.start, cue.plaintext) for cue in vtt]
    assert [cue.name for cue in ass] == ["Šimon", "田中", "田中"]
    assert ass.styles[ass[0].style].fontsize == 64
    assert read_by_ffmpeg(INTERVIEW, "ass")[0] == (0.5, "So, what did you find?")


def test_lrc_has_a_line_a_cue_and_clears_it_in_a_pause():
    assert read_by_ffmpeg(INTERVIEW, "lrc") == [
        (0.5, "Šimon: So, what did you find?"),
        (3.0, "田中: A map of London."),
        (4.4, ""),
        (8.0, "今日はいい天気です。"),
        (9.05, ""),
    ]


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("ass", ",,{\\k50}Well, {\\k50}{\\k25}go {\\k75}on.\n"),
        ("lrc", "[01:01.00]<01:01.00>Well, <01:02.00>go <01:02.25>on.<01:03.00>\n"),
        ("vtt", "\nWell, <00:01:02.000>go <00:01:02.250>on.\n"),
    ],
)
def test_word_marks_are_optional(format, expected):
    assert expected in render(WITH_A_PAUSE, format, MARKED).decode()
    assert "Well, go on.\n" in render(WITH_A_PAUSE, format).decode()


@pytest.mark.parametrize("format", ["srt", "vtt"])
def test_highlighting_underlines_each_word_while_it_is_said(format):
    written = render(WITH_A_PAUSE, format, SubtitleStyle(highlight_words=True)).decode()
    assert [(cue.start, cue.end, cue.text) for cue in pysubs2.SSAFile.from_string(written)] == [
        (61000, 61500, "{\\u1}Well,{\\u0} go on."),
        (61500, 62000, "Well, go on."),
        (62000, 62250, "Well, {\\u1}go{\\u0} on."),
        (62250, 63000, "Well, go {\\u1}on.{\\u0}"),
    ]


@pytest.mark.thorough
@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs the ffmpeg program")
@pytest.mark.parametrize("format", ["srt", "vtt", "ass", "lrc"])
def test_the_ffmpeg_program_converts_each_format_without_complaint(tmp_path, format):
    path = save(INTERVIEW, tmp_path / f"talk.{format}", style=None if format == "lrc" else MARKED)
    done = subprocess.run(["ffmpeg", "-v", "warning", "-i", path, "-f", "srt", "-"], capture_output=True)
    cues = [cue for cue in pysubs2.SSAFile.from_string(done.stdout.decode()) if cue.plaintext]
    assert (done.stderr, [cue.start for cue in cues]) == (b"", [500, 3000, 8000])
    assert cues[1].plaintext.endswith("A map of London.")


def test_markup_stays_text():
    transcript = transcript_of(Segment(0, 3, "[00:09.00] {\\b1} C:\\new, <0:1>", speaker="Lee, Ann"))
    (cue,) = pysubs2.SSAFile.from_string(render(transcript, "ass").decode())
    assert (cue.name, cue.plaintext.replace("\u2060", "")) == (
        "Lee; Ann",
        "[00:09.00] ｛\\b1｝ C:\\new, <0:1>",
    )
    unnamed = transcript_of(Segment(0, 3, "[00:09.00] once"))
    assert read_by_ffmpeg(unnamed, "lrc") == [(0, "\u2060[\u206000:09.00] once"), (3, "")]


@settings(max_examples=40)
@given(unruly_transcripts())
def test_marks_add_nothing_to_the_text_and_stay_within_their_cue(transcript):
    plain, marked = (
        pysubs2.SSAFile.from_string(render(transcript, "ass", style).decode(), "ass")
        for style in (None, MARKED)
    )
    for cue, other in zip(marked, plain, strict=True):
        assert cue.plaintext.replace("\u2060", "") == other.plaintext.replace("\u2060", "")
        assert sum(map(int, re.findall(r"\{\\k(-?\d+)\}", cue.text))) * 10 <= cue.duration
