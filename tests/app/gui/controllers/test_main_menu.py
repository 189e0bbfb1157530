from PySide6.QtWidgets import QMessageBox

from tests.app.gui.menus import choose
from tests.app.gui.speaking import speak


def test_about_says_that_translations_are_machine_made(no_models, open_window, monkeypatch, tmp_path):
    said, menu = [], open_window().parts.sidebar.menu
    monkeypatch.setattr(QMessageBox, "exec", lambda box: said.append(box.text()))
    choose(menu, "A&bout Stillvoice")
    own = {"This translation of the window is machine-made.": "Maschinell übersetzt."}
    speak(monkeypatch, tmp_path, "de", own)
    choose(menu, "A&bout Stillvoice")
    english, german = said
    assert "other languages are machine-made. The manual's page “Translating”" in english
    assert "Maschinell übersetzt. The manual's page “Translating”" in german
