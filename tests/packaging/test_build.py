import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.support.paths import ROOT

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Linux only")


@pytest.fixture
def bundle(tmp_path):
    folder = tmp_path / "Šimon 田中" / "stillvoice"
    (folder / "_internal").mkdir(parents=True)
    (folder / "_internal" / "library").write_bytes(b"\xe8code" * 1000)
    (folder / "stillvoice").write_text("program")
    (folder / "stillvoice").chmod(0o700)
    return folder


def test_openvino_keeps_its_devices_and_two_front_ends(script):
    libs = Path(find_spec("openvino").origin).with_name("libs")
    kept = " ".join(path.name for path in script("contents").openvino_files(libs))
    for part in ("cpu_plugin", "npu_plugin", "gpu_plugin", "ir_frontend", "onnx_frontend", "tbb"):
        assert part in kept
    assert "tensorflow" not in kept and "pytorch" not in kept
    assert ("npu_compiler.dll" in kept) == (os.name == "nt")


def test_trimming_qt_keeps_what_the_window_loads(script, tmp_path):
    needed = {"platforms/qwindows.dll", "platforms/libqxcb.so", "imageformats/qsvg.dll"}
    needed |= {"iconengines/libqsvgicon.so", "multimedia/ffmpegmediaplugin.dll"}
    for name in needed | {"imageformats/qpdf.dll", "platformthemes/libqgtk3.so", "tls/qopensslbackend.dll"}:
        (tmp_path / "plugins" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "plugins" / name).touch()
    script("contents").trim_qt(tmp_path)
    assert {f"{path.parent.name}/{path.name}" for path in tmp_path.glob("plugins/*/*")} == needed


@pytest.mark.parametrize(
    ("name", "stamp", "system", "carried"),
    [
        ("libssl-3-x64.dll", b"", "windows", True),
        ("msvcp140.dll", b"Wine builtin DLL", "windows", False),
        ("bcryptprimitives.dll", b"", "windows", False),
        ("ucrtbase.dll", b"", "windows", False),
        ("libxcb-cursor.so.0", b"", "linux", True),
        ("libstdc++.so.6", b"", "linux", False),
    ],
)
def test_the_systems_own_libraries_stay_out(script, tmp_path, name, stamp, system, carried):
    (tmp_path / name).write_bytes(bytes(64) + stamp)
    assert script("contents").is_carried(tmp_path / name, system) == carried


@pytest.mark.thorough
@pytest.mark.skipif(not shutil.which("x86_64-w64-mingw32-gcc"), reason="needs MinGW")
def test_the_stand_in_for_windows_icu_compiles_and_is_never_carried(script, tmp_path, monkeypatch):
    monkeypatch.setattr(script("environments"), "BUILD", tmp_path)
    script("environments").compile_stand_in("wine_icu.c", library := tmp_path / "icuuc.dll")
    assert b"ucnv_open" in library.read_bytes()
    assert not script("contents").is_carried(library, "windows")


def test_a_missing_windows_python_is_explained(script, tmp_path):
    environments = script("environments")
    with pytest.raises(environments.BuildError, match="--windows-python"):
        environments.wine_python(str(tmp_path / "python.exe"))


@linux_only
def test_the_tar_unpacks_to_one_folder_that_anyone_can_run(script, bundle, tmp_path):
    with tarfile.open(script("archives").write_tar(bundle, tmp_path / "bundle.tar.xz")) as archive:
        assert {name.split("/")[0] for name in archive.getnames()} == {"stillvoice"}
        assert archive.getmember("stillvoice/stillvoice").mode == 0o755
        assert archive.extractfile("stillvoice/_internal/library").read() == b"\xe8code" * 1000


def test_the_zip_unpacks_to_one_folder(script, bundle, tmp_path):
    with zipfile.ZipFile(script("archives").write_zip(bundle, tmp_path / "bundle.zip")) as archive:
        assert archive.read("stillvoice/stillvoice") == b"program"
        assert {name.split("/")[0] for name in archive.namelist()} == {"stillvoice"}


def test_a_failed_build_keeps_the_earlier_bundle(script, tmp_path):
    target = tmp_path / "bundle.zip"
    target.write_text("earlier")
    with pytest.raises(OSError), script("archives").whole(target) as partial:
        partial.write_text("half")
        raise OSError
    assert list(tmp_path.iterdir()) == [target] and target.read_text() == "earlier"


@pytest.mark.skipif(not shutil.which("makensis"), reason="needs NSIS")
def test_the_installer_script_compiles_without_warnings(script, bundle, tmp_path):
    (tmp_path / "stillvoice.ico").write_bytes(script("render_icons").ico())
    source = script("archives").installer_script(bundle, tmp_path, "1.2.3")
    command = [
        "makensis",
        "-WX",
        "-V2",
        "-INPUTCHARSET",
        "UTF8",
        f"-DOUTPUT={tmp_path / 'bundle.exe'}",
        source,
    ]
    subprocess.run(command, check=True, env={**os.environ, "LC_ALL": "C.UTF-8"})
    assert (tmp_path / "bundle.exe").read_bytes().startswith(b"MZ")


@linux_only
def test_the_menu_entry_points_into_the_bundle(tmp_path):
    folder = shutil.copytree(ROOT / "packaging" / "linux", tmp_path / "Šimon 100% $x")
    variables = {**os.environ, "XDG_DATA_HOME": str(tmp_path)}
    subprocess.run([folder / "add-to-menu"], check=True, env=variables)
    entry = tmp_path / "applications" / "stillvoice.desktop"
    lines = entry.read_text("utf-8").splitlines()
    assert rf'Exec="{tmp_path}/Šimon 100%% \\$x/stillvoice" %F' in lines
    assert f"Icon={folder}/stillvoice.png" in lines
    subprocess.run([folder / "add-to-menu", "--remove"], check=True, env=variables)
    assert not entry.exists()
