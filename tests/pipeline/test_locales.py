"""The shipped translations, as the build compiled them."""

import copy
import pickle
from datetime import date

import pytest

from stillvoice import locales
from stillvoice.locales import Locale
from stillvoice.text.languages import LANGUAGES, language_name
from stillvoice_models.base.phrases import Phrase, all_of, counted, phrase, phrase_from_dict, sentences

OTHERS = ["de", "es", "fr", "pt_BR", "zh_CN"]


def test_five_languages_are_installed_beside_english():
    assert locales.installed() == ["en", *OTHERS]


@pytest.mark.parametrize("name", OTHERS)
def test_every_spoken_language_has_a_name_of_its_own(name):
    locale = Locale(name)
    unknown = [code for code in LANGUAGES if not locale.shown(Phrase("", language_name(code).template))]
    assert not unknown and len({locale.shown(language_name(code)) for code in LANGUAGES}) == len(LANGUAGES)


def test_lists_and_what_they_hold_are_translated():
    languages = all_of(map(language_name, ["en", "de", "jw"]))
    assert Locale("de").shown(languages) == "Englisch, Deutsch und Javanisch"
    assert Locale("zh_CN").shown(languages) == "英语、德语和爪哇语"
    assert Locale().shown(languages) == "English, German and Javanese"


def test_numbers_and_dates_follow_the_region():
    def written(locale):
        return locale.tr("{a} / {b} / {c}", a=12345, b=2.5, c="8000"), locale.date(date(2027, 3, 1))

    assert written(Locale()) == ("12,345 / 2.5 / 8000", "March 1, 2027")
    assert written(Locale("de")) == ("12.345 / 2,5 / 8000", "1. März 2027")
    assert written(Locale("en", "en_GB"))[1] == "1 March 2027"


def test_each_language_has_its_own_plurals():
    def forms(name):
        made = [counted("{count} transcript", "{count} transcripts", count) for count in (0, 1, 2)]
        return [Locale(name).shown(text)[1:] for text in made]

    none, one, two = forms("de")
    assert none == two != one
    none, one, two = forms("fr")
    assert none == one != two
    assert len(set(forms("zh_CN"))) == 1


def test_what_is_not_known_is_shown_as_it_was_stored():
    german = Locale("de")
    assert german.shown("Cancelled.") == "Cancelled." != german.shown(phrase("Cancelled."))
    assert german.shown(phrase("Reworded {since}.", since=1)) == "Reworded 1."
    assert german.shown(Phrase("a and b", "{others} and {last}", {"former": "a"})) == "a and b"
    assert german.shown(sentences("Old words.", phrase("Cancelled."))) == "Old words. Abgebrochen."


@pytest.mark.parametrize(
    "stored",
    [
        {"template": "Can't read {file}.", "values": {}},
        {"template": "{count} place", "values": {}},
        {"template": "{first} {second}", "values": {"first": "", "second": ""}},
        {"template": "", "values": {}},
    ],
)
def test_a_stored_phrase_that_lacks_its_values_is_shown_in_english(stored):
    assert Locale("de").shown(phrase_from_dict("Cut off.", stored)) == "Cut off."


@pytest.mark.parametrize("depth", [45, 250])
def test_a_stored_phrase_that_doubles_at_each_level_stays_short_and_can_be_copied(depth):
    stored, twice = "tiny", "Get {model} with `stillvoice models download {model}`."
    for _ in range(depth):
        stored = {"text": "Get it.", "template": twice, "values": {"model": stored}}
    read = copy.deepcopy(pickle.loads(pickle.dumps(phrase_from_dict("Get it.", stored))))
    assert len(Locale("de").shown(read)) < 500
