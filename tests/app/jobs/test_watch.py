import json
import os
from types import SimpleNamespace

import pytest

from stillvoice_app.jobs import watch
from tests.support.paths import FORMATS


@pytest.fixture
def look(qtbot, monkeypatch, tmp_path):
    """Lets time pass while a watcher looks at the folder. Returns the names that arrived meanwhile."""
    clock = SimpleNamespace(now=0.0, scans=0)

    def monotonic():
        clock.scans += 1
        return clock.now

    monkeypatch.setattr(watch, "time", SimpleNamespace(monotonic=monotonic))
    monkeypatch.setattr(watch, "POLL_MS", 1)

    def look_for(watcher, seconds):
        arrived = []
        watcher.arrived.connect(collect := lambda paths: arrived.extend(path.name for path in paths))
        watcher.watch(str(tmp_path))
        for step in (0, seconds):
            clock.now, clock.scans = clock.now + step, 0
            qtbot.waitUntil(lambda: clock.scans >= 2, timeout=30_000)
        watcher.arrived.disconnect(collect)
        return arrived

    return look_for


def test_a_file_is_taken_once_when_it_stops_growing(look, tmp_path):
    first = watch.FolderWatcher()
    for size in range(4):
        (tmp_path / "memo.wav").write_bytes(b"x" * size)
        assert look(first, 3) == []
    assert look(first, 3) == ["memo.wav"] and look(first, 9) == []
    first.watch("")
    second = watch.FolderWatcher()
    assert look(second, 9) == []
    second.watch("")


def test_what_version_1_took_is_not_taken_again(look, tmp_path, home):
    stored = (FORMATS / "watched-v1.json").read_text()
    (home / "watched.json").write_text(
        stored.replace('"/inbox/memo.wav"', '"spoilt": 7, ' + json.dumps(str(tmp_path / "memo.wav")))
    )
    for name in ("memo.wav", "new.wav"):
        (tmp_path / name).write_bytes(b"x" * 1024)
        os.utime(tmp_path / name, (1700000000, 1700000000))
    watcher = watch.FolderWatcher()
    assert look(watcher, 9) == ["new.wav"]
    watcher.watch("")
