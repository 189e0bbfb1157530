import json
import shutil

from hypothesis import given
from hypothesis import strategies as st

from stillvoice.exports import DocumentStyle
from stillvoice_app.settings import Settings, SettingsFile
from stillvoice_models.base.storage import home
from tests.app.stored_json import FUZZ, JSON, sample
from tests.support.paths import FORMATS


def test_version_1_settings_open_and_keep_their_layout():
    shutil.copy(FORMATS / "settings-v1.json", home() / "settings.json")
    loaded = SettingsFile().load()
    assert (loaded.model, loaded.recipe().options.language, loaded.glossary) == ("base", "de", ("Siobhán",))
    assert (loaded.speed, loaded.zoom, loaded.subtitles.line_width) == (1.5, 2, 32)
    SettingsFile().save(loaded)
    saved = json.loads((home() / "settings.json").read_bytes())
    assert saved.pop("documents")["layout"] == "report"
    assert saved == sample("settings") | {"speakers": "off"}


def test_settings_with_the_fields_that_were_added_to_version_1_open():
    shutil.copy(FORMATS / "settings-v1-research.json", home() / "settings.json")
    loaded = SettingsFile().load()
    assert (loaded.documents.layout, loaded.documents.times, loaded.documents.paper) == ("report", 30, "a4")
    assert (loaded.volume, loaded.step_back, loaded.pause_while_typing) == (60, 2, True)
    assert (loaded.library_folder, loaded.library_order, loaded.last_entry) == ("Köln", "title", 3)


def test_settings_with_dictation_and_the_server_open():
    shutil.copy(FORMATS / "settings-v1-dictation.json", home() / "settings.json")
    loaded = SettingsFile().load()
    assert (loaded.model, loaded.export_offset, loaded.sidebar_folded) == ("auto", "source", True)
    assert (loaded.serves, loaded.server_port) == (True, 8123)
    assert (loaded.dictates, loaded.dictation_key) == (True, "Ctrl+Alt+D")
    assert (loaded.stays_in_tray, loaded.keeps_dictations) == (False, True)


@FUZZ
@given(st.sampled_from(list(sample("settings"))), JSON)
def test_any_settings_file_loads_or_is_reported(key, value):
    (home() / "settings.json").write_text(json.dumps(sample("settings") | {key: value}))
    file = SettingsFile()
    loaded = file.load()
    assert file.problem or key == "version" or type(getattr(loaded, key)) is type(getattr(Settings(), key))


def test_the_language_of_documents_is_not_remembered(add_catalogue):
    SettingsFile().save(Settings(documents=DocumentStyle(paper="a4", locale=add_catalogue("de").name)))
    assert "locale" not in json.loads((home() / "settings.json").read_bytes())["documents"]
    assert SettingsFile().load().documents == DocumentStyle(paper="a4")
