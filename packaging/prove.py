#!/usr/bin/env python3
"""Uses a bundle as a new user would: no Python on the path, an empty home with a non-ASCII name and,
on Linux, no network. On Linux, a Windows bundle runs in a new Wine prefix.
"""

import argparse
import http.client
import json
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from environments import ROOT, BuildError
from proving_ground import Computer, ProofError, expect, new_computer

SAMPLES = ROOT / "pipeline/stillvoice/audio/samples"
MANDARIN = ROOT / "tests/clips/mandarin.opus"
FILM = ROOT / "tests/clips/film.mp4"
#: By then the window has logged a picture that it can't show.
PICTURE_SECONDS = 8
HEARD = "your own computer"
LOOPBACK = "127.0.0.1"
#: A package's licence is gathered only if its code is in the bundle.
LICENSED = ("aiohttp", "icu4py", "py3langid", "text2num")


def prove_command_line(computer: Computer, model: str) -> None:
    expect(computer.stillvoice("--version").startswith("stillvoice "), "--version names the program")
    expect("CPU" in computer.stillvoice("doctor"), "doctor finds the CPU")
    recording = Path(shutil.copy(SAMPLES / "sample.flac", computer.documents / "Žofie 会議.flac"))
    saving = ["--format", "txt,srt,docx", "--output", "."]
    computer.stillvoice("transcribe", recording, "--model", model, *saving)
    expect(HEARD in " ".join(recording.with_suffix(".txt").read_text("utf-8").split()), "it transcribes")
    with zipfile.ZipFile(recording.with_suffix(".docx")) as document:
        expect(b"computer" in document.read("word/document.xml"), "it writes a Word document")

    chinese = Path(shutil.copy(MANDARIN, computer.documents))
    options = ["--model", model, "--language", "zh", "--chinese-script", "traditional"]
    printed = computer.stillvoice("transcribe", chinese, *options, "--format", "txt")
    expect(any(letter in printed for letter in "們這個時會學"), "it prints Traditional Chinese as UTF-8")

    thai = computer.documents / "thai.srt"
    thai.write_text("1\n00:00:00,000 --> 00:00:06,000\nนักเรียนกำลังอ่านหนังสือ\n", "utf-8")
    printed = computer.stillvoice("export", thai, "--format", "srt", "--recut", "--line-width", "9")
    expect({"นักเรียน", "หนังสือ"} <= set(printed.split()), "it finds the dictionary that breaks Thai")

    script = computer.documents / "script.txt"
    words = json.loads((SAMPLES / "samples.json").read_bytes())["sample"]
    script.write_bytes(words.replace("short", "“short”").encode("cp1252"))
    printed = computer.stillvoice("align", recording, script, "--model", model)
    expect("“short”" in printed, "it aligns a text in a legacy encoding")
    printed = computer.stillvoice("live", "--input", recording, "--model", model, "--language", "en")
    expect("computer" in printed, "it captions a stream")


def prove_server(computer: Computer, model: str) -> None:
    with computer.start("serve", "--port", "0", "--model", model) as server:
        try:
            if not (line := server.stdout.readline().decode()):
                raise ProofError(f"stillvoice serve\n{server.stderr.read().decode(errors='replace')}")
            answer = served_text(computer, urlsplit(line.split()[1]).port)
            expect(HEARD in answer, "it serves other programs", answer)
        finally:
            server.terminate()


def served_text(computer: Computer, port: int) -> str:
    key = json.loads((computer.data / "server.json").read_bytes())["key"]
    head = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="sample.flac"\r\n\r\n'
    form = head + (SAMPLES / "sample.flac").read_bytes() + b"\r\n--cut--\r\n"
    headers = {"Authorization": f"Bearer {key}", "Content-Type": "multipart/form-data; boundary=cut"}
    with closing(http.client.HTTPConnection(LOOPBACK, port, timeout=300)) as connection:
        connection.request("POST", "/v1/audio/transcriptions", form, headers)
        return connection.getresponse().read().decode()


def prove_parakeet(computer: Computer, pack: Path) -> None:
    """Before any other import, so that the pack's own detector has to tell the language."""
    computer.stillvoice("models", "import", pack.absolute())
    chosen = json.loads(computer.stillvoice("models", "list", "--json"))["auto"]
    expect(chosen["detector"] is not None, "auto takes Parakeet, and has a detector for it")
    recording = Path(shutil.copy(SAMPLES / "sample.flac", computer.documents / "Parakeet č.flac"))

    def transcribe(*options: str) -> dict[str, Any]:
        return dict(json.loads(computer.stillvoice("transcribe", recording, *options, "--format", "json")))

    given = transcribe("--language", "en")
    expect(given["model"] == chosen["model"] and bool(given["text"]), "Parakeet writes, and is named")
    expect(transcribe()["language"] == "en", "the language is detected for it")
    # A Parakeet with random weights has another name, and writes nonsense.
    if chosen["model"] == "parakeet":
        expect(HEARD in given["text"], "its text is right")


