"""The accelerator's child process with the CPU standing in for an NPU, and with faults on request.

It runs the NPU profile's real graphs. The tests steer it through files in the folder STAND_IN names.
"""

import json
import os
import signal
import time
from dataclasses import replace
from pathlib import Path


def main():
    from stillvoice.recognizers.accelerator import serve

    take_pipes = serve.take_pipes

    def take_pipes_and_stand_in():
        pipes = take_pipes()
        StandIn(Path(os.environ["STAND_IN"])).install()
        return pipes

    print("A start-up hook's chatter", end="", flush=True)
    serve.take_pipes = take_pipes_and_stand_in
    serve.main()


class StandIn:
    def __init__(self, folder):
        self.folder = folder
        self.orders = json.loads((folder / "orders.json").read_bytes())
        self.windows = 0
        self.checking = self.on_device = False
        self.log("started", os.getpid())

    def log(self, event, detail=""):
        with (self.folder / "log").open("a") as file:
            file.write(f"{event} {detail}\n")

    def install(self):
        from stillvoice.recognizers.accelerator import host, preparation, self_check, speaker_check
        from stillvoice_models.devices import discovery, memory
        from stillvoice_models.runtime import compiler, inference
        from stillvoice_models.speakers.network import SpeakerNetwork
        from stillvoice_models.whisper import encoder

        discovery.find = self.find
        memory.free_bytes = lambda: 10**8 if (self.folder / "memory is short").exists() else 10**11
        preparation.MEMORY_WAIT_SECONDS = self.orders.get("memory_wait", 300)
        wrap(speaker_check, "require_same_voices", self.check)
        wrap(SpeakerNetwork, "features", self.features)
        wrap(compiler.Compiler, "compile", self.compile)
        wrap(self_check, "require_right_text", self.check)
        wrap(host._Host, "run", self.run)
        wrap(encoder.Encoder, "encode", self.encode)
        wrap(encoder.Encoder, "start_ahead", self.encode)
        wrap(inference, "run", self.infer)
        wrap(host, "serve", self.serve)

    def serve(self, real, parent):
        self.parent = parent
        real(parent)

    def find(self, name):
        from stillvoice.errors import DeviceError
        from stillvoice_models.devices.discovery import Device
        from tests.support.npu import PROFILES

        self.strike("discovery")
        if name == self.orders.get("missing"):
            raise DeviceError(f"No {name.upper()} was found.")
        profile = replace(
            PROFILES[self.orders.get("through", "cpu")], name=name, runs_lstm=self.orders.get("lstm", True)
        )
        return Device(profile, "Stand-in", (("driver", self.orders.get("driver", "1")),))

    def compile(self, real, compiler, graph):
        if compiler.profile.name != "cpu":
            self.log("compiling", graph.name)
            while (self.folder / "hold").exists():
                time.sleep(0.02)
            self.strike("compile")
        return real(compiler, graph)

    def check(self, real, *arguments):
        self.log("checking")
        self.checking = True
        real(*arguments)
        self.checking = False

    def run(self, real, host, work, job):
        self.log("heard", len(job.languages))
        self.windows = 0
        real(host, work, job)

    def encode(self, real, encoder, mel, *rest):
        self.on_device = encoder._compiler.profile.name != "cpu"
        if self.on_device:
            self.windows += 1
            if self.due("check") == "garbage":
                mel = mel[:, ::-1]
            if self.due("check") == "leak":
                # Part of the clip before stays in the buffer.
                mel, self.last = 0.7 * mel + 0.3 * getattr(self, "last", mel), mel
        real(encoder, mel, *rest)

    def features(self, real, network, energies):
        if network.device != "cpu":
            self.log("voices")
            self.strike("check" if self.checking else "block")
            if self.due("check") == "garbage":
                energies = energies[:, ::-1]
        return real(network, energies)

    def infer(self, real, request, bound, *rest):
        real(request, bound, *rest)
        if not bound and self.on_device:
            place = "check" if self.checking else f"window {self.windows}"
            if self.due(place) == "nan":
                request.get_tensor("logits").data[0, 0, 7] = float("nan")
            self.strike(place)

    def due(self, place):
        return self.orders.get("fault") if self.orders.get("at") == place else None

    def strike(self, place):
        match self.due(place):
            case "exception":
                raise RuntimeError("Exception from src/infer_request.cpp:224:\nZE_RESULT_ERROR_UNKNOWN")
            case "memory":
                raise RuntimeError("Exception from src/core.cpp:109:\nstd::bad_alloc")
            case "killed":
                os.kill(os.getpid(), signal.SIGKILL)
            case "lost":
                raise RuntimeError("Exception from src/infer_request.cpp:224:\nZE_RESULT_ERROR_DEVICE_LOST")
            case "abort":
                if os.name == "posix":
                    import resource

                    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                os.abort()
            case "hang":
                # Shortened only now, so that a slow test machine is not taken for a hang.
                self.parent.promise(0.5, compiling=place == "compile")
                time.sleep(600)


def wrap(owner, name, wrapper):
    real = getattr(owner, name)
    setattr(owner, name, lambda *arguments: wrapper(real, *arguments))
