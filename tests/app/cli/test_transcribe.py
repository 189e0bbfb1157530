import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile
import srt

from stillvoice.exports import load
from stillvoice.recognizers import loading
from stillvoice_app.cli import output
from stillvoice_models.base.storage import home
from tests.support.clips import clip_path, clip_samples, clip_text, word_error_rate
from tests.support.command_line import COMMAND, names_in, run, start

TINY = ("--model", "tiny", "--device", "cpu")


def copy_clip(name, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    return shutil.copyfile(clip_path(name), target)


def write_silent_video(path):
    with path.open("wb") as file, av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("mpeg4", rate=5, width=16, height=16)
        frame = av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8), format="rgb24")
        container.mux([*stream.encode(frame), *stream.encode(None)])


def test_the_transcript_goes_to_stdout_and_progress_to_stderr():
    result = run("transcribe", clip_path("sample"), *TINY)
    assert result.status == 0
    assert word_error_rate(clip_text("sample"), result.out) < 0.1
    assert "Transcribing sample.flac" in result.err


@pytest.mark.thorough
def test_a_time_range_keeps_the_recordings_clock():
    result = run("transcribe", clip_path("sample"), *TINY, "--start", "0:06.5", "--format", "json", "--quiet")
    data = json.loads(result.out)
    assert (result.err, data["language"]) == ("", "en")
    assert "internet" in data["text"].lower() and "recording" not in data["text"]
    assert data["segments"][0]["words"][0]["start"] >= 6.5


def test_silence_gives_a_notice_and_no_text(tmp_path):
    soundfile.write(tmp_path / "silence.wav", np.zeros(32000), 16000)
    result = run("transcribe", tmp_path / "silence.wav", *TINY, "--quiet")
    assert (result.status, result.out) == (0, "")
    assert "no speech" in result.err.lower()


@pytest.mark.thorough
def test_same_names_under_a_foreign_folder_give_two_results(tmp_path):
    root = tmp_path / "Šimon 田中"
    files = (
        copy_clip("check_a", root / "a" / "untitled.flac"),
        copy_clip("check_b", root / "b" / "untitled.flac"),
    )
    result = run("transcribe", *files, *TINY, "--format", "txt,srt", "-o", root / "out", "--overwrite")
    assert (result.status, result.out, len(names_in(root / "out"))) == (0, "", 4)
    assert "garden" in (root / "out" / "untitled.txt").read_text(encoding="utf-8")
    assert "water" in (root / "out" / "untitled (2).srt").read_text(encoding="utf-8")


