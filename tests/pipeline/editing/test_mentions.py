"""Replacing a name in one transcript."""

import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice import FixedCue, Highlight, OptionError, Segment, Transcript
from stillvoice.editing.mentions import Mentions
from stillvoice.editing.spoken_times import pieces_of, times_of
from stillvoice.editing.substitution import Substitution
from stillvoice.editing.subtitles.markup_names import renamed_cue, renamed_header
from stillvoice.editing.text import line_of
from tests.support.subtitle_files import ASS
from tests.support.transcripts_to_edit import spoken, timings, transcript_of


def revised(transcript, old, new, *also, title="", **options):
    return Mentions(1, title, transcript, Substitution(old, new, also, **options)).replaced()


def lines(transcript, *names, **options):
    return list(map(line_of, revised(transcript, *names, **options).transcript.segments))


@pytest.mark.parametrize(
    ("old", "new", "text", "expected"),
    [
        ("Ann", "Eve", "Ann's annual plan, ANN, ann and Joanne", "Eve's annual plan, EVE, eve and Joanne"),
        ("ann", "eve", "Ask Ann or ANN", "Ask Eve or EVE"),
        ("ANN", "EVE", "Ask Ann", "Ask Eve"),
        ("Ann", "P1", "ann and Ann’s", "P1 and P1’s"),
        ("Ann", "the nurse", "Ann left. Ann met Mrs. Ann", "The nurse left. The nurse met Mrs. the nurse"),
        ("Ann", "Ann B.", "Ask Ann", "Ask Ann B."),
        ("Mcdonald", "McDonald", "MCDONALD mcdonald", "McDonald McDonald"),
        ("James", "Eve", "James' hat, JAMES' and James's", "Eve's hat, EVE'S and Eve's"),
        ("James", "Eve", "I said 'it's James' twice", "I said 'it's Eve' twice"),
        ("James", "Lars", "James' hat", "Lars' hat"),
        ("Don", "Al", "Don't ask Don, I don’t", "Don't ask Al, I don’t"),
        ("O'Brien", "Doe", "O’Brien and d'O'Brien", "Doe and d'Doe"),
        ("Anne-Marie", "Eve", "Anne Marie, Anne‑Marie, Anne. Marie", "Eve, Eve, Anne. Marie"),
        ("Dr. Lee", "Dr. Doe", "Dr Lee", "Dr. Doe"),
        ("Ann Lee", "Eve Doe", "at ann.lee92@example.com", "at eve.doe92@example.com"),
        ("Speaker 1", "Eve", "Speaker 1 and Speaker 12", "Eve and Speaker 12"),
        ("B", "Ben", "B in B2", "Ben in B2"),
        ("José", "Íñigo", "JOSÉ, Jose\u0301 and Jose", "ÍÑIGO, Íñigo and Jose"),
        ("Jose", "Eve", "Jose\u0301 and Jose", "Jose\u0301 and Eve"),
        ("Strauß", "Roth", "STRAUSS", "ROTH"),
        ("İpek", "Aslı", "İpek'in İPEK", "Aslı'in ASLI"),
        ("Анна", "Ольга", "АННА и Анна, ванна", "ОЛЬГА и Ольга, ванна"),
        ("Νίκος", "Άρης", "ο Νίκος", "ο Άρης"),
        ("राम", "मोहन", "राम और रामायण", "मोहन और रामायण"),
        ("علي", "حسن", "علي عليكم", "حسن عليكم"),
        ("민수", "지호", "민수가 민수에게는 민수기", "지호가 지호에게는 민수기"),
        ("王明", "李华", "我和|王|明|说", "我和李华说"),
        ("山田 太郎", "佐藤", "山田|太郎|です", "佐藤です"),
        ("Ann", "Eve", "我和|Ann|说", "我和Eve说"),
    ],
)
def test_whole_words_are_replaced_in_their_case_and_with_their_possessive(old, new, text, expected):
    assert lines(transcript_of(text), old, new) == [expected]


def test_matching_case_spares_an_ordinary_word():
    assert lines(transcript_of("Will will"), "Will", "Sam", match_case=True) == ["Sam will"]


