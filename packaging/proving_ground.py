"""A make-believe new computer for prove.py: Linux, Windows, or Windows under Wine."""

import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from environments import compile_stand_in, wine_path

USER = "Šimon 田中"
_UI_SETTINGS = (
    r"HKLM\Software\Microsoft\WindowsRuntime\ActivatableClassId\Windows.UI.ViewManagement.UISettings"
)


class ProofError(Exception):
    pass


def expect(holds: bool, claim: str, details: str = "") -> None:
    if not holds:
        raise ProofError(f"{claim}\n{details}".strip())
    print(f"ok: {claim}", flush=True)


class Computer:
    def __init__(self, user: Path, variables: dict[str, str], windows: bool) -> None:
        self.user, self.variables, self.windows = user, variables, windows
        self.wine = [shutil.which("wine") or "wine"] if windows and os.name != "nt" else []
        self.documents = user / "Recordings"
        self.documents.mkdir(parents=True)
        self.data = user / ("AppData/Local/stillvoice" if windows else ".local/share/stillvoice")
        self.data.mkdir(parents=True)
        self.folder = user / "stillvoice"
        roaming = user / "AppData/Roaming" if self.wine else Path(os.environ.get("APPDATA", ""))
        self.shortcut = roaming / "Microsoft/Windows/Start Menu/Programs/Stillvoice.lnk"
        #: The installer that was run, if any.
        self.installed: Path | None = None

    def spelled(self, path: Path) -> str:
        if self.wine and path.is_relative_to(self.user):
            return "\\".join(["C:", "users", USER, *path.relative_to(self.user).parts])
        return wine_path(path) if self.wine else str(path)

    def install(self, bundle: Path) -> None:
        if bundle.is_dir():
            shutil.copytree(bundle, self.folder, symlinks=True)
        elif bundle.suffix != ".exe":
            shutil.unpack_archive(bundle, self.user)
        else:
            programs = self.user / "AppData/Local" if self.wine else Path(os.environ["LOCALAPPDATA"])
            self.folder, self.installed = programs / "Programs/Stillvoice", bundle.absolute()
            if self.folder.exists():
                raise ProofError("Stillvoice is installed for this user; uninstall it first.")
            expect(self.reinstall() and self.folder.exists(), "the installer runs")

    def reinstall(self) -> bool:
        return self.installed is not None and self._run(self.installed, "/S").returncode == 0

    def uninstall(self) -> None:
        self._run(self.folder / "uninstall.exe", "/S")
        # The uninstaller goes on in a copy of itself.
        deadline = time.monotonic() + 120
        while self.folder.exists() and time.monotonic() < deadline:
            time.sleep(0.5)
        expect(not self.folder.exists(), "the uninstaller removes the program")

    def offered_for(self, suffix: str) -> bool:
        key = rf"HKCU\Software\Classes\{suffix}\OpenWithProgids"
        return self._run("reg", "query", key, "/v", "Stillvoice.Recording").returncode == 0

    def stillvoice(self, *arguments: str | Path) -> str:
        done = self._run(self._program, *arguments)
        if done.returncode:
            raise ProofError(
                f"stillvoice {arguments[0]}: {done.returncode}\n{done.stderr.decode(errors='replace')}"
            )
        return done.stdout.decode()

    def open_window(self, recording: Path) -> subprocess.Popen[bytes]:
        program = self.folder / ("stillvoice-window.exe" if self.windows else "stillvoice")
        silent = subprocess.DEVNULL if self.wine else None
        command = self._command(program, recording)
        return subprocess.Popen(command, env=self.variables, cwd=self.documents, stdout=silent, stderr=silent)

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        command = self._command(self._program, *arguments)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, env=self.variables, cwd=self.documents, **pipes)

    @property
    def _program(self) -> Path:
        return self.folder / ("stillvoice.exe" if self.windows else "stillvoice")

    def _run(self, *command: str | Path) -> subprocess.CompletedProcess[bytes]:
        line = self._command(*command)
        return subprocess.run(
            line, env=self.variables, cwd=self.documents, input=b"", capture_output=True, timeout=600
        )

    def _command(self, *parts: str | Path) -> list[str]:
        return [*self.wine, *(self.spelled(part) if isinstance(part, Path) else part for part in parts)]


@contextmanager
def new_computer(scratch: Path, bundle: Path, wine_dlls: Path | None) -> Iterator[Computer]:
    windows = bundle.suffix in (".exe", ".zip") or (bundle / "stillvoice.exe").exists()
    user = scratch / USER
    if os.name == "nt":
        variables = {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP", "TMP", "USERPROFILE")}
        variables |= {"PATH": rf"{os.environ['SYSTEMROOT']}\System32", "HF_HOME": str(scratch)}
        yield Computer(user, {**variables, "STILLVOICE_HOME": str(user / "AppData/Local/stillvoice")}, True)
        return
    with ExitStack() as stack:
        variables = {"HOME": str(user), "LC_ALL": "C.UTF-8", "DISPLAY": stack.enter_context(_display())}
        if windows:
            # Windows programs get the prefix's own PATH, which has no Python.
            variables |= {"PATH": os.environ["PATH"], "HOME": str(scratch), "USER": USER}
            user = stack.enter_context(_wine_prefix(scratch / "prefix", variables, wine_dlls))
        yield Computer(user, {"PATH": str(scratch / "nothing"), **variables}, windows)


@contextmanager
def _display() -> Iterator[str]:
    if not shutil.which("Xvfb"):
        raise ProofError("The window needs a display; install Xvfb.")
    # Only the abstract socket, which is private to this network namespace.
    command = ["Xvfb", ":77", "-displayfd", "1", "-nolisten", "unix", "-screen", "0", "1280x800x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip() if server.stdout else ''}"
        finally:
            server.terminate()


@contextmanager
def _wine_prefix(prefix: Path, variables: dict[str, str], dlls: Path | None) -> Iterator[Path]:
    """Yields the user's folder. Its code pages are the legacy 1252 and 437."""
    overrides = "winedbg.exe,winemenubuilder.exe,mscoree,mshtml=d"
    variables |= {"WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": overrides}

    def call(*command: str) -> None:
        subprocess.run(command, env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    prefix.mkdir()
    try:
        # Kept alive, or Wine boots again for every command.
        call("wineserver", "--persistent")
        call("wine", "winecfg", "-v", "win10")
        system = prefix / "drive_c/windows/system32"
        for name in ("ucrtbase.dll", "bcryptprimitives.dll") if dlls else ():
            (system / name).unlink(missing_ok=True)
            shutil.copy(Path(dlls or "", name), system)
        if not (system / "icuuc.dll").exists():
            compile_stand_in("wine_icu.c", system / "icuuc.dll")
        if dlls:
            (system / "mscms.dll").unlink(missing_ok=True)
            compile_stand_in("wine_colour.c", system / "mscms.dll")
            compile_stand_in("wine_ui_settings.c", system / "ui_settings.dll")
            call("wine", "reg", "add", _UI_SETTINGS, "/v", "DllPath", "/d", "ui_settings.dll", "/f")
        variables["WINEDLLOVERRIDES"] += ";ucrtbase,mscms=n,b"
        yield prefix / "drive_c/users" / USER
    finally:
        call("wineserver", "--kill")
