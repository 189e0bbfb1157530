#!/usr/bin/env python3
"""Builds a bundle that needs no Python, into dist/. Everything else it makes stays in build/."""

import argparse
import os
import platform
import shutil
import sys
import tomllib
from pathlib import Path

import archives
import contents
from environments import BUILD, PACKAGING, ROOT, BuildError, Environment, build_wheel, run, say, wine_python

#: For a download without a model.
MAX_BYTES = 250 * 10**6


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=("linux", "windows"))
    parser.add_argument("--with-model", metavar="NAME", help="include a model of the catalogue")
    parser.add_argument("--folder-only", action="store_true", help="stop before compressing")
    parser.add_argument(
        "--windows-python",
        metavar="PROGRAM",
        default=os.environ.get("STILLVOICE_WINDOWS_PYTHON"),
        help="on Linux: a python.exe to run with Wine, or a script that runs one",
    )
    return parser.parse_args(arguments)


def choose_environment(system: str, windows_python: str | None) -> Environment:
    host = platform.system().lower()
    if platform.machine().lower() not in ("x86_64", "amd64") or host not in (system, "linux"):
        raise BuildError(f"The {system} bundle can't be built on this computer; use x86-64 {system.title()}.")
    return Environment(system, wine_python(windows_python) if host != system else ())


def prepare_models(name: str, target: Environment, wheel: Path) -> list[Path]:
    """The model, and any detector that comes with it.

    A prepared model is the same on every system, so this computer's own Python prepares it.
    """
    native = Environment(platform.system().lower())
    if native != target:
        native.install(wheel)
    home = BUILD / "homes" / name
    native.run(PACKAGING / "prepare_model.py", name, variables={"STILLVOICE_HOME": str(home)})
    return sorted((home / "models").glob("[!.]*"))


def freeze(environment: Environment) -> Path:
    say(f"Freezing for {environment.system}...")
    work = environment.folder
    contents.trim_qt(environment.packages / "PySide6")
    environment.run(PACKAGING / "render_icons.py", work)
    places = ["--distpath", work / "frozen", "--workpath", work / "analysis"]
    options = ["--noconfirm", "--clean", "--log-level", "WARN"]
    environment.run("-m", "PyInstaller", *options, *places, PACKAGING / "stillvoice.spec")
    bundle = work / "frozen" / "stillvoice"
    (work / "licences").rename(bundle / "licences")
    shutil.copy(ROOT / "LICENSE", bundle / "LICENSE.txt")
    if environment.system == "linux":
        for file in (work / "stillvoice.png", *(PACKAGING / "linux").iterdir()):
            shutil.copy(file, bundle)
    return bundle


def build(options: argparse.Namespace) -> None:
    environment = choose_environment(options.system, options.windows_python)
    makensis = archives.find_makensis() if options.system == "windows" and not options.folder_only else None
    wheel = build_wheel(options.system)
    environment.install(wheel)
    models = prepare_models(options.with_model, environment, wheel) if options.with_model else []
    bundle = freeze(environment)
    for model in models:
        shutil.copytree(model, bundle / "_internal" / "models" / model.name)
    if options.folder_only:
        print(bundle)
        return
    say("Compressing...")
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    (ROOT / "dist").mkdir(exist_ok=True)
    stem = ROOT / "dist" / f"stillvoice-{version}-{options.system}-x86_64"
    if makensis:
        script = archives.installer_script(bundle, environment.folder, version)
        with archives.whole(Path(f"{stem}-setup.exe")) as partial:
            flag = "/" if os.name == "nt" else "-"
            run(makensis, f"{flag}V2", f"{flag}INPUTCHARSET", "UTF8", f"{flag}DOUTPUT={partial}", script)
        products = [archives.write_zip(bundle, Path(f"{stem}.zip")), Path(f"{stem}-setup.exe")]
    else:
        products = [archives.write_tar(bundle, Path(f"{stem}.tar.xz"))]
    for product in products:
        print(f"{product}  {product.stat().st_size / 10**6:.0f} MB")
    if not models and any(product.stat().st_size > MAX_BYTES for product in products):
        raise BuildError(f"A bundle is over {MAX_BYTES // 10**6} MB; leave more out in contents.py.")


if __name__ == "__main__":
    try:
        build(parse(sys.argv[1:]))
    except (BuildError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