def test_accepted_spellings_get_their_part_of_the_pseudonym():
    text = transcript_of("Laura Smith, Lora Smyth, Ms Smyth and Lauras Hund")
    also = "Lora Smyth", "Smyth", "Lauras"
    assert lines(text, "Laura Smith", "Eve Doe", *also) == ["Eve Doe, Eve Doe, Ms Doe and Eves Hund"]
    assert lines(text, "Laura Smith", "Person 1", "Smyth")[0].startswith("Person 1, Lora Person 1")


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("2024_laura_smith_01", "2024_eve_doe_01"),
        ("InterviewLauraSmith2", "InterviewEve Doe2"),
        (unicodedata.normalize("NFD", "Café Laura Smith"), unicodedata.normalize("NFD", "Café Eve Doe")),
        ("Laura Smithson", "Laura Smithson"),
    ],
)
def test_titles_are_read_as_names_of_files(title, expected):
    assert revised(transcript_of("a"), "Laura Smith", "Eve Doe", title=title).title == expected


@pytest.mark.parametrize("names", [("", "x"), (" ?", "x"), ("a", " "), ("a" * 501, "x"), ("a", "b", [""])])
def test_words_that_cannot_be_replaced_are_refused(names):
    with pytest.raises(OptionError):
        Substitution(*names)


def test_a_name_over_two_cues_leaves_their_times_lines_and_tags():
    written = ["<i>I met\nLaura</i>", "<b>Smith's</b> son"]
    said = [
        spoken("I met Laura", cue=FixedCue(written[0])),
        spoken("Smith's son", 5, cue=FixedCue(written[1])),
    ]
    new = revised(Transcript(tuple(said)), "Laura Smith", "Eve Doe").transcript.segments
    assert [segment.cue.text for segment in new] == ["<i>I met\nEve</i>", "<b>Doe's</b> son"]
    assert [time[1:] for time in timings(*new)] == [time[1:] for time in timings(*said)]


def test_each_place_can_be_spared_and_highlights_follow():
    marked = Highlight(0, 1.4, "Will will go", "Will, will")
    text = Transcript((spoken("Will will go", speaker="Will"),), highlights=(marked,))
    found = Mentions(1, "Will", text, Substitution("Will", "Sam"))
    assert [m.kind for m in found.all] == ["title", "speaker", "text", "text", "note", "note"]
    assert (found.all[3].start, found.all[3].before, found.all[3].after) == (0.5, "Will ", " go")
    new = found.replaced([m for m in found.all if m.found == "will" or m.kind == "title"])
    assert (new.title, new.speakers) == ("Will", {"Will": "Sam"})
    assert new.transcript.highlights == (Highlight(0, 1.4, "Sam will go", "Sam, will"),)


@pytest.mark.parametrize("word", ["Format", "Style", "Name", "Arial", "Script", "Bold"])
def test_the_syntax_of_a_header_is_no_name(word):
    header = ASS.partition("[Events]")[0]
    assert renamed_header(header, Substitution(word, "Eve").replace) == header


def test_the_syntax_of_a_tag_is_no_name_and_a_pseudonym_is_no_syntax():
    for cue in FixedCue('<font color="brown"><b>x</b>'), FixedCue(r"{\b1\fnLucida Brown}x", "ass"):
        assert renamed_cue(cue, Substitution("Brown", "Eve", ["b"]).replace) == cue
    cue = FixedCue(r"{\rAnn}x{by Ann}", "ass", "0,Ann,0,0,0,")
    assert renamed_cue(cue, Substitution("Ann", "Doe, {Eve}").replace) == FixedCue(
        r"{\rDoe_Eve_}x{by Doe Eve}", "ass", "0,Doe_Eve_,0,0,0,"
    )


def test_a_short_pseudonym_is_heard_for_as_long_as_the_name_was():
    said = spoken("Ask Laura"), spoken("Smith now", 1)
    new = revised(Transcript(said), "Laura Smith", "P1").transcript.segments
    assert [times_of(new, piece) for piece in pieces_of(new, ["P1"])] == [(0.5, 1.5)]
    untimed = [Segment(3, 7, " Ask P1 now")]
    assert times_of(untimed, *pieces_of(untimed, ["P1"])) == (3, 7)


WORDS = st.lists(st.sampled_from(["Ann", "Lee", "ANN", "Lee's", "annual", "so."]), min_size=1, max_size=4)


@given(st.lists(WORDS.map(" ".join), max_size=5), st.sampled_from(["P1", "Eve Doe", "a b c"]), st.booleans())
def test_no_mention_is_left_and_the_other_words_stay(texts, new, fixed):
    old = transcript_of(*texts)
    old = replace(
        old, segments=tuple(replace(s, cue=FixedCue(s.text) if fixed else None) for s in old.segments)
    )
    after = revised(old, "Ann Lee", new).transcript
    assert not Mentions(1, "", after, Substitution("Ann Lee", new)).all
    assert [after.text.count(word) for word in ("annual", "'s")] == [
        old.text.count(w) for w in ("annual", "'s")
    ]
