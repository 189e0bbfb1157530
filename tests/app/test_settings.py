import json
import shutil

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stillvoice_app.settings import Settings, SettingsFile
from stillvoice_models.base.storage import home
from tests.support.paths import FORMATS

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)
FUZZ = settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])


def sample(name):
    return json.loads((FORMATS / f"{name}-v1.json").read_bytes())


def test_version_1_settings_open_and_keep_their_layout():
    shutil.copy(FORMATS / "settings-v1.json", home() / "settings.json")
    loaded = SettingsFile().load()
    assert (loaded.model, loaded.recipe().options.language, loaded.glossary) == ("base", "de", ("Siobhán",))
    assert (loaded.speed, loaded.zoom, loaded.subtitles.line_width) == (1.5, 2, 32)
    SettingsFile().save(loaded)
    assert json.loads((home() / "settings.json").read_bytes()) == sample("settings")


@FUZZ
@given(st.sampled_from(list(sample("settings"))), JSON)
def test_any_settings_file_loads_or_is_reported(key, value):
    (home() / "settings.json").write_text(json.dumps(sample("settings") | {key: value}))
    file = SettingsFile()
    loaded = file.load()
    assert file.problem or key == "version" or type(getattr(loaded, key)) is type(getattr(Settings(), key))
