import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice.library import Library, text_index
from stillvoice.library.terms import terms
from stillvoice.transcript import Highlight, Segment, Transcript
from tests.support.transcripts_to_edit import spoken, transcript_of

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
    monkeypatch.setattr(text_index, "SHARD_SEGMENTS", 2)
    for title, text in [("a", "red fox"), ("b", "red fox"), ("c", "fox so red"), ("d", "red fox")]:
        library.add(transcript_of(text), None, title)
    assert [hit.title for hit in library.search("red fox")] == ["d", "b", "a", "c"]
    assert [hit.title for hit in library.search("red fox", limit=2)] == ["d", "b"]


def test_a_snippet_shows_the_match_in_a_long_passage(library):
    library.add(transcript_of("filler " * 50 + "needle " + "filler " * 50), None)
    (hit,) = library.search("needle")
    assert hit.snippet.startswith("…filler filler filler needle") and hit.snippet.endswith("…")


def found(library, query):
    return [(hit.kind, hit.start, hit.snippet) for hit in library.search(query)]


def test_a_phrase_is_found_across_segments_but_not_across_transcripts(library):
    library.add(transcript_of("Well, I said no.", "No!", "…", "Never again."), None)
    library.add(transcript_of("Tomorrow|は|東", "京|です"), None)
    assert found(library, "said no no nev") == [("text", 1.0, "Well, I said no. No! Never again.")]
    assert found(library, "東京で") == [("text", 1.0, "Tomorrowは東京です")]
    assert found(library, "said no never") == found(library, "again tomorrow") == []


WORDS = st.lists(st.sampled_from(["a", "b", "ab", "abc"]), max_size=3)


@settings(max_examples=60)
@given(
    st.lists(WORDS, max_size=5),
    st.lists(st.tuples(st.integers(0, 5), st.integers(0, 2), st.lists(WORDS, max_size=2)), max_size=3),
)
def test_every_phrase_is_found_where_it_starts_after_any_edits(library, lines, edits):
    def segments(lines):
        return [Segment(0, 1, " ".join(words)) for words in lines]

    with library.changing():
        library.replace(1, Transcript(tuple(stored := segments(lines))))
        draft = list(stored)
        for first, removed, added in edits:
            draft[first : first + removed] = segments(added)
        library.save_edits(1, stored, draft, library.entry(1).revision)
        said = [(word, place) for place, segment in enumerate(draft) for word in segment.text.split()]
        for phrase in (["a", "b"], ["b", "ab"], ["a", "a"], ["ab", "a", "b"], [word for word, _ in said]):
            # As one word, it is not also looked for in any order.
            wanted = re.compile(" ".join(phrase) + (r"\w*" if phrase and len(phrase[-1]) > 1 else ""))
            runs = (said[n : n + len(phrase)] for n in range(len(said)))
            places = {run[0][1] for run in runs if wanted.fullmatch(" ".join(word for word, _ in run))}
            assert len(library.search("-".join(phrase))) == len(places)


def test_titles_speakers_and_notes_are_found_as_they_change(library):
    segments = [
        spoken("hello", 0, speaker="Host"),
        *(spoken("a reef", n, speaker="Zoë Reef") for n in (5, 9)),
    ]
    entry_id = library.add(Transcript(tuple(segments)), None, "Reefs of Fiji")
    library.save_highlights(entry_id, [Highlight(9, 10, "a reef", "Check the\nreef's size"), Highlight(0, 1)])
    assert found(library, "REEF") == [
        ("title", 0, "Reefs of Fiji"), ("speaker", 5, "Zoë Reef"), ("note", 9, "Check the reef's size"),
        ("text", 5.5, "a reef"), ("text", 9.5, "a reef"),
    ]  # fmt: skip
    assert library.search("hello")[0].speaker == "Host" and library.search("reef", within={1}) == []
    library.rename(entry_id, "Atolls")
    library.save_highlights(entry_id, [])
    library.save_edits(entry_id, segments, [replace(segments[0], speaker="Ann")], 1)
    assert found(library, "reef") == found(library, "host") == []
    assert found(library, "atoll") + found(library, "ann") == [("title", 0, "Atolls"), ("speaker", 0, "Ann")]


def test_titles_leave_room_for_passages(library):
    with library.changing():
        for _ in range(5):
            library.add(transcript_of("an interview"), None, "Interview zero")
    assert [hit.kind for hit in library.search("interview", 4)] == ["title", "title", "text", "text"]
    assert len(library.search("zero", 4)) == 4


@pytest.mark.parametrize(
    ("said", "query"),
    [
        ("我们讨论预算问题", "預算"),
        ("我們討論預算問題", "预算"),
        ("我們討論预算問題", "讨论預算"),
        ("她的頭髮", "发"),
        ("他在家裏看著書", "家裡看着"),
        ("我們這個學會討論預算問題", "我们这个学会讨论预算问题"),
        ("It cost 12,000 dollars", "12000"),
        ("It cost 12000 dollars", "cost 12,000 dol"),
        ("It cost 12000 dollars", "12 000"),
        ("Es sind 1.250.000,50 Euro", "1250000"),
        ("Il y a 250\u202f000 ans", "250000 ans"),
        ("CHF 12'000", "12.000"),
        ("Rs 12,50,000", "1,250,000"),
        ("Rs 1250000", "12,50,000"),
        ("from 1,000 to 2000km", "1000 to 2,000km"),
        ("السعر ١٢٬٠٠٠ دينار", "12000"),
        ("कीमत 12,000 है", "१२०००"),
        ("预算是12,000元", "預算是１２０００"),
    ],
)
def test_another_script_or_grouping_finds_text_and_titles(library, said, query):
    library.add(transcript_of(said), None, said)
    assert [hit.kind for hit in library.search(query)] == ["title", "text"]


def test_another_spelling_is_found_at_its_moment_and_across_segments(library):
    library.add(transcript_of("It cost 12,000 dollars, or 0.125", "明天|讨论|预", "算"), None)
    assert [hit.start for query in ("12000", "討論預算") for hit in library.search(query)] == [1.0, 10.5]
    assert found(library, "120000") == found(library, "0125") == found(library, "預計") == []


@given(st.integers(1000, 10**13), *[st.sampled_from(["", ",", ".", " ", "’", "\u00a0"])] * 2)
def test_a_number_is_found_however_it_is_grouped(library, number, said, typed):
    library.replace(1, Transcript((Segment(0, 1, f"{number:,}".replace(",", said)),)))
    assert len(library.search(f"{number:,}".replace(",", typed))) == 1
