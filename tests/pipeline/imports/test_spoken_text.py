import pytest

from stillvoice import Highlight
from stillvoice.errors import FileError
from stillvoice.exports import FORMATS, DocumentStyle, render
from stillvoice.imports.spoken_text import read_spoken_text
from tests.support.sample_transcripts import spoken, transcript_of


def lines(file):
    return [segment.text.strip() for segment in read_spoken_text(file).content.segments]


def turns(file):
    return [(segment.speaker, segment.text.strip()) for segment in read_spoken_text(file).content.segments]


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
        "0:00:00.000,0:00:02.000\nIt was[br]in May.\n\n0:00:02.000,0:00:03.000\n1984\n\n"
        "0:00:03.000,0:00:04.000\nR&D 3 < 4\n",
        "0:00\nIt was in May.\n0:03\n1984\n1:00:07\nR&D 3 < 4",
        "0:00 It was in May.\n0:03 - 1984\n0:07\tR&D 3 < 4",
        "[ti:Talk]\n[00:00.50]<00:00.50>It was <00:01.00>in May.\n[00:02.00]\n"
        "(0:03) 1984\nR&D 3 < 4 #00:00:07-2#",
        '{"segments": [{"start": 0, "end": 1, "text": "It was in May."},'
        '{"start": 1, "end": 2, "text": "1984"},'
        '{"start": 2, "end": 3, "text": "R&D 3 < 4"}]}',
    ],
    ids=[
        "txt",
        "printed",
        "srt",
        "untidy srt",
        "vtt",
        "sbv",
        "YouTube",
        "opening times",
        "marked times",
        "json",
    ],
)
def test_a_transcript_gives_its_spoken_text(saved, contents):
    assert lines(saved(contents)) == ["It was in May.", "1984", "R&D 3 < 4"]


@pytest.mark.parametrize("format", ["srt", "vtt"])
def test_our_own_subtitles_read_back(saved, format):
    transcript = transcript_of(
        spoken("<i> & &amp; --> {\\b1}"), spoken("私は|電車で|東京の|学校へ|行きます。", 9)
    )
    assert lines(saved(render(transcript, format))) == [
        segment.text.strip() for segment in transcript.segments
    ]


TURNS = [("Ann Lee", "So, what did you [really] find?"), ("Speaker 2", "Note: a map."), ("田中", "=1+1")]


@pytest.mark.parametrize("format", [format for format in FORMATS if format != "docx"])
def test_every_export_of_ours_gives_its_speakers_and_words(saved, format):
    segments = [spoken(text, 5 * n, speaker=name) for n, (name, text) in enumerate(TURNS)]
    assert turns(saved(render(transcript_of(*segments), format))) == TURNS


@pytest.mark.parametrize(
    "contents",
    [
        "Ann Lee  0:03\nHello.\nAgain.\n\nBen  1:10\nHi.",
        "Ann Lee (00:03):\nHello.\nAgain.\nBen (01:10): Hi.",
        "Ann Lee:\nHello.\nAgain.\nBen:\nHi.",
        "[00:00:03] Ann Lee: Hello.\nAgain.\n[00:01:10] Ben: Hi.",
    ],
)
def test_names_and_times_as_other_programs_write_them(saved, contents):
    assert turns(saved(contents)) == [("Ann Lee", "Hello."), ("Ann Lee", "Again."), ("Ben", "Hi.")]


def test_colons_and_times_of_day_in_speech_stay(saved):
    said = ["He said: no.", "10:30 was too late.", "Remember: we met at 9:15", "Psalm 23:1", "That is all."]
    assert turns(saved("\n".join(said))) == [(None, line) for line in said]


@pytest.mark.parametrize(
    "contents",
    [
        'Interview 1\n\nSpeaker ; Text ; Start\nAnn Lee ; "So,\nwhat?"; 0\n;;\n',
        "\x1b[32mAnn\u00a0Lee:\u00a0So, what?\x1b[0m\n" + "\n" * 2000,
    ],
    ids=["a table from a spreadsheet", "copied from a terminal"],
)
def test_untidy_files_give_the_same_turn(saved, contents):
    assert turns(saved(contents)) == [("Ann Lee", "So, what?")]


@pytest.mark.parametrize("format", ["txt", "md"])
@pytest.mark.parametrize(
    "style",
    [{"times": 1}, {"times": "off"}, {"layout": "nvivo"}, {"layout": "maxqda"}, {"layout": "atlasti"}],
)
def test_the_times_and_notes_of_our_documents_are_not_speech(saved, format, style):
    said = [("Ann", "So what did you find?"), ("Ben", "A map of *old* London."), ("Ann", "Oh.")]
    segments = (spoken(text, 3 * n, speaker=name) for n, (name, text) in enumerate(said))
    transcript = transcript_of(*segments, highlights=(Highlight(3, 3.7, "A map", "Which one?"),))
    assert turns(saved(render(transcript, format, document=DocumentStyle(**style)).decode())) == said
