import json
import subprocess
import sys
import time

import pytest
import soundfile

from stillvoice import LiveUpdate, Word
from stillvoice_app.capture.pcm import pcm_of
from stillvoice_app.cli.live_output import PlainCaptions, TerminalCaptions
from tests.support.clips import clip_path, clip_samples, clip_text, word_error_rate
from tests.support.command_line import COMMAND, run

LIVE = ("live", "--model", "tiny", "--language", "en")


def piped(data, *arguments):
    return subprocess.run([*COMMAND, *LIVE, "--input", "-", *arguments], input=data, capture_output=True)


@pytest.mark.thorough
def test_a_file_plays_at_real_pace_and_only_confirmed_text_is_piped(tmp_path):
    began = time.monotonic()
    result = run(*LIVE, "--input", clip_path("check_b"), "--record", tmp_path / "copy.wav")
    samples = clip_samples("check_b")
    assert time.monotonic() - began > len(samples) / 16000
    assert (result.status, result.out) == (0, clip_text("check_b") + "\n")
    assert soundfile.read(tmp_path / "copy.wav", dtype="int16")[0].tobytes() == pcm_of(samples)


@pytest.mark.thorough
def test_raw_samples_that_come_too_fast_lag_and_say_so():
    result = piped(pcm_of(clip_samples("talk")) + b"\0")
    assert result.returncode == 0
    assert word_error_rate(clip_text("talk"), result.stdout.decode()) < 0.1
    assert b" s behind. No audio is lost" in result.stderr


@pytest.mark.thorough
def test_json_is_an_update_a_line_and_the_model_is_chosen_for_you():
    command = [*COMMAND, "live", "--input", "-", "--format", "json", "--device", "cpu"]
    result = subprocess.run(command, input=pcm_of(clip_samples("check_b")), capture_output=True, check=True)
    *_, last = updates = [json.loads(line) for line in result.stdout.splitlines()]
    words = [word for update in updates for word in update["confirmed"]]
    assert "".join(word["word"] for word in words).strip() == clip_text("check_b")
    assert set(words[0]) == {"word", "start", "end", "probability"}
    del last["confirmed"]
    assert last == {
        "provisional": [],
        "lag": 0,
        "language": "en",
        "model": "tiny",
        "device": "cpu",
        "notices": [],
    }


@pytest.mark.thorough
def test_a_piped_audio_file_is_not_taken_for_samples():
    result = piped(clip_path("check_a").read_bytes(), "-q")
    assert (result.returncode, result.stdout) == (1, b"")
    assert result.stderr.startswith(b"stillvoice: Standard input holds an audio file")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--input", "absent.wav"], "absent.wav"),
        (["--input", clip_path("check_a"), "--record", "kept.wav"], "exists already"),
        (["--input", clip_path("check_a"), "--record", "talk.mp3"], "ends in .wav"),
        (["--input", clip_path("check_a"), "--record", "absent/talk.wav"], "Can't write the recording"),
        (["--input", clip_path("check_a"), "--record", "talk.wav", "--model", "./absent"], "absent"),
        (["--input", "-", "--microphone", "1"], "not allowed with"),
    ],
)
def test_mistakes_get_one_line_and_leave_nothing(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kept.wav").write_bytes(b"precious")
    result = run(*LIVE, *arguments)
    assert result.status and len(result.errors) == 1 and message in result.errors[0]
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"precious"]


def update(confirmed, provisional):
    def words(text):
        return tuple(Word(f" {word}", 0, 0) for word in text.split())

    return LiveUpdate(confirmed=words(confirmed), provisional=words(provisional))


UPDATES = [update("", "Hallo"), update("Hello", "their"), update("there. How", "are"), update("are you", "")]


def test_a_pipe_gets_a_sentence_a_line(capfd):
    captions = PlainCaptions()
    for one in UPDATES:
        captions.show(one)
    assert capfd.readouterr().out == "Hello there.\nHow are you\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a console")
def test_a_terminal_gets_grey_guesses_that_never_wrap(capfd, monkeypatch):
    monkeypatch.setenv("COLUMNS", "21")
    captions = TerminalCaptions()
    for one in [update("", "界" * 30), *UPDATES]:
        captions.show(one)
    out = capfd.readouterr().out
    assert f"\x1b[90m{'界' * 10}\x1b[0m" in out
    assert "\rHello\x1b[90m their\x1b[0m" in out
    assert [row.rpartition("\r")[2] for row in out.split("\x1b[K\n")[:-1]] == ["Hello there.", "How are you"]
