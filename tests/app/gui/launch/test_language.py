"""Which language the window speaks, and that nothing is said before it is chosen."""

import subprocess
import sys

import pytest
from PySide6.QtCore import QLocale, Qt, QTranslator
from PySide6.QtWidgets import QDialogButtonBox

from stillvoice_app.base.hotkey import Hotkey, logo
from stillvoice_app.base.locale import present, tr
from stillvoice_app.desktop.keyboard import hotkey_label
from stillvoice_app.gui.launch import language
from stillvoice_app.settings import Settings, SettingsFile

#: Prints what was said until the language is chosen, and ends there.
UNTIL_IT_SPEAKS = """
import os, sys
from stillvoice.locales import Locale
from stillvoice_app.base import locale

said = []

class Counting(Locale):
    def tr(self, text, /, *_, **__):
        said.append(text)
        return text

    trn = trc = shown = number = date = tr

def speak(chosen):
    print(chosen, said, flush=True)
    os._exit(0)

locale.use(Counting())
from stillvoice_app.cli import main
from stillvoice_app.gui.launch import language

language.speak = speak
main(sys.argv[1:])
"""


@pytest.fixture
def set_system(qapp, add_catalogue, monkeypatch):
    """Sets the system's languages in their order, of which the first also gives its region."""
    for name in ("ar", "fr", "pt_BR", "zh_CN"):
        add_catalogue(name)
    add_catalogue("de", {"Close": "Schließen"})
    for variable in ("LC_ALL", "LC_NUMERIC", "LANG"):
        monkeypatch.delenv(variable, raising=False)

    def choose(*languages):
        class System(QLocale):
            def uiLanguages(self):
                return list(languages)

        monkeypatch.setattr(QLocale, "system", lambda: System(languages[0]))

    default, direction, translators = QLocale(), qapp.layoutDirection(), qapp.findChildren(QTranslator)
    yield choose
    for translator in set(qapp.findChildren(QTranslator)) - set(translators):
        qapp.removeTranslator(translator)
        translator.setParent(None)
    QLocale.setDefault(default)
    qapp.setLayoutDirection(direction)


@pytest.mark.parametrize(
    ("languages", "name"),
    [
        (["ja-JP", "fr-CA", "de-DE"], "fr"),
        (["en-GB", "de-DE"], "en"),
        (["pt-PT"], "pt_BR"),
        (["zh-Hans-SG"], "zh_CN"),
        (["zh-TW"], "en"),
        (["zh-HK", "de-CH"], "de"),
        (["C"], "en"),
    ],
)
def test_the_first_of_the_systems_languages_that_is_installed_is_spoken(set_system, languages, name):
    set_system(*languages)
    language.speak("")
    assert present().name == name


@pytest.mark.parametrize("chosen", ["", "tlh", "../de"])
def test_an_unknown_choice_follows_the_system(set_system, chosen):
    set_system("de-CH")
    language.speak(chosen)
    assert (tr("Close"), present().region, QLocale().name()) == ("Schließen", "de_CH", "de_CH")


@pytest.mark.parametrize(("system", "region"), [("de-AT", "de_AT"), ("fr-CA", "de_DE")])
def test_a_choice_wins_and_keeps_the_region_of_a_system_in_that_language(set_system, system, region):
    set_system(system)
    language.speak("de")
    assert (present().name, present().region, QLocale().name()) == ("de", region, region)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems don't read these variables")
@pytest.mark.parametrize(
    ("variables", "number"),
    [
        ({"LANG": "en_US.UTF-8", "LC_NUMERIC": "de_DE.UTF-8"}, "1.234,5"),
        ({"LANG": "de_DE.UTF-8"}, "1.234,5"),
        ({"LC_NUMERIC": "de_DE.UTF-8", "LC_ALL": "en_GB.UTF-8"}, "1,234.5"),
        ({"LANG": "C.UTF-8"}, "1,234.5"),
    ],
)
def test_numbers_follow_the_region_on_a_system_in_english(set_system, monkeypatch, variables, number):
    set_system("en-US")
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    language.speak("")
    assert (present().name, present().number(1234.5), QLocale().toString(1234.5)) == ("en", number, number)


@pytest.mark.parametrize(
    ("chosen", "cancel"), [("en", "Cancel"), ("de", "Abbrechen"), ("pt_BR", "Cancelar"), ("zh_CN", "取消")]
)
def test_qts_own_buttons_are_translated(set_system, chosen, cancel):
    set_system("fr-FR")
    language.speak(chosen)
    box = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    assert box.buttons()[0].text().replace("&", "") == cancel


def test_keys_are_named_as_they_are_labelled(set_system):
    set_system("de-DE")
    language.speak("")
    assert hotkey_label(Hotkey.parse("Meta+Ctrl+Space")) == f"{logo()}+Strg+Leertaste"


def test_the_layout_runs_as_the_language_does(set_system, qapp):
    set_system("en-US")
    language.speak("ar")
    assert qapp.layoutDirection() == Qt.LayoutDirection.RightToLeft


@pytest.mark.parametrize("arguments", [[], ["dictate"]])
def test_nothing_is_said_before_the_language_is_chosen(arguments):
    SettingsFile().save(Settings(locale="de"))
    done = subprocess.run([sys.executable, "-c", UNTIL_IT_SPEAKS, *arguments], capture_output=True, text=True)
    assert done.stdout == "de []\n", done.stderr
