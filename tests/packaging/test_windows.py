import sys

import pytest

from stillvoice_models.base import storage

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks open files")


def test_a_write_waits_for_a_brief_reader(tmp_path, monkeypatch):
    path = tmp_path / "settings.json"
    path.write_bytes(b"old")
    with path.open("rb") as reader:
        monkeypatch.setattr(storage.time, "sleep", lambda _: reader.close())
        with storage.atomic_write(path) as file:
            file.write(b"new")
        assert reader.closed
    assert path.read_bytes() == b"new"


def test_a_file_that_stays_open_is_left_as_it_was(tmp_path):
    path = tmp_path / "settings.json"
    path.write_bytes(b"old")
    with path.open("rb"), pytest.raises(PermissionError), storage.atomic_write(path) as file:
        file.write(b"new")
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"old"
