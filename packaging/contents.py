"""What goes into a bundle, and what stays out."""

import re
from pathlib import Path

EXCLUDED_MODULES = [
    "openvino_telemetry",
    "openvino.tools",
    "openvino.torch",
    "openvino.preprocess.torchvision",
    *(f"openvino.frontend.{name}" for name in ("jax", "paddle", "pytorch", "tensorflow")),
    "openvino_genai",
    # Installed with the dependencies or with Python, and never used.
    *("huggingface_hub", "hf_xet", "setuptools", "tkinter", "readline", "curses", "yaml"),
    *("lxml.html", "lxml.isoschematron", "lxml.objectify"),
]

_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(windows|xcb|wayland.*|offscreen)\."
    r"|imageformats/(lib)?q(svg|ico)\."
    r"|platformthemes/libqxdgdesktopportal\."
    r"|platforminputcontexts/lib(compose|ibus)"
    r"|(iconengines|multimedia|styles|wayland-shell-integration|wayland-decoration-client)/"
)
_UNUSED_OPENVINO = re.compile(
    r"(gguf|jax|paddle|pytorch|tensorflow|tensorflow_lite)_frontend"
    r"|(auto|auto_batch|hetero)_plugin|openvino_c\.|malloc_proxy|\.(lib|pc)$"
)
#: Python's own needs, and the X11 helpers that desktops often lack. The rest must be the system's:
#: graphics and NPU drivers fail to load against an older libstdc++ than theirs.
_CARRIED_ON_LINUX = re.compile(
    r"lib(python3.*|ssl|crypto|sqlite3|ffi|bz2|lzma|z|zstd|expat|uuid|mpdec"
    r"|xcb-(cursor|icccm|image|keysyms|render-util|util))\.so"
)
#: Windows 10 has these. Copies found beside a Python under Wine are stand-ins, and must not ship.
_PART_OF_WINDOWS = re.compile(r"api-ms-win-|ucrtbase\.|bcryptprimitives\.|icuuc\.", re.IGNORECASE)
VISUAL_C_RUNTIME = re.compile(r"(msvcp140|vcruntime140|concrt140)(_[a-z0-9_]+)?\.dll", re.IGNORECASE)


def trim_qt(pyside: Path) -> None:
    """Delete unused plugins before freezing, so that the libraries only they need stay out as well."""
    qt = pyside / "Qt" if (pyside / "Qt" / "plugins").is_dir() else pyside
    for plugin in list((qt / "plugins").glob("*/*")):
        if plugin.is_file() and not _QT_PLUGINS.match(f"{plugin.parent.name}/{plugin.name}"):
            plugin.unlink()
    (qt / "opengl32sw.dll").unlink(missing_ok=True)


def is_unused_translation(file: Path, locales: list[str]) -> bool:
    """Of Qt's own, only those of its dialogs in our languages are needed."""
    return file.suffix == ".qm" and file.stem.removeprefix("qtbase_") not in locales


def openvino_files(libs: Path) -> list[Path]:
    """Plugins and front ends are loaded by name, so no analysis finds them."""
    return sorted(path for path in libs.iterdir() if not _UNUSED_OPENVINO.search(path.name))


def is_carried(library: Path, system: str) -> bool:
    """Whether to include a library that came from outside the Python packages."""
    if system == "linux":
        return bool(_CARRIED_ON_LINUX.match(library.name))
    with library.open("rb") as file:
        from_wine = file.read(128)[64:].startswith((b"Wine builtin DLL", b"Wine placeholder DLL"))
    return not from_wine and not _PART_OF_WINDOWS.match(library.name)
