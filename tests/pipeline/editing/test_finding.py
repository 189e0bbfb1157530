import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice import FixedCue
from stillvoice.editing.draft import Draft
from stillvoice.editing.finding import Matches, RunningText
from stillvoice.editing.patterns import search_pattern
from stillvoice.editing.text import line_of
from tests.support.transcripts_to_edit import spoken, timings


def replaced(lines, find, replacement, **options):
    draft = Draft([spoken(line, 50 * place) for place, line in enumerate(lines)])
    matches = Matches(RunningText(draft.segments), search_pattern(find, **options))
    draft.apply(matches.replace(range(len(matches)), lambda match: (match.end(), replacement)))
    return draft.segments, len(matches)


@pytest.mark.parametrize(
    ("text", "find", "options", "expected"),
    [
        ("Ann and ann in Annecy", "ann", {}, r"\1 and \1 in \1ecy"),
        ("Ann and ann in Annecy", "ann", {"whole_words": True}, r"\1 and \1 in Annecy"),
        ("Ann and ann", "ann", {"match_case": True}, r"Ann and \1"),
        ("a.* or abc", "a.*", {}, r"\1 or abc"),
        ("it’s so", "it's", {}, r"\1 so"),
        ("我在|北京|工作", "北京", {"whole_words": True}, r"我在\1工作"),
    ],
)
def test_find_and_replace_take_text_literally(text, find, options, expected):
    (segment,), count = replaced([text], find, r"\1", **options)
    assert (line_of(segment), count) == (expected, expected.count(r"\1"))


@pytest.mark.parametrize(
    ("lines", "find", "replacement", "expected"),
    [
        (["Ask Laura", "Smith, or not."], "laura smith", "Jo Doe", ["Ask Jo", "Doe, or not."]),
        (["Ask Laura", "Smith's son."], "laura smith", "P1", ["Ask P1's", "son."]),
        (["Ask Laura", "Smith now"], "laura smith", "", ["Ask", "now"]),
        (["a b", "c", "d e"], "b c d", "w x y z", ["a w", "x", "y z e"]),
        (["我在|北", "京|工作"], "北京", "上海", ["我在上海", "工作"]),
        (["a b", "c d"], " ", "_", ["a_b", "c_d"]),
    ],
)
def test_a_phrase_is_replaced_across_segments(lines, find, replacement, expected):
    assert list(map(line_of, replaced(lines, find, replacement)[0])) == expected


def test_a_fixed_cue_keeps_its_tags_but_not_the_replaced_word():
    matches = Matches(RunningText([spoken("Ask Ann", cue=FixedCue("Ask <i>Ann</i>"))]), search_pattern("Ann"))
    (splice,) = matches.replace([0], lambda match: (match.end(), "Eve"))
    assert splice.new[0].cue.text == "Ask <i>Eve</i>"


def test_its_words_keep_their_times():
    segments, _ = replaced(["Ask Laura", "Smith now"], "Laura Smith", "Jo Doe")
    assert timings(*segments)[1:3] == [("Jo", 0.5, 0.9), ("Doe", 50, 50.4)]


@pytest.mark.parametrize(("one", "other"), [({"speaker": "A"}, {"speaker": "B"}), ({"feed": 1}, {"feed": 2})])
def test_two_peoples_words_make_no_phrase(one, other):
    segments = [spoken("Ask Laura", **one), spoken("Smith left", 5, **other)]
    assert not Matches(RunningText(segments), search_pattern("Laura Smith"))


def phrases(letters):
    return st.lists(st.sampled_from(letters), min_size=1, max_size=3).map(" ".join)


@given(st.lists(phrases("ab"), max_size=5), phrases("ab"), phrases("ax"))
def test_where_the_segments_end_makes_no_difference(lines, find, replacement):
    segments, count = replaced(lines, find, replacement)
    text = " ".join(lines)
    assert " ".join(map(line_of, segments)).split() == text.replace(find, replacement).split()
    assert count == text.count(find)
