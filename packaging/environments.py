"""The Python environments in which bundles are frozen, natively or through Wine."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
BUILD = ROOT / "build"

UV = "uv>=0.9"
FREEZER = ("pyinstaller==6.22.3", "pyinstaller-hooks-contrib==2026.11")
MINGW = "x86_64-w64-mingw32-gcc"


class BuildError(Exception):
    """Worded for whoever runs the build."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(*command: str | Path, variables: Mapping[str, str] | None = None) -> str:
    """Run a step and return its output. That goes through pipes, which Python under Wine needs."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    step = subprocess.run(
        command,
        env={**inherited, **(variables or {})},
        input=b"",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    output = step.stdout.decode(errors="replace").strip()
    with (BUILD / "build.log").open("a", encoding="utf-8") as log:
        print(*command, f"\n{output}\n", file=log)
    if step.returncode:
        raise BuildError(f"{output[-4000:]}\nThe build stopped at that step; see {BUILD / 'build.log'}.")
    return output


@cache
def uv() -> Path:
    """Unlike pip, uv resolves dependencies for another system than its own."""
    tools = BUILD / "tools"
    program = tools / ("Scripts/uv.exe" if os.name == "nt" else "bin/uv")
    BUILD.mkdir(exist_ok=True)
    if not program.exists():
        say("Setting up the build tools...")
        run(sys.executable, "-m", "venv", "--clear", tools)
        run(program.with_stem("python"), "-m", "pip", "install", "--quiet", UV)
    return program


def build_wheel(system: str) -> Path:
    folder = BUILD / f"wheel-for-{system}"
    shutil.rmtree(folder, ignore_errors=True)
    run(uv(), "build", "--wheel", "--python", sys.executable, "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def wine_python(chosen: str | None) -> tuple[str, ...]:
    """The command that starts a Windows Python on Linux."""
    program = shutil.which(chosen) or chosen if chosen else ROOT.parent / "shared/tools/windows-python"
    is_exe = str(program).lower().endswith(".exe")
    if not Path(program).is_file() or (is_exe and not shutil.which("wine")):
        raise BuildError(
            "Building for Windows on Linux needs Wine and a Windows Python 3.11 in it; "
            "install them and name its python.exe with --windows-python (see docs/install.md)."
        )
    return (*(["wine"] if is_exe else []), str(Path(program).absolute()))


def wine_path(path: Path) -> str:
    return "Z:" + str(path.absolute()).replace("/", "\\")


def compile_stand_in(source: str, library: Path) -> None:
    """A library for a part of Windows that Wine lacks. No bundle carries one."""
    if not shutil.which(MINGW):
        raise BuildError("Qt needs stand-ins under Wine; install MinGW's gcc (gcc-mingw-w64-x86-64-win32).")
    BUILD.mkdir(exist_ok=True)
    run(MINGW, "-shared", PACKAGING / "windows" / source, "-o", library)


@dataclass(frozen=True)
class Environment:
    """A virtual environment that holds Stillvoice, what it needs, and PyInstaller."""

    system: str
    #: Starts a Windows Python on Linux; empty for a native build.
    wine: tuple[str, ...] = ()

    @property
    def folder(self) -> Path:
        return BUILD / self.system

    @property
    def python(self) -> Path:
        return self.folder / ("env/Scripts/python.exe" if self.system == "windows" else "env/bin/python")

    @property
    def packages(self) -> Path:
        library = "Lib" if self.system == "windows" else f"lib/python{sysconfig.get_python_version()}"
        return self.folder / "env" / library / "site-packages"

    def install(self, wheel: Path) -> None:
        """Always from nothing, so that no earlier build leaks in; uv's cache makes that quick."""
        say(f"Installing the packages for {self.system}...")
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        venv = self.folder / "env"
        if self.wine:
            run(*self.wine, "-m", "venv", "--without-pip", wine_path(venv))
            version = re.findall(r"(?m)^version = (\d+\.\d+)", (venv / "pyvenv.cfg").read_text("utf-8"))[0]
            target = ["--python", sys.executable, "--python-platform", "windows", "--python-version", version]
            target += ["--target", str(self.packages)]
        else:
            run(sys.executable, "-m", "venv", "--without-pip", venv)
            target = ["--python", str(self.python)]
        # uv splits the value of --constraint at spaces, which a URI has none of.
        constraints = ["--constraint", (ROOT / "constraints.txt").as_uri()]
        run(uv(), "pip", "install", *target, *constraints, wheel, *FREEZER)
        if self.wine:  # Freezing loads Qt.
            compile_stand_in("wine_icu.c", venv / "icuuc.dll")
            (self.packages / "wine.pth").write_text("import os, sys; os.add_dll_directory(sys.prefix)\n")

    def run(self, *arguments: str | Path, variables: Mapping[str, str] | None = None) -> str:
        command: list[str | Path] = [self.python, *arguments]
        if self.wine:
            relay = "import subprocess, sys; sys.exit(subprocess.call(sys.argv[1:]))"
            command = [
                *self.wine,
                "-c",
                relay,
                *(wine_path(a) if isinstance(a, Path) else a for a in command),
            ]
        return run(*command, variables=variables)
