import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice.errors import OptionError
from stillvoice.text.timecodes import CUE_TIME, parse_cue_time, parse_timecode, spelt_like, timecode


@given(st.integers(0, 99), st.integers(0, 59), st.integers(0, 59))
def test_a_time_is_typed_with_or_without_minutes_and_hours(hours, minutes, seconds):
    total = hours * 3600 + minutes * 60 + seconds
    forms = f"{total}.5", f"{total // 60}:{seconds:02}.5", timecode(total * 1000 + 500, ",")
    assert {parse_timecode(form) for form in forms} == {total + 0.5}


@pytest.mark.parametrize("text", ["", "nan", "inf", "-1", "1:75", "1:60:00", "1:2:3:4"])
def test_other_times_are_refused(text):
    with pytest.raises(OptionError, match="not a time"):
        parse_timecode(text)


@given(st.from_regex(re.compile(CUE_TIME, re.ASCII), fullmatch=True), st.integers(0, 400_000_000))
def test_a_cue_time_in_any_spelling_can_be_rewritten_and_read_again(model, millis):
    if parse_cue_time(model) is not None:
        written = spelt_like(model, millis / 1000)
        assert re.fullmatch(CUE_TIME, written) and parse_cue_time(written) == millis / 1000
