"""A private PulseAudio whose microphones hear what is played into a null sink."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
import soundfile

from tests.support.clips import clip_samples


class SoundServer:
    """Qt connects to its sound server once, so each test uses it from a new process, with `environment`."""

    def __enter__(self):
        if not all(map(shutil.which, ("pulseaudio", "pactl", "paplay"))):
            pytest.skip("PulseAudio is not installed.")
        # Not tmp_path: a socket's path must be short.
        self._folder = Path(tempfile.mkdtemp(prefix="pulse"))
        socket = self._folder / "socket"
        self.environment = {
            "PULSE_SERVER": f"unix:{socket}",
            "PULSE_RUNTIME_PATH": str(self._folder),
            "PULSE_STATE_PATH": str(self._folder),
            "PULSE_COOKIE": str(self._folder / "cookie"),
            # Qt prefers PipeWire, and would find the desktop's real microphone there.
            "PIPEWIRE_RUNTIME_DIR": str(self._folder),
            "XDG_RUNTIME_DIR": str(self._folder),
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
        }
        self._processes = []
        self._start(
            *("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--disable-shm", "--realtime=no"),
            *("-L", f"module-native-protocol-unix socket={socket} auth-anonymous=1"),
            *("-L", "module-null-sink sink_name=room rate=48000 channels=2 norewinds=1"),
        )
        deadline = time.monotonic() + 30
        while self._control("info", check=False).returncode:
            if time.monotonic() > deadline:
                self.__exit__()
                pytest.fail("PulseAudio did not start.")
            time.sleep(0.05)
        return self

    def __exit__(self, *_):
        for process in self._processes:
            process.kill()
            process.wait()
        shutil.rmtree(self._folder, ignore_errors=True)

    def plug_in(self, name):
        """Qt hides a sink's monitor, so the microphone is a source remapped from it."""
        settings = (
            "master=room.monitor",
            f"source_name={name}",
            f"source_properties=device.description={name}",
        )
        return self._control("load-module", "module-remap-source", *settings).stdout.strip()

    def add_output(self, name):
        """It becomes the default, and no microphone hears it."""
        self._control("load-module", "module-null-sink", f"sink_name={name}", "rate=44100", "norewinds=1")
        self._control("set-default-sink", name)

    def is_recorded(self, source):
        """By a program, and not just by a microphone that is remapped from it."""
        sources, streams = (
            [line.split("\t") for line in self._control("list", "short", kind).stdout.splitlines()]
            for kind in ("sources", "source-outputs")
        )
        number = next(fields[0] for fields in sources if fields[1] == source)
        return any(fields[1] == number and "native" in fields[3] for fields in streams)

    def unplug(self, microphone):
        self._control("unload-module", microphone)

    def play(self, clip, output="room"):
        """Returns when the clip has been heard."""
        assert self.start_playing(clip_samples(clip), output).wait(60) == 0

    def start_playing(self, samples, output="room", *options):
        path = self._folder / "clip.wav"
        soundfile.write(path, samples, 16000)
        return self._start("paplay", f"--device={output}", *options, path)

    def _start(self, *command):
        environment = {**os.environ, **self.environment}
        self._processes.append(subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL))
        return self._processes[-1]

    def _control(self, *arguments, check=True):
        environment = {**os.environ, **self.environment}
        return subprocess.run(
            ["pactl", *arguments], env=environment, capture_output=True, text=True, check=check
        )
