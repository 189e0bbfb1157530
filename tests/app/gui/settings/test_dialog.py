from stillvoice import locales
from stillvoice_app.gui import wording
from stillvoice_app.settings import SettingsFile
from tests.app.gui.driving import click, opened, pick


def test_settings_are_checked_then_remembered(open_window, tmp_path):
    window = open_window()
    window.resize(window.width(), 610)
    dialog = opened(window, "Settings")
    dialog.glossary.setPlainText(" Siobhán \n\nSmith, John\nSiobhán")
    dialog.translate.setChecked(True)
    dialog.verbatim.setChecked(True)
    pick(dialog.pauses, "2.0")
    dialog.formats["docx"].setChecked(True)
    dialog.candidates.setText("Germann")
    click(dialog, "Save")
    assert dialog.isVisible() and "de (German)" in dialog.problem.text()
    dialog.candidates.setText("German, fr")
    dialog.watched_folder.setText(str(tmp_path / "missing"))
    click(dialog, "Save")
    assert "There is no folder" in dialog.problem.text()
    dialog.watched_folder.clear()
    assert [dialog.device.itemText(index) for index in range(3)] == [
        "The NPU if there is one",
        "Whichever is fastest",
        "NPU",
    ]
    pick(dialog.device, "fastest")
    pick(dialog.threads, "1")
    click(dialog, "Save")
    window.parts.area.pane.glossary_added.emit("Oyelaran")
    window.close()

    window = open_window()
    settings = window.parts.preferences.now
    assert settings.recipe().options.glossary == ("Oyelaran", "Siobhán", "Smith, John")
    assert (settings.candidates, settings.export_formats) == (("de", "fr"), ("docx",))
    assert settings.recipe().device == "fastest"
    assert settings.recipe().options.verbatim and settings.recipe().options.mark_pauses == 2
    assert window.height() == 610 and settings.threads == 1
    click(window.parts.options, "Stop translating into English")
    assert settings.translate and not window.parts.preferences.now.translate


def test_the_windows_language_is_chosen_by_its_own_name_for_the_next_start(
    no_models, open_window, monkeypatch
):
    monkeypatch.setattr(locales, "installed", lambda: ["en", "de", "es", "fr", "pt_BR", "zh_CN"])
    window = open_window(locale="tlh", language="fr")
    box = (dialog := opened(window, "Settings")).window_language
    assert box.accessibleName() == "Language of the window" and box.currentText() == "The same as the system"
    assert [box.itemText(index) for index in range(1, box.count())] == [
        "English",
        "Deutsch",
        "Español",
        "Français",
        "Português (Brasil)",
        "简体中文",
    ]
    pick(box, "pt_BR")
    click(dialog, "Save")
    assert SettingsFile().locale() == "pt_BR" and window.parts.preferences.now.language == "fr"

    box = (dialog := opened(window, "Settings")).window_language
    assert box.currentText() == "Português (Brasil)"
    pick(box, "")
    click(dialog, "Save")
    assert SettingsFile().locale() == ""


def test_languages_to_expect_may_be_typed_in_the_windows_language(no_models, open_window, monkeypatch):
    window = open_window()
    monkeypatch.setattr(wording, "LANGUAGES_BY_NAME", [("de", "Allemand"), ("fr", "法语")])
    (dialog := opened(window, "Settings")).candidates.setText("allemand，法语、Spanish, it,")
    click(dialog, "Save")
    assert window.parts.preferences.now.candidates == ("de", "fr", "es", "it")
