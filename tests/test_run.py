"""run.py, on a small stand-in project so that nothing is downloaded; and real installs, marked slow."""

import importlib.util
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.clips import clip_path, clip_text, word_error_rate
from tests.support.paths import ROOT

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="system packages are a Linux matter")

PROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
"""
BACKEND = """
import os, zipfile

def build_editable(folder, *_, **__):
    if os.path.exists("offline"):
        raise SystemExit("no network")
    info = "stillvoice-1.dist-info/"
    with zipfile.ZipFile(os.path.join(folder, "stillvoice-1-py3-none-any.whl"), "w") as wheel:
        wheel.writestr("echo.py", "import sys\\ndef main(): print(sys.argv[1:], sys.stdin.read()); return 3")
        wheel.writestr(info + "METADATA", "Metadata-Version: 2.1\\nName: stillvoice\\nVersion: 1\\n")
        wheel.writestr(info + "WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        wheel.writestr(info + "entry_points.txt", "[console_scripts]\\nstillvoice = echo:main\\n")
        wheel.writestr(info + "RECORD", "")
    return "stillvoice-1-py3-none-any.whl"
"""


def run(*command, **options):
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", **options)


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "Šimon 田中"
    folder.mkdir()
    shutil.copy(ROOT / "run.py", folder)
    for name, text in {"pyproject.toml": PROJECT, "backend.py": BACKEND, "constraints.txt": ""}.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def script(checkout):
    """run.py as a module, with its set-up commands recorded in `commands` instead of run."""
    spec = importlib.util.spec_from_file_location("run", checkout / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)

    def succeeds(*command, quiet=False):
        module.commands.append(" ".join(map(str, command)))
        if "venv" in command:
            module.PROGRAMS.mkdir()
            module.PYTHON.touch()
        return module.PYTHON.exists()

    module.commands, module.succeeds = [], succeeds
    return module


@pytest.mark.slow
def test_two_first_runs_at_once_set_up_once_and_pass_everything_through(checkout, tmp_path):
    command = [sys.executable, checkout / "run.py", "transcribe", "a b.mp3"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    runs = [subprocess.Popen(command, cwd=tmp_path, **pipes) for _ in range(2)]
    for process in runs:
        process.stdin.write(b"piped")
        process.stdin.close()
        process.stdin = None
    outputs, errors = zip(*(process.communicate() for process in runs), strict=True)
    assert [output.strip() for output in outputs] == [b"['transcribe', 'a b.mp3'] piped"] * 2, errors
    assert [process.returncode for process in runs] == [3, 3]
    assert b"".join(errors).count(b"Setting up") == 1
    assert run(*command, input="").stderr == ""


@pytest.mark.skipif(os.name == "nt", reason="the stand-in program is a shell script")
def test_arguments_streams_and_exit_status_pass_through(script, checkout, tmp_path):
    script.prepare_environment(script.EXTRAS)
    program = script.PROGRAMS / "stillvoice"
    program.write_text('#!/bin/sh\nprintf "%s|" "$@"; cat; exit 3\n')
    program.chmod(0o755)
    result = run(sys.executable, checkout / "run.py", "transcribe", "a b.mp3", input="piped", cwd=tmp_path)
    assert (result.stdout, result.stderr, result.returncode) == ("transcribe|a b.mp3|piped", "", 3)


def test_it_installs_again_only_when_something_has_changed(script, checkout):
    def installs(extras=""):
        script.commands.clear()
        script.prepare_environment(extras)
        return any("pip install" in command for command in script.commands)

    assert [installs(), installs()] == [True, False]
    assert [installs(script.TEST_EXTRAS), installs(script.TEST_EXTRAS), installs()] == [True, False, False]
    for name in ("pyproject.toml", "constraints.txt"):
        (checkout / name).write_text("# changed")
        assert installs()
        assert not any("-m venv" in command for command in script.commands)
    script.PYTHON.unlink()
    assert [installs(), installs()] == [True, False]


def test_a_changed_translation_is_compiled_without_installing_and_a_broken_one_costs_nothing(
    script, checkout
):
    script.prepare_environment("")
    source = checkout / "pipeline/stillvoice/locales/de.po"
    source.parent.mkdir(parents=True)
    source.touch()
    source.with_suffix(".mo").touch()
    script.commands.clear()
    script.prepare_environment("")
    assert script.commands == []

    os.utime(source.with_suffix(".mo"), (0, 0))
    script.prepare_environment("")
    assert script.commands == [f"{script.PYTHON} packaging/locales.py --compile"]

    script.succeeds = lambda *_: False
    with pytest.raises(SystemExit):
        script.prepare_environment("")
    assert script.is_ready("")


def test_an_interrupted_install_is_done_again_from_clean(script):
    working, half_written = script.succeeds, script.VENV / "half-written"

    def interrupted(*command, **options):
        if "install" in command:
            half_written.touch()
            raise KeyboardInterrupt
        return working(*command, **options)

    script.succeeds = interrupted
    with pytest.raises(KeyboardInterrupt):
        script.prepare_environment("")
    assert not script.is_ready("")
    script.succeeds = working
    script.prepare_environment("")
    assert script.is_ready("")
    assert not half_written.exists()


@pytest.mark.slow
def test_a_failed_install_says_so_and_the_next_run_recovers(checkout):
    (checkout / "offline").touch()
    failed = run(sys.executable, checkout / "run.py", "x", input="")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert failed.stderr.strip().endswith("check the network and run this again.")
    (checkout / "offline").unlink()
    assert run(sys.executable, checkout / "run.py", "x", input="").stdout.strip() == "['x']"


@linux_only
@pytest.mark.parametrize("user", [0, 1000])
def test_missing_qt_libraries_are_installed_by_root_and_asked_of_others(script, monkeypatch, user):
    script.QT_LIBRARIES = {"libabsent.so.1": "libabsent1", "libc.so.6": "libc6"}
    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.setattr(shutil, "which", lambda program: program == "apt-get")
    with pytest.raises(SystemExit, match=r"sudo apt-get install libabsent1$"):
        script.prepare_system_for_tests()
    installs = [command for command in script.commands if "install" in command]
    assert [c.endswith("libabsent1 pulseaudio pulseaudio-utils xvfb xdotool") for c in installs] == [True] * (
        user == 0
    )


def test_every_direct_dependency_has_a_pin_that_it_allows():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pairs = (line.split("==") for line in lines if line and not line.startswith("#"))
    pins = {canonicalize_name(name): version for name, version in pairs}
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for requirement in map(Requirement, group):
            assert pins[canonicalize_name(requirement.name)] in requirement.specifier


@pytest.mark.slow
@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="installs what is committed")
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_transcribes_outside_the_checkout(tmp_path, source):
    def check(*command):
        result = run(*command, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return result.stdout

    check(sys.executable, "-m", "venv", "env")
    programs = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    target = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        check(programs / "pip", "wheel", "--no-deps", ROOT)
        (target,) = tmp_path.glob("stillvoice-*.whl")
    check(programs / "pip", "install", "--no-compile", target)
    sample = check(programs / "python", "-c", "import stillvoice.audio as m; print(m.SAMPLE)").strip()
    assert Path(sample).is_relative_to(tmp_path / "env")
    assert Path(sample).read_bytes() == clip_path("sample").read_bytes()
    pages = "from stillvoice_app.gui.help.pages import read_pages; print(len(read_pages()))"
    manual = [ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").glob("*.md")]
    assert int(check(programs / "python", "-c", pages)) == len(manual)
    text = check(programs / "stillvoice", "transcribe", sample, "--model", "tiny")
    assert word_error_rate(clip_text("sample"), text) < 0.1
