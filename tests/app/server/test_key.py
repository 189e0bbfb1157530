import os
import shutil

import pytest

from stillvoice import FileError
from stillvoice_app.server.key import stored_key
from tests.support.paths import ROOT


def test_the_key_is_made_once_and_is_private_in_a_shared_folder(home):
    home.chmod(0o755)
    assert stored_key() == stored_key() and len(stored_key()) > 32
    assert os.name == "nt" or not (home / "server.json").stat().st_mode & 0o077


def test_version_1_opens(home):
    shutil.copy(ROOT / "tests/fixtures/formats/server-1.json", home / "server.json")
    assert stored_key() == "sk-sample"


@pytest.mark.parametrize("damage", ["{", '{"version": 1, "key": ""}', '{"version": 1, "key": 5}'])
def test_a_damaged_key_is_replaced(home, damage):
    (home / "server.json").write_text(damage)
    assert stored_key() == stored_key() and len(stored_key()) > 32


def test_a_newer_file_is_left_alone(home):
    (home / "server.json").write_text('{"version": 99}')
    with pytest.raises(FileError, match="newer Stillvoice"):
        stored_key()
    assert (home / "server.json").read_text() == '{"version": 99}'
