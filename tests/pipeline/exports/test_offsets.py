import io
import re
from dataclasses import replace

import docx
import pytest

from stillvoice import Highlight, Notice, OptionError
from stillvoice.exports import DocumentStyle, SubtitleStyle, load, quote, render, save, source_timecode
from tests.support.clips import clip_samples
from tests.support.media import write_media
from tests.support.sample_transcripts import spoken, transcript_of
from tests.support.timecoded import broadcast_wave, camera_file

TALK = transcript_of(spoken("Good day to you.", 0.1), spoken("And goodbye.", 65))
TEN_HOURS = 36_000


@pytest.mark.parametrize(
    ("name", "rate", "stated", "seconds"),
    [
        ("a.mov", "25", "10:00:00:00", TEN_HOURS),
        ("a.mp4", "50", "01:02:03:25", 3723.5),
        ("a.mov", "30000/1001", "10:00:00;15", TEN_HOURS + 0.5),
        ("a.mov", "24000/1001", "23:59:59:12", 86_399.5),
        ("a.mxf", "30000/1001", "00:59:00;06", 3540.2),
        ("a.mkv", "25", "10:00:00:05", TEN_HOURS + 0.2),
    ],
)
def test_a_cameras_timecode_is_read(tmp_path, name, rate, stated, seconds):
    assert source_timecode(camera_file(tmp_path / name, stated, rate)) == pytest.approx(seconds)


@pytest.mark.parametrize("rate", [44_100, 96_000])
def test_a_recorders_time_reference_is_read(tmp_path, rate):
    assert source_timecode(broadcast_wave(tmp_path / "a.wav", 80_000.5, rate)) == 80_000.5


def test_a_file_without_a_timecode_starts_at_zero(tmp_path):
    recording = write_media(tmp_path / "a.wav", clip_samples("check_a"))
    assert source_timecode(recording) is None
    assert render(TALK, "srt", None, DocumentStyle(recording=str(recording)), offset="source") == render(
        TALK, "srt"
    )


@pytest.mark.parametrize("format", ["srt", "vtt", "ass", "json"])
def test_every_time_moves_and_nothing_else(tmp_path, format):
    style = SubtitleStyle(word_marks=True)
    plain = load(save(TALK, tmp_path / f"a.{format}", style=style))
    moved = load(save(TALK, tmp_path / f"b.{format}", style=style, offset="10:00:00:00"))

    def times(transcript):
        return [t for s in transcript.segments for each in (s, *s.words) for t in (each.start, each.end)]

    assert moved.text == plain.text
    assert [time - TEN_HOURS for time in times(moved)] == pytest.approx(times(plain), abs=0.002)
    assert render(moved, format, offset=-TEN_HOURS) == render(plain, format)


@pytest.mark.parametrize(
    ("format", "layout", "expected"),
    [
        ("txt", "plain", "[10:01:05] And"),
        ("md", "plain", "`10:01:05` And"),
        ("txt", "nvivo", "10:01:05.0\t"),
        ("txt", "maxqda", "#10:01:05-0#"),
        ("csv", "plain", "36065000,"),
        ("tsv", "plain", "36065000\t"),
        ("lrc", "plain", "[601:05.00]And"),
    ],
)
def test_documents_and_tables_move_too(format, layout, expected):
    document = DocumentStyle(layout=layout, times="paragraphs" if layout == "plain" else None)
    assert expected in render(TALK, format, None, document, offset=TEN_HOURS).decode()


def test_a_report_keeps_its_length_and_its_highlights():
    talk = replace(TALK, highlights=(Highlight(65, TALK.segments[1].end, "And goodbye."),))
    report = render(talk, "docx", None, DocumentStyle(layout="report"), offset=TEN_HOURS)
    blocks = docx.Document(io.BytesIO(report)).paragraphs
    assert re.search(r"Length\t00:01:.*10:01:05 And", " ".join(block.text for block in blocks), re.S)
    assert [run.text for run in blocks[-1].runs if run.font.highlight_color] == ["And goodbye."]
    assert quote(talk, talk.highlights[0], offset="10:00:00") == "“And goodbye.” (10:01:05)"


def test_notices_move_and_no_word_is_lost_before_zero(tmp_path):
    talk = replace(TALK, notices=(Notice("missed_speech", "Gone.", 70, 72),))
    moved = load(save(talk, tmp_path / "a.json", offset="-1:00"))
    assert [s.start for s in moved.segments] == [0, 5] and moved.notices[0].start == 10
    assert re.findall(r"(\S+) --> \S+\n(.*)", render(talk, "srt", offset=-60).decode()) == [
        ("00:00:00,000", "Good day to you."),
        ("00:00:05,000", "And goodbye."),
    ]


def test_typed_frames_take_the_videos_rate(tmp_path):
    document = DocumentStyle(recording=str(camera_file(tmp_path / "a.mov", "10:00:00:00", "50")))
    assert render(TALK, "tsv", None, document, offset="01:00:00:25") == render(TALK, "tsv", offset=3600.5)
    with pytest.raises(OptionError, match="50 frames a second"):
        render(TALK, "tsv", None, document, offset="01:00:00:50")


@pytest.mark.parametrize("offset", ["soon", "1:99", "--5", "source", "1:00:00:12", 1e9, float("nan")])
def test_a_bad_offset_is_refused(offset):
    with pytest.raises(OptionError):
        render(TALK, "srt", offset=offset)
