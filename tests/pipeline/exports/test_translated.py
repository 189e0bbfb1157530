"""Documents in another language than English, and reading them again."""

import io
import zipfile
from dataclasses import replace
from datetime import date

import docx
import pytest
from babel.dates import format_date
from babel.messages import Catalog
from babel.messages.mofile import write_mo

from stillvoice import Highlight, OptionError, locales
from stillvoice.exports import FORMATS, DocumentStyle, quote, render, save
from stillvoice.exports.document_style import ANALYSIS_LAYOUTS
from stillvoice.imports.spoken_text import read_spoken_text
from tests.support.sample_transcripts import spoken, transcript_of

_TITLE_BLOCK = "in a document's title block"
WORDS = {
    "de": {
        "Speaker {number}": "Sprecher {number}",
        "Transcript": "Transkript",
        ("Recording", _TITLE_BLOCK): "Aufnahme",
        ("Exported", _TITLE_BLOCK): "Exportiert",
        ("Unknown", "speaker"): "Unbekannt",
        "Length": "Länge",
        "Speakers": "Sprechende",
        "Language": "Sprache",
        "Model": "Modell",
        "English, translated from {language}": "Englisch, übersetzt aus: {language}",
        "language:fr": "Französisch",
        "Note": "Anmerkung",
        "Timespan": "Zeitspanne",
        "Speaker": "Sprecher",
        "Content": "Inhalt",
        "“{words}”": "„{words}“",
    },
    "zh_CN": {
        "Speaker {number}": "说话人{number}",
        "{first}, {second}": "{first}、{second}",
        "Content": "内容",
    },
    "hu": {"Speaker {number}": "{number}.\u00a0beszélő"},
}
TALK = transcript_of(
    spoken("So, what did you find?", 0.5, speaker="Speaker 1"),
    spoken("a map of London.", 9.5, speaker="Speaker 2"),
    spoken("Sprecher 3", 30.0, speaker="Speaker 2"),
    spoken("It was old.", 61.0, speaker="Ann"),
    language="en",
    translated_from="fr",
    model="tiny",
    duration=70.0,
    highlights=(Highlight(1.55, 10.2, "you find? a map", "Check"),),
)


@pytest.fixture(autouse=True)
def catalogues(tmp_path, monkeypatch):
    monkeypatch.setattr(locales, "FOLDER", tmp_path)
    for name, words in WORDS.items():
        catalogue = Catalog(name)
        for key, translation in words.items():
            english, context = (key, None) if isinstance(key, str) else key
            catalogue.add(english, translation, context=context)
        with (tmp_path / f"{name}.mo").open("wb") as file:
            write_mo(file, catalogue)


def word(**style):
    return io.BytesIO(render(TALK, "docx", document=DocumentStyle(**style)))


def test_an_unknown_locale_is_refused_with_those_that_are_there():
    with pytest.raises(OptionError, match="'fr'; choose one of en, de, hu, zh_CN"):
        DocumentStyle(locale="fr")
    with pytest.raises(OptionError, match="'fr'"):
        quote(TALK, TALK.highlights[0], locale="fr")


def test_a_report_has_its_own_words_in_the_locale():
    report = docx.Document(word(layout="report", locale="de", recording="talk.wav", title="Interview"))
    assert [paragraph.text for paragraph in report.paragraphs[:8]] == [
        "Interview",
        "Aufnahme\ttalk.wav",
        f"Exportiert\t{format_date(date.today(), 'long', 'de')}",
        "Länge\t00:01:10",
        "Sprechende\tSprecher 1, Sprecher 2, Ann",
        "Sprache\tEnglisch, übersetzt aus: Französisch",
        "Modell\ttiny",
        "00:00:00 Sprecher 1: So, what did you find?",
    ]
    assert [(comment.author, comment.initials) for comment in report.comments] == [("Anmerkung", "A")]
    assert docx.Document(word(layout="report", locale="de")).core_properties.title == "Transkript"
    chinese = docx.Document(word(layout="report", locale="zh_CN"))
    assert "Speakers\t说话人1、说话人2、Ann" in [paragraph.text for paragraph in chinese.paragraphs]


@pytest.mark.parametrize(("locale", "mark"), [("de", 'w:val="de"'), ("zh_CN", 'w:eastAsia="zh-CN"')])
def test_word_is_told_the_language_of_the_headings_and_that_of_the_speech(locale, mark):
    file = word(locale=locale)
    assert docx.Document(file).core_properties.language == locale.replace("_", "-")
    with zipfile.ZipFile(file) as parts:
        assert mark in parts.read("word/styles.xml").decode()
        assert '<w:lang w:val="en"/>' in parts.read("word/document.xml").decode()


def test_a_table_has_translated_headings():
    (table,) = docx.Document(word(layout="nvivo", locale="de")).tables
    assert [cell.text for cell in table.rows[0].cells] == ["Zeitspanne", "Sprecher", "Inhalt"]
    unnamed = replace(TALK, segments=(*TALK.segments, spoken("Who?", 68)))
    assert b"\tUnbekannt\tWho?" in render(unnamed, "txt", document=DocumentStyle(layout="nvivo", locale="de"))


def test_a_quote_has_the_locales_marks_and_speakers():
    expected = "Sprecher 1: „you find?“\nSprecher 2: „a map“\n(Talk, 0:01)"
    assert quote(TALK, TALK.highlights[0], "Talk", locale="de") == expected


@pytest.mark.parametrize("format", sorted({*FORMATS} - {"txt", "md", "docx"}))
def test_other_formats_have_no_locale(format):
    assert render(TALK, format, document=DocumentStyle(locale="de")) == render(TALK, format)


@pytest.mark.parametrize("locale", WORDS)
@pytest.mark.parametrize(
    ("format", "style"),
    [("md", {}), ("txt", {}), ("txt", {"times": 5}), *(("txt", {"layout": n}) for n in ANALYSIS_LAYOUTS)],
)
def test_a_translated_document_is_read_as_the_english_one_is(tmp_path, locale, format, style):
    english, translated = (
        save(TALK, tmp_path / f"{name}.{format}", document=DocumentStyle(locale=name, **style))
        for name in ("en", locale)
    )
    assert "Speaker 2" not in translated.read_text(encoding="utf-8")
    read = read_spoken_text(translated)
    assert read == read_spoken_text(english)
    assert [(s.speaker, s.text) for s in read.content.segments] == [
        (s.speaker, s.text) for s in TALK.segments
    ]
