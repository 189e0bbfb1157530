"""Another language for the functions that one test calls."""

from babel.messages import Catalog
from babel.messages.mofile import write_mo

from stillvoice import locales
from stillvoice_app.base import locale


def speak(monkeypatch, folder, name, words=(), region=""):
    catalogue = Catalog(name)
    for english, translation in dict(words).items():
        catalogue.add(english, translation)
    with (folder / f"{name}.mo").open("wb") as file:
        write_mo(file, catalogue)
    monkeypatch.setattr(locales, "FOLDER", folder)
    monkeypatch.setattr(locale, "_present", locales.Locale(name, region))
