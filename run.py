#!/usr/bin/env python3
"""Runs Stillvoice from a checkout, setting up .venv first if it needs to. Needs only Python 3.11 or later.

python run.py [ARGUMENTS]         the same as `stillvoice ARGUMENTS`
python run.py --test [ARGUMENTS]  the tests; the arguments go to pytest
"""

import contextlib
import ctypes
import hashlib
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
#: Holds UNFINISHED during an install, then what was installed.
STATE = VENV / "run-state"
LOCK = VENV / "run-lock"
UNFINISHED = "unfinished"
EXTRAS = "[translations]"
TEST_EXTRAS = "[test,lint]"

#: The system libraries that Qt's wheels load, and the Debian package of each.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libXrandr.so.2": "libxrandr2",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
    "libpulse.so.0": "libpulse0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
#: Tests that need these programs are skipped without them.
TEST_PROGRAMS = {
    "pulseaudio": "pulseaudio",
    "pactl": "pulseaudio-utils",
    "Xvfb": "xvfb",
    "xdotool": "xdotool",
}


def say(message):
    print(message, file=sys.stderr, flush=True)


def succeeds(*command, quiet=False):
    """Runs a set-up step, leaving standard input and output to the program itself."""
    output = subprocess.DEVNULL if quiet else sys.stderr
    environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    try:
        step = subprocess.run(
            command, cwd=ROOT, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    except OSError:
        return False
    return step.returncode == 0


def fingerprint():
    """Takes in the checkout's place, which an editable install records."""
    files = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    return hashlib.sha256(b"\0".join([os.fsencode(ROOT), *files])).hexdigest()


def state():
    return STATE.read_text() if STATE.exists() else ""


def is_ready(extras):
    return PYTHON.exists() and state() in (fingerprint() + extras, fingerprint() + TEST_EXTRAS)


@contextlib.contextmanager
def sole_installer():
    """The system frees this lock when its holder dies, so it never goes stale."""
    VENV.mkdir(exist_ok=True)
    with LOCK.open("w") as file:
        if not try_lock(file):
            say("Waiting for another run.py to finish setting up...")
            while not try_lock(file):
                time.sleep(0.2)
        yield


def try_lock(file):
    try:
        if os.name == "nt":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def create_environment():
    for entry in set(VENV.iterdir()) - {STATE, LOCK}:
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        else:
            entry.unlink()
    # If this Python came from .venv, it has just gone.
    if not succeeds(getattr(sys, "_base_executable", sys.executable), "-m", "venv", VENV):
        sys.exit(
            "Python can't make an environment; on Debian or Ubuntu run: sudo apt-get install python3-venv"
        )


def install(extras):
    say(f"Setting up {VENV}; this takes a few minutes, once.")
    # A package that was cut off midway can look installed to pip, so an unfinished environment is not reused.
    reusable = state() != UNFINISHED and succeeds(PYTHON, "-m", "pip", "--version", quiet=True)
    STATE.write_text(UNFINISHED)
    if not reusable:
        create_environment()
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if not succeeds(*pip, "--constraint", "constraints.txt", "--editable", f".{extras}"):
        sys.exit("The packages could not be installed (see above); check the network and run this again.")
    STATE.write_text(fingerprint() + extras)


def has_new_translations():
    pairs = ((path, path.with_suffix(".mo")) for path in ROOT.glob("pipeline/stillvoice/locales/*.po"))
    return any(not made.exists() or made.stat().st_mtime < source.stat().st_mtime for source, made in pairs)


def prepare_environment(extras):
    if is_ready(extras) and not has_new_translations():
        return
    try:
        with sole_installer():
            if not is_ready(extras):
                install(extras)
            if has_new_translations() and not succeeds(PYTHON, "packaging/locales.py", "--compile"):
                sys.exit(1)
    except OSError as error:
        sys.exit(f"{VENV} can't be set up ({error.strerror}); put the checkout in a folder you can write to.")


def missing_qt_packages():
    if sys.platform != "linux":
        return []
    missing = []
    for library, package in QT_LIBRARIES.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    return missing


def qt_request(packages):
    return (
        "Qt needs system libraries that are missing; install these, or your distribution's equivalents:\n"
        f"  sudo apt-get install {' '.join(packages)}"
    )


def prepare_system_for_tests():
    if sys.platform != "linux":
        return
    optional = [package for program, package in TEST_PROGRAMS.items() if not shutil.which(program)]
    wanted = missing_qt_packages() + optional
    if wanted and os.geteuid() == 0 and shutil.which("apt-get"):
        say(f"Installing system packages: {' '.join(wanted)}")
        succeeds("apt-get", "update", "-qq")
        succeeds("apt-get", "install", "-y", "-qq", "--no-install-recommends", *wanted)
    elif optional:
        say(f"The microphone tests are skipped without these packages: {' '.join(optional)}")
    missing = missing_qt_packages()
    if missing:
        sys.exit(qt_request(missing))


def hand_over(program, *arguments):
    """Gives the program this process's signals and exit status."""
    command = [str(program), *arguments]
    if os.name != "nt":
        os.execv(program, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # the console sends Ctrl+C to the program as well
    sys.exit(subprocess.call(command))


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Stillvoice needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["--test"]:
        prepare_system_for_tests()
        prepare_environment(TEST_EXTRAS)
        os.chdir(ROOT)
        hand_over(PYTHON, "-m", "pytest", "-n", "auto", "--maxprocesses", "4", *arguments[1:])
    prepare_environment(EXTRAS)
    missing = [] if arguments else missing_qt_packages()
    if missing:
        say(qt_request(missing))
    hand_over(PYTHON.with_stem("stillvoice"), *arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        say("Stopped; the next run finishes setting up.")
        sys.exit(130)
