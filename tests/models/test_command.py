import json

from stillvoice_app.cli import main


def listed(capfd):
    capfd.readouterr()
    assert main(["models", "list", "--json"]) == 0
    return {entry["name"]: entry for entry in json.loads(capfd.readouterr().out)["models"]}


def test_download_pack_remove_and_import(hub, capfd):
    assert main(["models", "download", "base"]) == 0
    assert main(["models", "pack", "base", "-o", "base.zip"]) == 0
    assert main(["models", "remove", "base"]) == 0
    assert not listed(capfd)["base"]["installed"]
    assert main(["models", "import", "base.zip", "--quiet"]) == 0
    assert capfd.readouterr() == ("", "")
    entry = listed(capfd)["base"]
    assert entry["installed"] and entry["size_bytes"] > 0 and entry["download_bytes"] == 0
    assert main(["models"]) == 0
    assert "installed" in next(
        line for line in capfd.readouterr().out.splitlines() if line.startswith("base ")
    )


def test_pack_overwrites_only_when_told_to(models, toy, tmp_path, capfd):
    (tmp_path / "x.zip").write_text("precious")
    assert main(["models", "pack", str(toy), "-o", "x.zip"]) == 1
    assert "--overwrite" in capfd.readouterr().err and (tmp_path / "x.zip").read_text() == "precious"
    assert main(["models", "pack", str(toy), "-o", "x.zip", "--overwrite"]) == 0
    assert main(["models", "import", "x.zip", "--name", "Šimon"]) == 0
    assert "šimon" in listed(capfd)


def test_one_bad_name_does_not_stop_the_others(hub, capfd):
    assert main(["models", "download", "-q", "tinny", "base"]) == 1
    assert capfd.readouterr().err == "stillvoice: There is no model called tinny; did you mean tiny?\n"
    assert listed(capfd)["base"]["installed"]
