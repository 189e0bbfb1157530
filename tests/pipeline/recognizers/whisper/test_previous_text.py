from hypothesis import given
from hypothesis import strategies as st

from stillvoice import Options
from stillvoice.recognizers.whisper.previous_text import previous_text


@given(st.lists(st.text("abc ", max_size=30), max_size=40), st.text("xyz ", max_size=500))
def test_the_text_always_fits_and_a_cut_is_never_silent(terms, prompt):
    options = Options(glossary=terms, prompt=prompt)
    text, notices = previous_text(options, lambda text: len(text) <= 200)
    whole, _ = previous_text(options, lambda _: True)
    assert len(text) <= 200
    assert bool(notices) == (text != whole) == (len(whole) > 200)
    assert text.endswith(prompt.strip()[-90:].strip())
