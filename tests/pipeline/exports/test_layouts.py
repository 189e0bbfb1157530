"""Times, layouts and highlights in documents. Word files are read by Mammoth and LibreOffice."""

import io
import os
import re
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from datetime import date, datetime

import docx
import mammoth
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from stillvoice import Highlight, OptionError, Segment
from stillvoice.editing.highlights import of_selection
from stillvoice.editing.text import line_of
from stillvoice.exports import DocumentStyle, quote, render
from stillvoice.exports.paragraphs import Closing, Opening, Words, paragraphs
from stillvoice.text.spacing import one_line
from tests.support.clips import clip_path
from tests.support.sample_transcripts import ANY_TEXT, spoken, transcript_of, unruly_transcripts

TALK = transcript_of(
    spoken("So, what did you find?", 0.5, speaker="Ann"),
    spoken("A map of London.", 9.5, speaker="Ben"),
    spoken("It was old.", 61.0, speaker="Ben"),
    language="en",
    duration=3725.0,
)
MARKED = replace(
    TALK,
    highlights=(
        Highlight(1.55, 10.2, "you find? A map", "Ask <again>\n& check"),
        Highlight(9.85, 10.9, "map of London."),
        Highlight(61.35, 61.35, "", "Cut a name."),
    ),
)


def text(transcript, format="txt", **style):
    return render(transcript, format, document=DocumentStyle(**style)).decode("utf-8-sig")


def word(transcript, **style):
    return io.BytesIO(render(transcript, "docx", document=DocumentStyle(**style)))


def html(transcript, **style):
    read = mammoth.convert_to_html(
        word(transcript, **style), style_map="highlight => mark\ncomment-reference => sup"
    )
    assert all("style" in message.message or "fldSimple" in message.message for message in read.messages)
    return read.value


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        ("off", "Ann: So, what did you find?|Ben: A map of London.|Ben: It was old."),
        ("turns", "[00:00:00] Ann: So, what did you find?|[00:00:09] Ben: A map of London.|Ben: It was old."),
        (
            10,
            "[00:00:00] Ann: So, what did you find?|Ben: A map [00:00:10] of London.|"
            "[00:01:01] Ben: It was old.",
        ),
    ],
)
@pytest.mark.thorough
def test_times_stand_where_they_are_asked_for(times, expected):
    assert text(TALK, times=times) == expected.replace("|", "\n\n") + "\n"
    bare = re.sub(r"[\[\]]", "", expected).split("|")
    assert re.sub("[`*]", "", text(TALK, "md", times=times)).strip().split("\n\n") == bare
    read = mammoth.extract_raw_text(word(TALK, times=times)).value
    assert re.sub(r"[\[\]]", "", read).strip().split("\n\n") == bare


def test_without_speakers_each_paragraph_is_a_turn():
    assert text(transcript_of(spoken("One."), spoken("Two.", 9)), times="turns").count("[00:") == 2


@pytest.mark.parametrize(
    "style",
    [{"times": 0}, {"times": True}, {"times": "often"}, {"layout": "nvivo", "times": 9}, {"paper": "a3"}],
)
def test_a_style_that_makes_no_sense_is_refused(style):
    with pytest.raises(OptionError):
        DocumentStyle(**style)


@pytest.mark.parametrize(
    ("layout", "lines"),
    [
        ("nvivo", ["Timespan\tSpeaker\tContent", "00:00:00.5\tDr: A\tOne.", "00:00:00.6\tUnknown\tSo: two."]),
        ("maxqda", ["Dr; A: One. #00:00:00-6#", "Unknown: So: two. #00:00:01-2#"]),
        ("atlasti", ["[00:00:00] Dr; A: One.", "[00:00:00] Unknown: So: two."]),
    ],
)
@pytest.mark.thorough
def test_analysis_layouts_have_rising_times_and_a_name_for_each_paragraph(layout, lines):
    at_once = transcript_of(spoken("One.", 0.5, speaker="Dr: A"), spoken("So: two.", 0.5))
    assert list(filter(None, text(at_once, layout=layout).split("\n"))) == lines
    page = html(at_once, layout=layout).replace("</p></td><td><p>", "\t")
    assert list(filter(None, re.sub("<.*?>", "", page.replace("</p>", "\n")).split("\n"))) == lines


def test_markdown_has_highlights_and_footnotes():
    assert text(MARKED, "md", times="off") == (
        "**Ann:** So, what did <mark>you find?</mark>\n\n"
        "**Ben:** <mark>A </mark><mark>map</mark>[^1]<mark> of London.</mark>\n\n"
        "**Ben:** It[^2] was old.\n\n"
        "[^1]: Ask \\<again\\><br>& check\n\n[^2]: Cut a name.\n"
    )


def test_word_has_highlights_and_comments():
    page = html(MARKED, times="off")
    assert re.findall("<mark>(.*?)</mark>", page) == ["you find?", "A map", " of London."]
    assert "Ask &lt;again&gt;</p><p>&amp; check" in page and "Cut a name." in page
    assert re.search(r"A map</mark><sup>.*\[N1\].*It<sup>.*\[N2\]</a></sup> was", page)