def prove_licences(computer: Computer) -> None:
    folder = computer.folder / "licences"
    credit = folder / "stillvoice" / "parakeet-LICENCES.txt"
    expect(credit.is_file() and "NVIDIA" in credit.read_text("utf-8"), "Parakeet's credit is there")
    missing = [name for name in LICENSED if not any((folder / name).glob("*LICEN*"))]
    expect(not missing, "so are the licences of packages that load late", ", ".join(missing))


def prove_translations(computer: Computer) -> None:
    wanted = {path.stem for path in (ROOT / "pipeline/stillvoice/locales").glob("*.po")}
    ours = {path.stem for path in computer.folder.rglob("locales/*.mo")}
    qts = {path.stem.removeprefix("qtbase_") for path in computer.folder.rglob("*.qm")}
    expect(ours == qts == wanted, "each language has our words and Qt's", f"{ours}, {qts}")


def prove_window(computer: Computer, model: str) -> None:
    exports = computer.documents / "exports"
    exports.mkdir()
    settings = {"model": model, "export_folder": computer.spelled(exports)}
    settings |= {"locale": "de", "export_formats": ["txt", "docx"]}
    with socket.create_server((LOOPBACK, 0)) as free:
        settings |= {"serves": True, "server_port": (port := free.getsockname()[1])}
    (computer.data / "settings.json").write_text(json.dumps({"version": 1, **settings}))
    first = Path(shutil.copy(FILM, computer.documents / "1 č.mp4"))
    second = Path(shutil.copy(SAMPLES / "sample.flac", computer.documents / "2 č.flac"))

    def finishes(recording: Path) -> bool:
        text, deadline = exports / f"{recording.stem}.txt", time.monotonic() + 300
        while not text.exists() and window.poll() is None and time.monotonic() < deadline:
            time.sleep(0.2)
        return text.exists() and HEARD in " ".join(text.read_text("utf-8").split())

    window = computer.open_window(first)
    try:
        expect(finishes(first), "the window opens, starts its worker and finishes a video")
        time.sleep(PICTURE_SECONDS)
        handed_over = computer.open_window(second).wait(120) == 0
        expect(handed_over and finishes(second), "a second launch hands its file to the open window")
        with zipfile.ZipFile(exports / f"{first.stem}.docx") as report:
            expect(b">Modell" in report.read("word/document.xml"), "it speaks German when that is chosen")
        expect(HEARD in served_text(computer, port), "the window serves other programs")
        time.sleep(2)
        log = (computer.data / "logs" / "window.log").read_text("utf-8")
        expect(window.poll() is None and not log, "the window logs no error, nor a missing picture", log)
        if computer.installed:
            expect(not computer.reinstall(), "the installer refuses while the window is open")
    finally:
        window.terminate()
        window.wait(60)


def transcripts_in(library: Path) -> int:
    with closing(sqlite3.connect(library)) as database:
        return int(database.execute("SELECT count(*) FROM entries").fetchone()[0])


def prove(computer: Computer, options: argparse.Namespace) -> None:
    computer.install(options.bundle)
    prove_licences(computer)
    prove_translations(computer)
    if options.parakeet:
        prove_parakeet(computer, options.parakeet)
    if options.pack:
        computer.stillvoice("models", "import", options.pack.absolute())
    prove_command_line(computer, options.model)
    prove_server(computer, options.model)
    prove_window(computer, options.model)
    if computer.installed:
        expect(computer.shortcut.exists(), "the Start menu has an entry")
        expect(computer.offered_for(".mp3"), "“Open with” offers Stillvoice")
        computer.uninstall()
        expect(
            not computer.shortcut.exists() and not computer.offered_for(".mp3"), "uninstalling removes both"
        )
    expect(transcripts_in(computer.data / "library.sqlite") == 2, "the library keeps both transcripts")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path, help="a .tar.xz, .zip or -setup.exe, or an unpacked folder")
    parser.add_argument("--model", default="tiny", help="a multilingual one (default: tiny)")
    parser.add_argument("--pack", type=Path, help="from `stillvoice models pack`, if the bundle has no model")
    parser.add_argument("--parakeet", type=Path, metavar="PACK", help="also run the Parakeet in this pack")
    parser.add_argument(
        "--wine-dlls",
        type=Path,
        help="for Wine 8: a folder with ucrtbase.dll and bcryptprimitives.dll",
    )
    options = parser.parse_args()
    if not options.bundle.exists():
        sys.exit(f"There is no bundle {options.bundle}; run packaging/build.py first.")
    if sys.platform == "linux" and not os.environ.get("STILLVOICE_PROOF_OFFLINE"):
        os.environ["STILLVOICE_PROOF_OFFLINE"] = "1"
        os.execvp("unshare", ["unshare", "--map-root-user", "--net", sys.executable, *sys.argv])
    try:
        if sys.platform == "linux":
            expect(not any(name.startswith(("e", "w")) for _, name in socket.if_nameindex()), "no network")
            subprocess.run(["ip", "link", "set", "lo", "up"], check=True)  # It is down in a new namespace.
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
            new_computer(Path(scratch), options.bundle, options.wine_dlls) as computer,
        ):
            prove(computer, options)
    except (ProofError, BuildError, OSError, subprocess.SubprocessError) as error:
        sys.exit(f"FAILED: {error}")


if __name__ == "__main__":
    main()
