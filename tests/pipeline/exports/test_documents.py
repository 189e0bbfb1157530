import csv
import io
import itertools
import zipfile
from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from stillvoice.exports import FORMATS, render
from stillvoice.text.spacing import one_line
from stillvoice.transcript import Segment
from tests.support.sample_transcripts import ANY_TEXT, INTERVIEW, spoken, transcript_of, unruly_transcripts

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
AWKWARD = '=A1 & <b>x</b> --> "y", *z*\n\n# 1'


def txt(*segments):
    return render(transcript_of(*segments), "txt").decode()


def rows(transcript, format):
    text = render(transcript, format).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline=""), delimiter="\t" if format == "tsv" else ","))


def word_paragraphs(transcript):
    with zipfile.ZipFile(io.BytesIO(render(transcript, "docx"))) as archive:
        return list(ElementTree.fromstring(archive.read("word/document.xml")).iter(f"{W}p"))


def word_texts(transcript):
    return ["".join(text.text for text in block.iter(f"{W}t")) for block in word_paragraphs(transcript)]


def test_paragraphs_end_at_pauses_and_speaker_changes():
    segments = spoken("One."), spoken("Two.", 1), spoken("Three.", 4), spoken("Four.", 4.5, speaker="Ann")
    assert txt(*segments) == "One. Two.\n\nThree.\n\nAnn: Four.\n"


def test_a_hesitation_within_a_sentence_keeps_the_paragraph():
    assert txt(spoken("It was"), spoken("blue.", 3.5)) == "It was blue.\n"


@pytest.mark.parametrize(("ending", "longest"), [(".", 650), ("", 1250)])
def test_unbroken_speech_still_gets_paragraphs(ending, longest):
    found = txt(*(Segment(n, n + 1, f" and so it goes on{ending}") for n in range(300))).split("\n\n")
    assert len(found) > 3
    assert all(500 < len(paragraph) < longest for paragraph in found[:-1])


@pytest.mark.parametrize(
    ("parts", "joined"),
    [
        (["今天很好。", " 我们走吧", " 谢谢"], "今天很好。我们走吧谢谢"),
        (["これは", "iPhone", "です"], "これはiPhoneです"),
        (["안녕하세요.", "반갑습니다."], "안녕하세요. 반갑습니다."),
        (["Hello.", "World."], "Hello. World."),
    ],
)
def test_segments_join_as_their_script_wants(parts, joined):
    assert txt(*(Segment(n, n + 1, part) for n, part in enumerate(parts))) == f"{joined}\n"


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_names_the_speakers(format):
    text = " ".join(word_texts(INTERVIEW)) if format == "docx" else render(INTERVIEW, format).decode()
    assert "Šimon" in text and "田中" in text


@pytest.mark.parametrize("format", ["csv", "tsv"])
def test_tables_have_a_row_for_each_segment(format):
    assert rows(INTERVIEW, format)[1] == {
        "start": "3000",
        "end": "4400",
        "text": "A map of London.",
        "speaker": "田中",
    }


@pytest.mark.parametrize("format", ["csv", "tsv"])
@pytest.mark.parametrize("text", ["=1+1", " +1", "-2", "@SUM(A1)", "\t=1", "\x00=1"])
def test_no_cell_is_a_formula(format, text):
    (row,) = rows(transcript_of(Segment(0, 1, text, speaker=text)), format)
    assert row["text"] == row["speaker"] == "'" + text.strip("\x00\t ")


@pytest.mark.parametrize("format", ["csv", "tsv"])
@given(st.text('a=+@ "\t,;|؛', max_size=12))
@example("a;=1+1;b")
def test_no_cell_is_a_formula_whatever_the_separator(format, text):
    table = render(transcript_of(Segment(0, 1, text, speaker=text)), format).decode()
    for separator in ",;\t|؛":
        for cell in itertools.chain(*csv.reader(io.StringIO(table, newline=""), delimiter=separator)):
            assert not cell.startswith(("+", "@")) and not cell.lstrip().startswith("=")


def test_ordinary_punctuation_is_left_alone_in_a_table():
    text = "Well, -5 degrees; @ann said 2+2=4."
    assert rows(transcript_of(Segment(0, 1, text)), "csv")[0]["text"] == text


def test_csv_tells_excel_its_encoding():
    assert render(INTERVIEW, "csv").startswith(b"\xef\xbb\xbfstart,end,text,speaker\r\n")


@given(unruly_transcripts())
def test_any_text_survives_a_table(transcript):
    expected = [text for segment in transcript.segments if (text := one_line(segment.text))]
    for format in ("csv", "tsv"):
        for row, text in zip(rows(transcript, format), expected, strict=True):
            assert row["text"].replace("'", "") == text.replace("'", "")


@given(ANY_TEXT, ANY_TEXT)
def test_any_text_stays_text_in_markdown(text, speaker):
    transcript = transcript_of(Segment(65, 66, f"{text}.", speaker=f"A{speaker}"))
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    _, inline, _ = parser.parse(render(transcript, "md").decode())
    kinds = [token.type for token in inline.children if token.type != "text"]
    assert kinds == ["code_inline", "strong_open", "strong_close"]
    shown = "".join(token.content for token in inline.children)
    assert shown == f"00:01:05 {one_line(f'A{speaker}')}: {one_line(f'{text}.')}"


def test_docx_keeps_markup_as_text_and_drops_control_characters():
    transcript = transcript_of(Segment(3661, 3662, f"{AWKWARD}\x00\x0b\x1b\ud800\uffff"))
    assert word_texts(transcript) == ['01:01:01 =A1 & <b>x</b> --> "y", *z* # 1']


def test_docx_sets_direction_and_language():
    english, hebrew = word_paragraphs(
        transcript_of(spoken("Hello.", language="en"), spoken("Zoom שלום עולם.", 1, language="he"))
    )
    assert english.find(f".//{W}bidi") is None and english.find(f".//{W}lang").get(f"{W}val") == "en"
    assert hebrew.find(f"{W}pPr/{W}bidi") is not None and hebrew.find(f"{W}r/{W}rPr/{W}rtl") is not None
    assert hebrew.find(f".//{W}lang").get(f"{W}bidi") == "he"


def test_docx_calls_javanese_by_its_standard_code():
    (paragraph,) = word_paragraphs(transcript_of(spoken("Sugeng enjing.", language="jw")))
    assert paragraph.find(f".//{W}lang").get(f"{W}val") == "jv"


@settings(max_examples=15)
@given(unruly_transcripts())
def test_docx_and_txt_hold_the_same_text(transcript):
    expected = [line for line in render(transcript, "txt").decode().split("\n") if line]
    assert [text[9:] for text in word_texts(transcript)] == expected
