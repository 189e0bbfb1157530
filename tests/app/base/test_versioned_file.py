import errno
import json
import os

import pytest

from stillvoice.errors import FileError
from stillvoice.exports import SubtitleStyle
from stillvoice_app.settings import Settings, SettingsFile
from stillvoice_models.base.storage import home


@pytest.mark.parametrize(
    "content",
    ["", "[]", '{"version": 1, "device": "tpu"}', '{"version": 1, "vad": 3}', "[" * 10**5],
    ids=range(5),
)
def test_damaged_settings_are_kept(content):
    for number in (1, 2):
        (home() / "settings.json").write_text(content)
        file = SettingsFile()
        assert file.load() == Settings() and "damaged" in file.problem
        file.save(Settings(model="tiny"))
        assert (home() / f"settings.damaged-{number}.json").read_text() == content


def test_one_bad_value_resets_only_itself():
    stored = {"version": 1, "theme": "solarized", "glossary": ["Siobhán", 7], "model": "base"}
    stored["subtitles"] = {"min_duration": 8, "max_duration": 9, "max_lines": "two"}
    (home() / "settings.json").write_text(json.dumps(stored))
    file = SettingsFile()
    style = SubtitleStyle(min_duration=8, max_duration=9)
    assert file.load() == Settings(glossary=("Siobhán",), model="base", subtitles=style)
    assert "(theme, glossary, subtitles)" in file.problem
    again = SettingsFile()
    assert again.load().model == "base" and not again.problem


def test_newer_settings_are_left_alone():
    (home() / "settings.json").write_text('{"version": 2}')
    file = SettingsFile()
    file.save(file.load())
    assert "newer" in file.problem and (home() / "settings.json").read_text() == '{"version": 2}'


def test_a_full_disk_keeps_the_old_settings(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    SettingsFile().save(Settings(model="tiny"))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(FileError, match="disk is full"):
        SettingsFile().save(Settings(model="base"))
    assert SettingsFile().load().model == "tiny"
