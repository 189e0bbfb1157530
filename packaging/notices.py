"""Gathers the licences of whatever went into a bundle. Runs in the build's environment."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path

_LICENCE = re.compile(r"licen[cs]|copying|notice|authors|sboms/", re.IGNORECASE)


def write(folder: Path, sources: Iterable[Path], packages: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(Path(__file__).with_name("licences"), folder)
    used = set(sources)
    lines = [f"Python {sys.version.split()[0]}: PSF-2.0"]
    for package in sorted(distributions(path=[str(packages)]), key=lambda package: package.name.lower()):
        files = package.files or []
        # PyInstaller's launcher is in every bundle, though in no list of sources.
        if package.name.lower() == "pyinstaller" or any(packages / file in used for file in files):
            lines.append(f"{package.name} {package.version}: {_licence_name(package)}")
            for file in files:
                if _LICENCE.search(file.as_posix()) and file.suffix not in (".py", ".pyc"):
                    _copy(
                        packages / file, folder / package.name / "-".join(file.parts[1:][-3:] or file.parts)
                    )
    base = Path(sys.base_prefix)
    for text in (*base.glob("LICENSE*.txt"), *base.glob("lib/python3*/LICENSE.txt")):
        _copy(text, folder / "Python" / text.name)
    for library in sorted(path for path in used if ".so" in path.name and not path.is_relative_to(packages)):
        if owner := _debian_package(library):
            _copy(Path("/usr/share/doc", owner, "copyright"), folder / owner / "copyright")
    with (folder / "README.txt").open("a", encoding="utf-8") as summary:
        summary.writelines(f"{line}\n" for line in lines)


def _licence_name(package: Distribution) -> str:
    fields = package.metadata
    classes = [
        line.split(" :: ")[-1] for line in fields.get_all("Classifier", []) if line.startswith("License")
    ]
    stated = [*fields.get_all("License-Expression", []), *classes, *fields.get_all("License", [])]
    return stated[0].strip().partition("\n")[0] if stated else "see its folder"


def _debian_package(library: Path) -> str | None:
    if not shutil.which("dpkg-query") or not str(library).startswith(("/lib", "/usr/lib")):
        return None
    found = subprocess.run(["dpkg-query", "--search", f"*/{library.name}"], capture_output=True, text=True)
    return found.stdout.partition(":")[0] or None


def _copy(source: Path, target: Path) -> None:
    if source.is_file():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
