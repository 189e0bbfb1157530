import os
import re
import shutil
import sys

import pytest

import stillvoice
from stillvoice_models.base import child
from stillvoice_models.base.errors import ModelError
from stillvoice_models.store import inventory, managing, opening
from tests.support.paths import ROOT
from tests.support.stored_models import is_available


def test_the_entry_point_knows_every_child_module(script):
    started = set()
    for top in ("app", "pipeline", "models"):
        for path in (ROOT / top).rglob("*.py"):
            for argument in re.findall(r"child\.command\((.+?)\)", path.read_text("utf-8")):
                package = ".".join(path.parent.relative_to(ROOT / top).parts)
                sibling = f"{package}.{argument.removesuffix('.__name__')}"
                started.add(argument.strip('"') if argument.startswith('"') else sibling)
    assert started == set(script("entry").CHILD_MODULES)


def test_a_frozen_command_reaches_the_childs_main(script, monkeypatch):
    calls = []
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr("stillvoice_app.processes.serve.main", lambda: calls.append("worker"))
    assert script("entry").main(child.command("stillvoice_app.processes.serve")[1:]) == 0
    assert calls == ["worker"]


def test_a_failing_child_ends_even_without_standard_error(script, monkeypatch):
    monkeypatch.setattr("stillvoice_app.processes.serve.main", lambda: 1 / 0)
    monkeypatch.setattr(sys, "stderr", None)
    assert script("entry").run_child("stillvoice_app.processes.serve") == 1


@pytest.mark.parametrize("rest", [[], ["this"], ["stillvoice_app.processes.serve", "extra"]])
def test_no_other_module_can_be_run(script, monkeypatch, rest):
    monkeypatch.setattr(sys, "argv", ["stillvoice", child.FROZEN_FLAG, *rest])
    assert script("entry").main(sys.argv[1:]) == 2
    assert "this" not in sys.modules


@pytest.mark.parametrize("original", [None, "/opt/lib"])
def test_other_programs_get_the_users_library_path(script, monkeypatch, original):
    variables = {"LD_LIBRARY_PATH": "/bundle", **({"LD_LIBRARY_PATH_ORIG": original} if original else {})}
    monkeypatch.setattr(os, "environ", variables)
    script("entry").restore_library_path()
    assert variables.get("LD_LIBRARY_PATH") == original


@pytest.fixture
def bundled_tiny(home, tmp_path, monkeypatch):
    shutil.move(home / "models", tmp_path / "bundle" / "models")
    monkeypatch.setattr(sys, "_MEIPASS", str(tmp_path / "bundle"), raising=False)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    return tmp_path / "bundle" / "models" / "tiny"


def test_a_bundled_model_is_used_in_place(bundled_tiny, home):
    from stillvoice.audio import SAMPLE

    assert is_available("tiny") and not is_available("base")
    assert [entry.name for entry in inventory.list_models() if not entry.download_bytes] == ["tiny"]
    assert "own computer" in stillvoice.transcribe(SAMPLE, model="tiny", device="cpu").text
    assert not (home / "models" / "tiny").exists()


def test_a_bundled_model_can_be_packed_but_not_removed(bundled_tiny, home, tmp_path):
    with pytest.raises(ModelError, match="came with the program"):
        managing.remove("tiny")
    managing.pack("tiny", tmp_path / "tiny.zip")
    assert managing.import_model(tmp_path / "tiny.zip") == "tiny"
    assert opening.open_model("tiny").tokenizer_file.is_relative_to(home)
    managing.remove("tiny")
    assert opening.open_model("tiny").tokenizer_file.parent == bundled_tiny