@pytest.mark.parametrize("count", [5, pytest.param(50, marks=pytest.mark.slow)])
def test_two_bad_files_do_not_stop_a_folder(tmp_path, count):
    folder = tmp_path / "in"
    for number in range(2, count):
        copy_clip("check_a", folder / f"{number} clip.flac")
    (folder / "1 blank.mp3").touch()
    write_silent_video(folder / "3 film.mp4")
    (folder / "notes.txt").write_text("not a recording")
    result = run("transcribe", folder, *TINY, "--language", "en", "-o", tmp_path / "out")
    texts = [path.read_text(encoding="utf-8") for path in (tmp_path / "out").iterdir()]
    assert (result.status, len(texts)) == (1, count - 2)
    assert all("garden" in text for text in texts)
    blank, film = result.errors
    assert "1 blank.mp3 is empty" in blank
    assert "3 film.mp4" in film and "no audio" in film


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["absent.mp3"], "absent.mp3"),
        (["text.mp3"], "text.mp3"),
        (["good.flac", "--language", "klingon"], "Unknown language"),
        (["good.flac", "--start", "9", "--end", "3"], "time range"),
        (["good.flac", "--glossary", "names.txt"], "no glossary file"),
        (["good.flac", "-o", "text.mp3"], "Can't write"),
    ],
)
def test_mistakes_are_found_before_any_download(tmp_path, monkeypatch, flags, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(loading, "open_model", lambda *_, **__: pytest.fail("A model was opened."))
    copy_clip("check_a", tmp_path / "good.flac")
    (tmp_path / "text.mp3").write_text("not a recording")
    result = run("transcribe", *flags)
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert cause in result.err


def test_an_unknown_model_is_reported_once():
    result = run("transcribe", clip_path("check_a"), clip_path("check_b"), "--model", "enormous")
    (error,) = result.errors
    assert result.status == 1 and "enormous" in error


@pytest.mark.thorough
def test_a_transcript_that_cannot_be_saved_is_kept(tmp_path, monkeypatch):
    def vanish(folder):
        folder.write_text("The folder was there when the run began.")

    monkeypatch.setattr(output, "require_writable", vanish)
    result = run("transcribe", clip_path("check_a"), *TINY, "-o", tmp_path / "stick")
    kept = home() / "unsaved" / "check_a.json"
    assert result.status == 1 and str(kept) in result.errors[0]
    assert "garden" in load(kept).text


@pytest.mark.thorough
@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
def test_work_that_could_not_be_printed_is_reused():
    with Path("/dev/full").open("wb") as full:
        command = [*COMMAND, "transcribe", clip_path("check_a"), *TINY]
        assert b"The disk is full" in subprocess.run(command, stdout=full, stderr=subprocess.PIPE).stderr
    result = run("transcribe", clip_path("check_a"), *TINY)
    assert "Continued an interrupted run" in result.err and "garden" in result.out
    assert not list(home().glob("journals/*"))


@pytest.mark.thorough
def test_a_folder_that_is_killed_and_run_again_gives_one_result_a_file(tmp_path):
    for name in ("a/talk", "b/talk", "c"):
        copy_clip("check_a" if name == "a/talk" else "check_b", tmp_path / "in" / f"{name}.flac")
    command = "transcribe", tmp_path / "in", *TINY, "-o", tmp_path / "out"
    with start(*command) as process:
        assert any(b" -> " in line for line in process.stderr)
        process.kill()
    result = run(*command)
    assert result.status == 0 and "saved by an earlier run" in result.err
    assert sorted(path.name for path in tmp_path.glob("out/*.txt")) == ["c.txt", "talk (2).txt", "talk.txt"]
    assert not list(home().glob("receipts/*"))


def test_a_name_in_a_message_cannot_steer_the_terminal():
    assert r"a\x1b]0;b\x07.mp3" in run("transcribe", "a\x1b]0;b\x07.mp3").err


@pytest.mark.thorough
def test_ctrl_c_cleans_up_and_waits_for_neither_a_thread_nor_a_clean_up_that_hangs():
    code = """
import atexit, threading
import stillvoice
from stillvoice_app import cli
def work(*arguments, **keywords):
    threading.Thread(target=threading.Event().wait).start()
    atexit.register(threading.Event().wait)
    atexit.register(print, "cleaned", flush=True)
    raise KeyboardInterrupt
stillvoice.Engine.transcribe = work
cli.main()
"""
    command = [sys.executable, "-c", code, "transcribe", clip_path("sample")]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (130, "cleaned\n", "Interrupted.\n")


@pytest.mark.thorough
@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_exits_130_and_writes_nothing(tmp_path):
    soundfile.write(tmp_path / "long.wav", np.tile(clip_samples("numbered"), 8), 16000)
    with start("transcribe", tmp_path / "long.wav", *TINY, "-o", tmp_path / "out") as process:
        assert any(line.startswith(b"Transcribing") for line in process.stderr)
        process.send_signal(signal.SIGINT)
        _, err = process.communicate(timeout=60)
    assert (process.returncode, names_in(tmp_path / "out")) == (130, [])
    assert b"Traceback" not in err


@pytest.mark.thorough
def test_align_times_the_users_words_and_spares_their_file(tmp_path):
    lines = ["This is a short recording to get you started.", "Everything you hear is turned into text"]
    lines += ["on your own computer.", "Nothing is sent to the Internet!"]
    media, text = copy_clip("sample", tmp_path / "talk.flac"), tmp_path / "talk.srt"
    original = "".join(f"1\r\n00:00:00,000 --> 00:00:01,000\r\n{line}\r\n\r\n" for line in lines).encode(
        "utf-16"
    )
    text.write_bytes(original)
    assert run("align", media, text, *TINY, "-o", tmp_path, "--overwrite").status == 0
    cues = list(srt.parse((tmp_path / "talk (2).srt").read_text(encoding="utf-8")))
    assert text.read_bytes() == original
    assert " ".join(cue.content for cue in cues).split() == " ".join(lines).split()
    assert cues[-1].start.total_seconds() == pytest.approx(6.71, abs=0.3)


def test_align_names_a_guessed_encoding_before_it_starts(tmp_path):
    (tmp_path / "talk.txt").write_text("Привет, как у вас сегодня дела?", encoding="cp1251")
    assert "guessed as cp1251" in run("align", tmp_path / "absent.mp3", tmp_path / "talk.txt", *TINY).err


def test_align_notices_swapped_arguments():
    result = run("align", "talk.txt", "talk.mp3")
    assert result.status == 1 and "recording first" in result.err
