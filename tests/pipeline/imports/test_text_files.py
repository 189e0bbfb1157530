import locale

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice.errors import FileError
from stillvoice.exports import render
from stillvoice.imports.charsets import decode
from stillvoice.imports.text_files import read_glossary, read_text, read_transcript_text
from tests.support.sample_transcripts import spoken, transcript_of

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.setattr(locale, "getencoding", lambda: "cp1252")

    def write(contents):
        (tmp_path / "file.txt").write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return tmp_path / "file.txt"

    return write


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("text", ["Šimon\n田中\n", "一\n二", "Иван"])
def test_unicode_with_any_line_ends(saved, encoding, newline, text):
    assert read_text(saved(text.replace("\n", newline).encode(encoding))) == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Müller"),
        ("cp1252", "Søren\nJosé\nŠimon"),
        ("cp1252", "£5 – “à côté”, ¿qué? São Paulo"),
        ("cp1252", "It’s 20 °C…"),
        ("cp1252", "H²O"),
        ("cp1250", "Dvořák\nŠimon"),
        ("cp1250", "Łódź\nWałęsa"),
        ("cp1254", "Günaydın, bugün hava çok güzel değil mi?"),
        ("cp1257", "Jānis Bērziņš"),
        ("cp1251", "Иванов\nМосква"),
        ("cp1253", "Αθήνα\nΓιώργος"),
        ("cp1255", "שלום לכולם, היום אנחנו מדברים על מזג האוויר בירושלים ועל הנסיעה שלנו לים."),
        ("cp1256", "مرحبا بالعالم"),
        ("cp932", "今日は天気がいいですね。"),
        ("gbk", "今天天气很好，我们去公园散步。"),
        ("cp950", "今天天氣很好，我們去公園散步。"),
        ("cp949", "서울\n김민수"),
    ],
)
def test_windows_code_pages(saved, encoding, text):
    assert read_text(saved(text.encode(encoding))) == text


@pytest.mark.parametrize(("encoding", "text"), [("cp1250", "Čapek"), ("cp1251", "Київ"), ("cp936", "北京")])
def test_the_systems_code_page_settles_a_short_file(saved, monkeypatch, encoding, text):
    monkeypatch.setattr(locale, "getencoding", lambda: encoding)
    assert read_text(saved(text.encode(encoding))) == text


def test_one_pasted_byte_does_not_spoil_utf8(saved):
    assert read_text(saved("Šimon, Dvořák, 田中, ".encode() + b"Jos\xe9")) == "Šimon, Dvořák, 田中, José"


@given(st.binary(max_size=40))
def test_any_bytes_give_writable_text_or_a_refusal(data):
    text = decode(data)
    assert text is None or text.encode().decode() == text


@pytest.mark.parametrize(
    "contents", [b"PK\x03\x04word", b"{\\rtf1 Hello}", b"%PDF-1.7", bytes(range(256)) * 4]
)
def test_documents_and_binary_files_are_refused(saved, contents):
    with pytest.raises(FileError, match="save it as text"):
        read_text(saved(contents))


def test_missing_large_and_empty_files_are_explained(saved, tmp_path):
    for read, path, cause in (
        (read_text, tmp_path / "absent.txt", "no file"),
        (read_text, tmp_path, "is a folder"),
        (read_glossary, saved("a" * (2**20 + 1)), "limit of 1 MB"),
    ):
        with pytest.raises(FileError, match=cause):
            read(path)
    with pytest.raises(FileError, match="holds no text"):
        read_transcript_text(saved("WEBVTT\n\n"))


def test_a_glossary_as_people_type_it(saved):
    typed = '# People\n\n- Šimon  Novák \n"C#";OpenVINO\tNPU,\n田中、佐藤\n2,4-D, NPU\n'
    assert read_glossary(saved(typed)) == ("Šimon Novák", "C#", "OpenVINO", "NPU", "田中", "佐藤", "2,4-D")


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
    assert read_transcript_text(saved(contents)) == "It was in May.\n1984\nR&D 3 < 4"


@pytest.mark.parametrize("format", ["srt", "vtt"])
def test_our_own_subtitles_read_back(saved, format):
    transcript = transcript_of(
        spoken("<i> & &amp; --> {\\b1}"), spoken("私は|電車で|東京の|学校へ|行きます。", 9)
    )
    assert read_transcript_text(saved(render(transcript, format))).splitlines() == [
        segment.text.strip() for segment in transcript.segments
    ]