@pytest.mark.thorough
def test_highlights_can_be_left_out_without_a_trace():
    assert text(MARKED, "md", highlights=False) == text(TALK, "md")
    assert html(MARKED, highlights=False) == html(TALK)
    assert not any("comments" in name for name in zipfile.ZipFile(word(MARKED, highlights=False)).namelist())


@given(ANY_TEXT, st.sampled_from(["", "# ", "- ", "+ ", "1. ", "12) ", "--"]))
def test_a_paragraph_without_a_time_stays_text_in_markdown(words, opening):
    said = f"{opening}{words}-"
    tokens = MarkdownIt("commonmark").parse(text(transcript_of(Segment(0, 1, said)), "md", times="off"))
    assert [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]
    assert "".join(token.content for token in tokens[1].children) == one_line(said)


@settings(max_examples=50)
@given(unruly_transcripts(), st.data())
@pytest.mark.thorough
def test_marks_never_change_the_text_and_every_note_is_placed(transcript, data):
    ends = [(n, at) for n, s in enumerate(transcript.segments) for at in range(len(line_of(s)) + 1)]
    selections = data.draw(st.lists(st.tuples(*[st.sampled_from(ends)] * 2), max_size=3)) if ends else []
    marked = filter(None, (of_selection(transcript.segments, *sorted(pair)) for pair in selections))
    transcript = replace(transcript, highlights=tuple(replace(h, note="n") for h in marked))
    found = paragraphs(transcript, 3, True)
    assert [p.text for p in found] == ["".join(w.text for w in p.pieces if type(w) is Words) for p in found]
    marks = [(type(piece), *piece) for paragraph in found for piece in paragraph.pieces]
    for number in range(len(transcript.highlights)):
        assert marks.index((Opening, number)) < marks.index((Closing, number))


def test_a_quote_names_its_speakers_and_its_time():
    both, one, deleted = MARKED.highlights
    assert quote(MARKED, one, "Interview 3") == "“map of London.” (Ben, Interview 3, 0:09)"
    assert quote(MARKED, both) == "Ann: “you find?”\nBen: “A map”\n(0:01)"
    assert quote(MARKED, deleted) == "“…” (1:01)"


@pytest.mark.thorough
def test_a_report_opens_with_its_title_block(tmp_path):
    recording = shutil.copy(clip_path("sample"), tmp_path / "Šimon & co.flac")
    os.utime(recording, (noon := datetime(2024, 3, 9, 12).timestamp(), noon))
    read = mammoth.extract_raw_text(word(TALK, layout="report", recording=str(recording))).value
    assert read.split("\n\n")[:6] == [
        "Šimon & co",
        "Recording\tŠimon & co.flac",
        "File changed\t2024-03-09",
        "Length\t01:02:05",
        "Speakers\tAnn, Ben",
        "00:00:00 Ann: So, what did you find?",
    ]
    named = shutil.copy(recording, tmp_path / "Recording 2023-01-02 09.30.flac")
    assert "Date\t</strong>2023-01-02" in html(TALK, layout="report", recording=str(named))
    unknown = html(replace(TALK, translated_from="de"), layout="report", title="A\x00" * 300)
    assert f"Exported\t</strong>{date.today()}" in unknown and "translated from German" in unknown


@pytest.mark.skipif(sys.platform == "win32", reason="Windows is asked, not the environment")
@pytest.mark.parametrize(
    ("locale", "style", "millimetres"),
    [
        ("de_DE.UTF-8", {}, 210),
        ("en_US.UTF-8", {}, 216),
        ("de_DE.UTF-8", {"layout": "report"}, 210),
        ("fr_CA.UTF-8", {"layout": "report"}, 216),
        ("en_US", {"paper": "a4"}, 210),
    ],
)
@pytest.mark.thorough
def test_the_paper_is_the_locales(monkeypatch, locale, style, millimetres):
    monkeypatch.setenv("LC_ALL", locale)
    assert round(docx.Document(word(TALK, **style)).sections[0].page_width.mm) == millimetres


@pytest.mark.slow
@pytest.mark.skipif(not (shutil.which("soffice") and shutil.which("pdftotext")), reason="needs LibreOffice")
def test_libreoffice_numbers_the_pages_and_the_spoken_lines(tmp_path):
    long = transcript_of(*(spoken(f"Sentence {n}.", 9 * n, speaker="Ann") for n in range(1, 41)))
    (tmp_path / "a.docx").write_bytes(word(long, layout="report", line_numbers=True, paper="a4").read())
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--convert-to", "pdf", "a.docx"], cwd=tmp_path, check=True)
    pages = subprocess.check_output(["pdftotext", "-layout", tmp_path / "a.pdf", "-"], text=True)
    assert re.findall(r"(\d) ?/ ?2", pages) == ["1", "2"]
    assert re.findall(r"(\d+) +[\d:]+ Ann: Sentence (\d+)", pages) == [(f"{n}", f"{n}") for n in range(1, 41)]
