import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice.library import Library, search
from stillvoice.library.terms import terms
from stillvoice.transcript import Segment, Transcript
from tests.support.transcripts_to_edit import transcript_of

TEXTS = (
    "We met at the Café in Łódź",
    "私は|東京|に|住んで|います",
    "서울에서 만났어요",
    "مَرْحَبًا بكم",
    'say "NEAR" OR not* (a:b) don’t',
    "Die Straße nach Århus",
    "ฉัน|ชอบ|กาแฟ",
)


@pytest.fixture
def library():
    with Library() as opened:
        opened.add(transcript_of(*TEXTS), None, "Talks")
        yield opened


@pytest.mark.parametrize(
    ("query", "starts"),
    [
        ("CAFE", [2.0]),
        ("cafe\u0301", [2.0]),
        ("lodz", [3.0]),
        ("the caf", [1.5]),
        ("lodz met", [3.0]),
        ("京", [10.5]),
        ("東京", [10.5]),
        ("京東", []),
        ("住んて", []),
        ("서울", [20.0]),
        ("مرحبا", [30.0]),
        ('"near" OR', [40.5]),
        ("(a:b", [42.0]),
        ("don't", [42.5]),
        ("strasse", [50.5]),
        ("กาแฟ", [61.0]),
        ("cafe OR zebra", []),
        ('* " ^', []),
        ("", []),
    ],
)
def test_a_query_finds_the_moment(library, query, starts):
    assert [hit.start for hit in library.search(query)] == starts


@given(st.text(st.characters(), max_size=20))
def test_any_text_finds_itself(library, text):
    library.replace(1, Transcript((Segment(0, 1, text),)))
    assert len(library.search(text)) == bool(terms(text))


def test_phrases_come_first_then_the_newest(library, monkeypatch):
    monkeypatch.setattr(search, "SHARD_SEGMENTS", 2)
    for title, text in [("a", "red fox"), ("b", "red fox"), ("c", "fox so red"), ("d", "red fox")]:
        library.add(transcript_of(text), None, title)
    assert [hit.title for hit in library.search("red fox")] == ["d", "b", "a", "c"]
    assert [hit.title for hit in library.search("red fox", limit=2)] == ["d", "b"]


def test_a_snippet_shows_the_match_in_a_long_passage(library):
    library.add(transcript_of("filler " * 50 + "needle " + "filler " * 50), None)
    (hit,) = library.search("needle")
    assert hit.snippet.startswith("…filler filler filler needle") and hit.snippet.endswith("…")
