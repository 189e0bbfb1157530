from hypothesis import given

from stillvoice.text.spacing import controls_as_spaces, one_line
from tests.support.sample_transcripts import ANY_TEXT


def test_one_line_tidies_blanks_but_keeps_a_no_break_space():
    assert one_line("\ufeff Vrai\x00ment\u00a0?\r\n\tOui.\u2028") == "Vraiment\u00a0? Oui."


@given(ANY_TEXT)
def test_any_text_fits_on_a_line_of_a_file(text):
    assert len(controls_as_spaces(text)) == len(text)
    for line in (one_line(text), controls_as_spaces(text)):
        assert f"[{line}]".encode().decode().splitlines() == [f"[{line}]"]
