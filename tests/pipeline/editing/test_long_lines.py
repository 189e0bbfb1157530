from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice.editing.long_lines import MAX_LINE_CHARACTERS, pieces


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.text("a .,東。e\u0301", min_size=1, max_size=6), st.integers(1, 600)), max_size=4)
)
def test_any_line_is_divided_within_the_limit_and_loses_only_spaces(runs):
    line = "".join(text * count for text, count in runs)
    parts = pieces(line)
    assert max(map(len, parts)) <= MAX_LINE_CHARACTERS
    assert "".join(parts).replace(" ", "") == line.replace(" ", "")


def test_lines_end_with_sentences_where_there_are_any():
    assert all(part.endswith("two.”") for part in pieces(" ".join(["“One, and then two.”"] * 200)))
    assert all(part.endswith("。") for part in pieces("東京です、晴れです。" * 200))
