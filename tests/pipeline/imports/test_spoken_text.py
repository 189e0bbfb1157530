import pytest

from stillvoice.errors import FileError
from stillvoice.exports import render
from stillvoice.imports.spoken_text import read_spoken_text
from tests.support.sample_transcripts import spoken, transcript_of


def test_a_file_without_text_is_explained(saved):
    with pytest.raises(FileError, match="holds no text"):
        read_spoken_text(saved("WEBVTT\n\n"))


@pytest.mark.parametrize(
    "contents",
    [
        "  It was in\u00a0May.\n\n\n1984\nR&D 3 < 4\n",
        "[00:00.000 --> 00:02.000]  It was in May.\n[00:02.000 --> 00:03.000] 1984\nR&D 3 < 4",
        "1\n00:00:00,000 --> 00:00:02,000\n{\\an8}<i>It was</i>\nin May.\n\n"
        "2\n00:00:02,000 --> 00:00:03,000\n1984\n\n3\n00:00:03,000 --> 00:00:04,000 X1:4\nR&D 3 < 4\n",
        "\n1\n0:0:0.0-->0:0:2.0\nIt was\n\nin May.\n"
        "2\n0:0:2.0-->0:0:3.0\n1984\n3\n0:0:3.0-->0:0:4.0\nR&D 3 < 4",
        "WEBVTT - title\nKind: captions\n\nSTYLE\n::cue { color: red }\n\n"
        "opening\n00:00.000 --> 00:02.000 line:0\n"
        "<v Ann>It <00:00:01.000><c>was</c>\nin May.\n\nNOTE check\nthis\n\n00:02.000 --> 00:03.000\n1984\n\n"
        "00:03.000 --> 00:04.000\nR&amp;D 3 &lt; 4\n",
    ],
    ids=["txt", "printed", "srt", "untidy srt", "vtt"],
)
def test_a_transcript_gives_its_spoken_text(saved, contents):
    assert read_spoken_text(saved(contents)).content == "It was in May.\n1984\nR&D 3 < 4"


@pytest.mark.parametrize("format", ["srt", "vtt"])
def test_our_own_subtitles_read_back(saved, format):
    transcript = transcript_of(
        spoken("<i> & &amp; --> {\\b1}"), spoken("私は|電車で|東京の|学校へ|行きます。", 9)
    )
    assert read_spoken_text(saved(render(transcript, format))).content.splitlines() == [
        segment.text.strip() for segment in transcript.segments
    ]
