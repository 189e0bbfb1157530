import pytest
from babel.messages import Catalog
from babel.messages.mofile import write_mo

from stillvoice import locales
from stillvoice_app.base import locale
from tests.support.sound_server import SoundServer


@pytest.fixture
def sound():
    with SoundServer() as server:
        yield server


@pytest.fixture
def add_catalogue(tmp_path_factory, monkeypatch):
    """Installs a small catalogue in place of the real ones, and returns its `Locale`."""
    folder, before = tmp_path_factory.mktemp("locales"), locale.present()
    monkeypatch.setattr(locales, "FOLDER", folder)

    def add(name, words=None):
        catalogue = Catalog(name)
        for english, translated in {"{first} {second}": "{first} {second}", **(words or {})}.items():
            catalogue.add(english, translated)
        with (folder / f"{name}.mo").open("wb") as file:
            write_mo(file, catalogue)
        return locales.Locale(name)

    yield add
    locale.use(before)
