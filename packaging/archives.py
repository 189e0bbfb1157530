"""Turns a bundle's folder into the files that users download."""

import lzma
import os
import runpy
import shutil
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from environments import BUILD, PACKAGING, ROOT, BuildError, run, say

#: The branch filter makes machine code compress better than a slower preset would.
_XZ = [{"id": lzma.FILTER_X86}, {"id": lzma.FILTER_LZMA2, "preset": 2}]


@contextmanager
def whole(target: Path) -> Iterator[Path]:
    """A path to write, which becomes `target` only if all goes well."""
    partial = target.with_name(f"{target.name}.partial")
    try:
        yield partial
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_tar(bundle: Path, target: Path) -> Path:
    def ownerless(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        member.mode = 0o755 if member.mode & 0o100 else 0o644
        return member

    with (
        whole(target) as partial,
        lzma.open(partial, "wb", filters=_XZ) as stream,
        tarfile.open(fileobj=stream, mode="w") as archive,
    ):
        archive.add(bundle, bundle.name, filter=ownerless)
    return target


def write_zip(bundle: Path, target: Path) -> Path:
    with (
        whole(target) as partial,
        zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        for path in sorted(bundle.rglob("*")):
            archive.write(path, path.relative_to(bundle.parent))
    return target


def find_makensis() -> str:
    folders = [os.environ.get("PATH", ""), os.path.expandvars(r"%ProgramFiles(x86)%\NSIS")]
    search = os.pathsep.join(folders)
    if not shutil.which("makensis", path=search):
        _install_nsis()
    if program := shutil.which("makensis", path=search):
        return program
    command = "winget install NSIS.NSIS" if os.name == "nt" else "sudo apt-get install nsis"
    raise BuildError(f"The installer needs NSIS; install it with `{command}`.")


def _install_nsis() -> None:
    BUILD.mkdir(exist_ok=True)
    if os.name == "nt" and shutil.which("winget"):
        say("Installing NSIS...")
        run("winget", "install", "--exact", "--id", "NSIS.NSIS", "--accept-source-agreements")
    elif os.name != "nt" and os.geteuid() == 0 and shutil.which("apt-get"):
        say("Installing NSIS...")
        run("apt-get", "update", "-qq")
        run("apt-get", "install", "-y", "-qq", "--no-install-recommends", "nsis")


def installer_script(bundle: Path, work: Path, version: str) -> Path:
    """Write the values that windows/installer.nsi needs, followed by that script."""
    suffixes = runpy.run_path(str(ROOT / "pipeline/stillvoice/audio/suffixes.py"))["MEDIA_SUFFIXES"]
    lines = [
        f'!define VERSION "{version}"',
        f'!define BUNDLE_FILES "{bundle / "*"}"',
        f'!define ICON "{work / "stillvoice.ico"}"',
        f"!define KILOBYTES {sum(path.stat().st_size for path in bundle.rglob('*')) // 1024}",
        "!macro ForEachSuffix ACTION",
        *(f"  !insertmacro ${{ACTION}} {suffix}" for suffix in sorted(suffixes)),
        "!macroend",
        f'!include "{PACKAGING / "windows" / "installer.nsi"}"',
    ]
    script = work / "setup.nsi"
    script.write_text("\n".join(lines) + "\n", "utf-8")
    return script
