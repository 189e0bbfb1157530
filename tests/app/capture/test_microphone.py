"""The real capture path: PulseAudio, Qt, the file and the captions."""

import signal
import time
from contextlib import contextmanager

import numpy as np
import psutil
import pytest
import soundfile

from tests.support.clips import clip_samples, clip_text, word_error_rate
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


@pytest.mark.thorough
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


@pytest.mark.thorough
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


@pytest.mark.thorough
def test_a_call_is_in_step_follows_the_default_output_and_outlives_its_loss(sound, tmp_path):
    def pause(seconds):
        wait_for_audio(path, path.stat().st_size / 32000 + 2 * seconds)

    def wait_for_loopback(output):
        deadline = time.monotonic() + 60
        while not sound.is_recorded(f"{output}.monitor"):
            assert time.monotonic() < deadline
            pause(0.2)

    sound.plug_in("Desk")
    path = tmp_path / "call.wav"
    with listening(sound, "--call", "--record", path) as process:
        wait_for_loopback("room")
        pause(2)
        sound.play("check_a")
        pause(0.5)
        first = soundfile.info(path).frames
        (child,) = (one for one in psutil.Process(process.pid).children() if "loopback" in one.cmdline()[-1])
        child.kill()
        assert b"other side of the call is missing" in process.stderr.readline()
        pause(0.5)
        wait_for_loopback("room")
        sound.add_output("phones")
        wait_for_loopback("phones")
        sound.play("check_a", "phones")
        pause(0.5)
        children = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    assert process.returncode == 0 and not any(child.is_running() for child in children)
    near, far = soundfile.read(path)[0].T
    # The microphone heard the first clip too, as it does when a call is on loudspeakers.
    spectra = (np.fft.rfft(side[:first], 2 * first) for side in (near, far))
    lag = np.fft.irfft(next(spectra) * next(spectra).conj()).argmax()
    assert min(lag, 2 * first - lag) < 0.15 * 16000
    energy = (clip_samples("check_a") ** 2).sum()
    assert [(side**2).sum() / energy for side in (near, far)] == pytest.approx([1, 2], rel=0.1)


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
