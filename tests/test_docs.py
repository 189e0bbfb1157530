"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from stillvoice_app.cli import main
from tests.support.clips import clip_path, clip_samples, clip_text
from tests.support.media import write_media
from tests.support.paths import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
#: The others open a window or a microphone, need other hardware or download; their own tests cover them.
RUNNABLE_COMMANDS = ("transcribe", "align", "export", "library")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def commands(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    found = [re.match(r"(?:stillvoice|python run\.py) (.*)", line) for line in lines]
    parsed = [shlex.split(match[1], comments=True) for match in found if match]
    return [words for words in parsed if words[:1] and words[0] in RUNNABLE_COMMANDS]


@pytest.fixture
def users_folder(tmp_path, monkeypatch, shared_graphs):
    monkeypatch.chdir(tmp_path)
    shutil.copy(clip_path("sample"), "interview.flac")
    write_media(tmp_path / "interview.mp3", clip_samples("check_a"))
    Path("corrected.txt").write_text(clip_text("check_a"))
    shutil.copytree(ROOT / "pipeline/stillvoice/audio/samples", "pipeline/stillvoice/audio/samples")
    Path("recordings").mkdir()
    shutil.copy("interview.mp3", "recordings")


@pytest.mark.thorough
@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples_run(page, users_folder, capsys):
    for block in blocks(page, "python"):
        exec(block, {})
    written = "".join(path.read_text(encoding="utf-8") for path in Path().glob("*.json"))
    assert "recording" in capsys.readouterr().out + written


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.thorough] * (page.name != "README.md"))
        for page in PAGES
        if commands(page)
    ],
)
def test_command_line_examples_run(page, users_folder):
    for words in commands(page):
        if "--engine" not in words and "--device" not in words:
            assert main(words if words[0] in ("export", "library") else [*words, "--model", "tiny"]) == 0, (
                words
            )


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
