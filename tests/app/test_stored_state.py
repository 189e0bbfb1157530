"""The settings, queue and watched-folder files, and the logic that needs no window."""

import errno
import json
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stillvoice.errors import FileError
from stillvoice.text.timecodes import clock
from stillvoice_app.gui import wording
from stillvoice_app.jobs import intake, time_left
from stillvoice_app.jobs.job import State
from stillvoice_app.jobs.queue_file import QueueFile
from stillvoice_app.jobs.watch import FolderWatcher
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


def test_version_1_files_open(qapp):
    for name in ("settings", "queue", "watched"):
        shutil.copy(FORMATS / f"{name}-v1.json", home() / f"{name}.json")
    loaded = SettingsFile().load()
    assert (loaded.model, loaded.options().language, loaded.glossary) == ("base", "de", ("Siobhán",))
    assert (loaded.speed, loaded.zoom, loaded.subtitles.line_width) == (1.5, 2, 32)
    running, redo = QueueFile().load()
    assert (running.state, running.fraction, running.recipe.options.language) == (State.WAITING, 0.5, "de")
    assert (redo.state, redo.redo_of, redo.recipe.options.end) == (State.PAUSED, 7, 9.5)
    assert FolderWatcher()._taken == {"/inbox/memo.wav": (1024, 1700000000000000000)}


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
    with pytest.raises(FileError, match="No space left"):
        SettingsFile().save(Settings(model="base"))
    assert SettingsFile().load().model == "tiny"


@FUZZ
@given(st.sampled_from(list(sample("settings"))), JSON)
def test_any_settings_file_loads_or_is_reported(key, value):
    (home() / "settings.json").write_text(json.dumps(sample("settings") | {key: value}))
    file = SettingsFile()
    loaded = file.load()
    assert file.problem or key == "version" or type(getattr(loaded, key)) is type(getattr(Settings(), key))


@FUZZ
@given(st.data(), JSON)
def test_any_queue_file_loads_or_is_reported(data, value):
    stored = sample("queue")
    part = data.draw(st.sampled_from([stored, stored["jobs"][0], stored["recipes"][0]["options"]]))
    part[data.draw(st.sampled_from(list(part)))] = value
    (home() / "queue.json").write_text(json.dumps(stored))
    file = QueueFile()
    jobs = file.load()
    assert file.problem or len(jobs) == len(stored["jobs"])
    assert all(wording.phase(job) for job in jobs)


@given(st.floats(0.5, 50), st.floats(0, 5000), st.floats(time_left.SLEEP_SECONDS, 10**6))
def test_time_left_ignores_resumed_audio_and_sleep(speed, resumed, sleep):
    estimate = time_left.TimeLeft()
    estimate.update(0, 0, 10_000)
    for step in range(1, 20):
        estimate.update(0.98 + step / 1000, resumed * step / 20, 10_000)
    for second in range(1, 9):
        estimate.update(second + (sleep if second > 4 else 0), resumed + speed * second, 10_000)
    assert estimate.seconds == pytest.approx((10_000 - resumed - 8 * speed) / speed)


def test_a_folder_gives_its_recordings_in_natural_order(tmp_path, monkeypatch):
    folder = tmp_path / "drop"
    for name in ("part 10.MP3", "part 2.wav", "._part 2.wav", "notes.txt", ".trash/x.wav", "day 2/a.mp4"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    found = intake.sort_paths([folder, Path("odd.bin"), Path("pack.ZIP")])
    assert [path.name for path in found.recordings] == ["part 2.wav", "part 10.MP3", "a.mp4", "odd.bin"]
    assert found.models == [Path("pack.ZIP")]
    monkeypatch.setattr(intake, "MAX_FOLDER_RECORDINGS", 2)
    assert "holds over 2" in intake.sort_paths([folder]).problems[0]


def test_times_and_sizes_round_into_the_next_unit():
    assert [wording.span(s) for s in (59.4, 59.6, 3590)] == ["59 s", "1 min", "1 h 00 min"]
    assert [wording.size(n) for n in (967e6, 999.9e6)] == ["967 MB", "1.0 GB"]
    assert [clock(s) for s in (59.9, 3600)] == ["0:59", "1:00:00"]
