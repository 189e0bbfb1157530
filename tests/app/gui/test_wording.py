import pytest

from stillvoice.text.timecodes import short_timecode
from stillvoice_app.base.wording import size
from stillvoice_app.gui import wording
from tests.app.gui.speaking import speak


def test_times_and_sizes_round_into_the_next_unit():
    assert [wording.span(s) for s in (59.4, 59.6, 3590)] == ["59 s", "1 min", "1 h 00 min"]
    assert [size(n) for n in (967e6, 999.9e6)] == ["967 MB", "1.0 GB"]
    assert [short_timecode(s) for s in (59.9, 3600)] == ["0:59", "1:00:00"]


@pytest.fixture
def french(monkeypatch, tmp_path):
    names = {"language:de": "allemand", "language:en": "anglais", "language:he": "hébreu"}
    words = {"{language}, translated from {spoken}": "{language}, traduit ({spoken})", "{rate}%": "{rate} %"}
    speak(monkeypatch, tmp_path, "fr", names | words)


def test_a_language_gets_a_capital_only_where_it_stands_alone(french):
    assert [wording.language_name("de"), wording.language_name("de", alone=True)] == ["allemand", "Allemand"]
    assert wording.written_language("en", "de") == "Anglais, traduit (allemand)"
    assert [wording.language_name(code, alone=True) for code in (None, "xx")] == ["", "xx"]


def test_languages_are_in_the_order_of_their_names_in_the_locale(french):
    codes = [code for code, _ in wording._languages_by_name()]
    assert codes.index("de") < codes.index("en") < codes.index("he") < codes.index("hi")


def test_numbers_follow_the_locale(french):
    assert [wording.decimal(0.75), wording.decimal(2.0), wording.percent(0.404)] == ["0,75", "2", "40 %"]
