import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice import Word
from stillvoice.recognizers.parakeet.english import as_written
from stillvoice.words.segments import text_of


def written(texts):
    return as_written([Word(f" {text}", place, place + 1) for place, text in enumerate(texts)])


@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        ("For twenty five euro.", "For 25 euro."),
        ("It is a hundred and thirty four dollars and more.", "It is $134 and more."),
        ("Open at 9 30 AM, fifty percent.", "Open at 9:30 AM, 50%."),
        ("Fifteen million, or forty thousand.", "15 million, or 40,000."),
        ("A twenty-five year old.", "A 25 year old."),
        ("Ask mister Gray, or write to misses Gray.", "Ask Mr. Gray, or write to Mrs. Gray."),
        ("So y you have a c cough.", "So y- you have a c- cough."),
    ],
)
def test_numbers_titles_and_fragments_are_written_as_whisper_does(heard, expected):
    assert text_of(written(heard.split())).strip() == expected


@pytest.mark.parametrize(
    "heard",
    [
        "One of the ten.",
        "It is twelve fifty, since nineteen ninety.",
        "The twenty first, at twelve point five.",
        "A few hundred, a canteen, twenty oh five.",
        "She misses John.",
        "Two million five hundred thousand, give or take two or three hundred.",
        "Call zero eight hundred, then zero zero twelve.",
        "At 9 30 people left. In 2020, dollars fell.",
        "Leave 5 m minimum, by bye, my myth.",
    ],
)
def test_what_has_another_reading_stays(heard):
    assert text_of(written(heard.split())).strip() == heard


@given(st.lists(st.sampled_from(["a", "hundred", "and", "twenty", "five,", "point", "thousand.", "cats"])))
def test_the_words_still_cover_the_same_time(texts):
    edges = [time for word in written(texts) for time in (word.start, word.end)]
    assert edges[1:-1:2] == edges[2::2] and edges[-1:] == [len(texts)][: len(texts)]
