import os
import shutil
import subprocess
import sys

import pytest

from stillvoice.exports.receipts import Receipt
from tests.support.command_line import names_in
from tests.support.paths import FORMATS

CONTENTS = {"txt": b"one", "srt": b"two"}
KILLED_AT_A_LINK = """
import os, pathlib, sys
from stillvoice.exports.receipts import Receipt
link, left = pathlib.Path.hardlink_to, iter(range(int(sys.argv[2]), -1, -1))
pathlib.Path.hardlink_to = lambda *paths: link(*paths) or next(left) or os._exit(9)
Receipt("job").save({"txt": b"old", "srt": b"older"}, pathlib.Path(sys.argv[1]), "talk")
"""


@pytest.mark.parametrize("links", [0, 1])
def test_a_save_that_is_killed_part_way_is_replaced_and_not_doubled(tmp_path, links):
    (tmp_path / "talk.txt").write_text("mine")
    assert subprocess.run([sys.executable, "-c", KILLED_AT_A_LINK, tmp_path, str(links)]).returncode == 9
    assert (tmp_path / "talk (2).txt").read_bytes() == b"old"
    assert len(Receipt("job").saved()) == 2 * links
    paths = Receipt("job").save(CONTENTS, tmp_path, "talk")
    assert Receipt("job").saved() == paths
    assert {path.name: path.read_text() for path in tmp_path.glob("talk*")} == {
        "talk.txt": "mine",
        "talk (2).txt": "one",
        "talk (2).srt": "two",
    }


def test_a_result_that_was_edited_is_never_taken_back(tmp_path):
    text, subtitles = Receipt("job").save(CONTENTS, tmp_path, "talk")
    text.write_text("corrected")
    assert Receipt("job").saved() and not Receipt("job").saved(unchanged=True)
    subtitles.unlink()
    assert not Receipt("job").saved()
    Receipt("job").save(CONTENTS, tmp_path, "talk")
    assert text.read_text() == "corrected"


def test_a_drive_without_hard_links_is_written_too(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "link", refuse)
    for _ in range(2):
        paths = Receipt("job").save(CONTENTS, tmp_path, "talk")
    assert [path.read_bytes() for path in paths] == [b"one", b"two"]
    assert names_in(tmp_path) == ["talk.srt", "talk.txt"]


def test_the_first_format_still_opens_and_damage_means_no_receipt(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "talk.txt").write_bytes(b"one")
    receipt = Receipt("job")
    receipt.path.parent.mkdir()
    shutil.copy(FORMATS / "receipt-1.json", receipt.path)
    assert [path.name for path in receipt.saved(unchanged=True)] == ["talk.txt"]
    receipt.path.write_bytes(receipt.path.read_bytes()[:40])
    assert receipt.saved() == []
