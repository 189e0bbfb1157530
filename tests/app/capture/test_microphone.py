"""The real capture path: PulseAudio, Qt, the file and the captions."""

import signal
import time
from contextlib import contextmanager

import pytest
import soundfile

from tests.support.clips import clip_text, word_error_rate
from tests.support.command_line import start


@contextmanager
def listening(sound, *arguments):
    with start("live", "--model", "tiny", "--language", "en", *arguments, **sound.environment) as process:
        try:
            seen = []
            for line in process.stderr:
                seen.append(line)
                if line.startswith(b"Listening"):
                    break
            else:
                pytest.fail(f"It never listened: {seen}")
            process.greeting = line.decode()
            yield process
        finally:
            process.kill()


def wait_for_audio(path, seconds):
    deadline = time.monotonic() + 60
    while path.stat().st_size < seconds * 32000:
        assert time.monotonic() < deadline
        time.sleep(0.05)


def say(sound, clip, path):
    wait_for_audio(path, 0.1)
    sound.play(clip)
    wait_for_audio(path, path.stat().st_size / 32000 + 0.4)


def test_speech_is_captioned_and_saved_until_ctrl_c(sound, tmp_path, engine):
    sound.plug_in("Desk")
    sound.plug_in("Headset")
    path = tmp_path / "talk ü.wav"
    with listening(sound, "--microphone", "head", "--record", path) as process:
        say(sound, "check_b", path)
        process.send_signal(signal.SIGINT)
        out, _ = process.communicate(timeout=60)
    assert process.returncode == 0
    assert "Headset" in process.greeting
    assert word_error_rate(clip_text("check_b"), out.decode()) < 0.15
    assert word_error_rate(clip_text("check_b"), engine.transcribe(path).result().text) < 0.15


def test_unplugging_says_so_and_keeps_everything(sound, tmp_path):
    sound.plug_in("Desk")
    headset = sound.plug_in("Headset")
    path = tmp_path / "talk.wav"
    with listening(sound, "--microphone", "Headset", "--record", path) as process:
        say(sound, "check_a", path)
        sound.unplug(headset)
        out, err = process.communicate(timeout=60)
    assert process.returncode == 1
    assert b"stillvoice: The microphone Headset was unplugged" in err
    assert word_error_rate(clip_text("check_a"), out.decode()) < 0.2
    assert soundfile.info(path).duration > 2.2


def test_a_missing_microphone_is_one_sentence(sound):
    def run(*arguments):
        process = start("live", *arguments, **sound.environment)
        out, err = process.communicate(timeout=60)
        return process.returncode, out.decode(), err.decode().splitlines()

    status, out, (line,) = run()
    assert (status, out) == (1, "")
    assert line.startswith("stillvoice: No microphone was found")
    sound.plug_in("Desk")
    assert run("--microphone", "7")[2] == [
        "stillvoice: No microphone matches '7'; choose one by its number (1: Desk)."
    ]
    assert run("--list-microphones")[1].startswith("1  Desk")
