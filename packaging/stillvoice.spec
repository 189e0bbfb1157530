# PyInstaller's recipe. build.py runs it in the environment it has set up.
import os
import platform
import sys
import sysconfig
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

sys.path.append(SPECPATH)
import contents
import notices

system = platform.system().lower()
packages = Path(sysconfig.get_path("platlib"))
work = Path(DISTPATH).parent
if system == "windows":
    # Where a conda Python keeps OpenSSL, SQLite and the Visual C++ runtime.
    base = Path(sys.base_prefix)
    os.environ["PATH"] = os.pathsep.join([str(base), str(base / "Library" / "bin"), os.environ["PATH"]])


def modules_of(package):
    """Every module, since some are imported only by name."""
    paths = (path.relative_to(packages).with_suffix("") for path in (packages / package).rglob("*.py"))
    return [".".join(path.parts).removesuffix(".__init__") for path in paths if path.name != "__main__"]


ours = ("stillvoice", "stillvoice_app", "stillvoice_models")
# The X11 keyboard. xcffib loads cffi's compiled part by name.
x11 = ["xcffib.xproto", "xcffib.xtest", "_cffi_backend"] if system == "linux" else []
analysis = Analysis(
    [str(Path(SPECPATH, "entry.py"))],
    # chardet's compiled modules import each other, which no analysis sees.
    hiddenimports=[module for package in (*ours, "chardet") for module in modules_of(package)] + x11,
    binaries=[(str(path), "openvino/libs") for path in contents.openvino_files(packages / "openvino/libs")],
    datas=[
        *(file for package in ours for file in collect_data_files(package)),
        *copy_metadata("stillvoice"),
        *collect_data_files("docx"),
        *collect_data_files("py3langid"),
        (str(packages / "opencc/clib/share/opencc"), "opencc/clib/share/opencc"),
    ],
    excludes=contents.EXCLUDED_MODULES,
    module_collection_mode={
        # The NPU's compile cache is keyed by this source, so both programs and any reinstall share it.
        **{module: "pyz+py" for module in modules_of("stillvoice_models") if module.endswith(".graphs")},
        # It finds its templates through docx/parts/.., which must exist.
        "docx.parts": "pyz+py",
    },
)


def is_wanted(entry):
    _, source, kind = entry
    return kind != "BINARY" or Path(source).is_relative_to(packages) or contents.is_carried(Path(source), system)


def with_one_runtime(binaries):
    """Windows loads one DLL of a name, and OpenVINO can crash on the older C++ runtime that Qt brings."""
    import pefile

    def release(entry):
        with pefile.PE(entry[1]) as library:
            return library.VS_FIXEDFILEINFO[0].FileVersionMS, library.VS_FIXEDFILEINFO[0].FileVersionLS

    copies = [entry for entry in binaries if contents.VISUAL_C_RUNTIME.fullmatch(Path(entry[0]).name)]
    names = {Path(entry[0]).name.lower() for entry in copies}
    beside_python = [(name, str(base / name), "BINARY") for name in names if (base / name).exists()]
    newest = {Path(entry[0]).name.lower(): entry[1] for entry in sorted(copies + beside_python, key=release)}
    others = [entry for entry in binaries if entry not in copies]
    return others + [(name, source, "BINARY") for name, source in newest.items()]


def windows_details(name):
    from PyInstaller.utils.win32 import versioninfo as info

    release = version("stillvoice")
    numbers = (*(int(part) for part in release.split(".")[:3] if part.isdigit()), 0, 0, 0, 0)[:4]
    texts = {"FileDescription": "Stillvoice", "ProductName": "Stillvoice", "OriginalFilename": f"{name}.exe"}
    texts |= {"FileVersion": release, "ProductVersion": release}
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in texts.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    details = info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), language])
    return {"version": details, "icon": str(work / "stillvoice.ico")}


binaries = [entry for entry in analysis.binaries if is_wanted(entry)]
# This records the folder in which the bundle was built.
datas = [entry for entry in analysis.datas if not entry[0].endswith("direct_url.json")]
locales = [path.stem for path in (packages / "stillvoice" / "locales").glob("*.mo")]
datas = [entry for entry in datas if not contents.is_unused_translation(Path(entry[0]), locales)]
# PyInstaller's hook would load Qt into the command line and every worker. PySide6 finds its own files.
scripts = [script for script in analysis.scripts if script[0] != "pyi_rth_pyside6"]
code = PYZ(analysis.pure)
if system == "windows":
    binaries = with_one_runtime(binaries)
    programs = [
        EXE(code, scripts, exclude_binaries=True, name=name, console=console, **windows_details(name))
        for name, console in (("stillvoice", True), ("stillvoice-window", False))
    ]
else:
    programs = [EXE(code, scripts, exclude_binaries=True, name="stillvoice")]
COLLECT(*programs, binaries, datas, name="stillvoice")

sources = [Path(source) for _, source, kind in [*analysis.pure, *binaries] if kind != "SYMLINK" and source]
notices.write(work / "licences", sources, packages)
