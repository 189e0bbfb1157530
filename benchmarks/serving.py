"""What `stillvoice serve` adds to a clip's time, and how it stands up to many unruly clients."""

import argparse
import http.client
import io
import random
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import openai
import psutil
import soundfile

from benchmarks import machine, report
from benchmarks.latency import SETTLE_SECONDS
from stillvoice import Engine, Options
from stillvoice.audio import SAMPLE

CLIP_SECONDS = 5
CLIENTS = 8
#: Each clip has a word that the other lacks, which shows that an answer went to the right client.
CLIPS = {"garden": SAMPLE.with_stem("check_a"), "water": SAMPLE.with_stem("check_b")}
FORMATS = ("json", "text", "srt", "vtt", "verbose_json", "stream")
SHARES = {"good": 70, "bad file": 15, "hang-up": 15}
_KEY = "sk-benchmark"
_FILE_HEAD = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="a.flac"\r\n\r\n'


@dataclass
class Server:
    client: openai.OpenAI
    process: psutil.Process
    #: How long the last good request took.
    wait: float = 0.0

    def transcribe(self, file, **fields):
        return self.client.audio.transcriptions.create(file=file, model="whisper-1", language="en", **fields)

    def holdings(self) -> list[str]:
        """The memory and the open files of the server, then of its worker."""
        return [
            str(figure)
            for each in (self.process, *self.process.children())
            for figure in (
                round(each.memory_info().rss / 1e6),
                each.num_handles() if psutil.WINDOWS else each.num_fds(),
            )
        ]


@contextmanager
def serving(model: str) -> Iterator[Server]:
    command = [machine.stillvoice_command(), "serve", "--port", "0", "--model", model, "--device", "cpu"]
    environment = machine.child_environment(STILLVOICE_API_KEY=_KEY)
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            if not (line := process.stdout.readline()):
                raise SystemExit("The server did not start.")
            direct = openai.DefaultHttpxClient(trust_env=False)
            client = openai.OpenAI(base_url=line.split()[1], api_key=_KEY, max_retries=0, http_client=direct)
            yield (server := Server(client, psutil.Process(process.pid)))
            spent = (sum(each.cpu_times()[:2]) for each in (server.process, *server.process.children()))
            report.progress(f"The server and its worker took {sum(spent):.0f} s of CPU time.")
        finally:
            process.terminate()


def measure_delay(server: Server, model: str, rounds: int) -> None:
    samples, rate = soundfile.read(SAMPLE)
    with tempfile.TemporaryDirectory() as folder, Engine(model, "cpu") as engine:
        soundfile.write(clip := Path(folder, "clip.wav"), samples[: CLIP_SECONDS * rate], rate)
        ways = {
            "A loaded `Engine`": lambda: engine.transcribe(clip, Options(language="en")).result().text,
            "The server": lambda: server.transcribe(clip).text,
        }
        if len({way() for way in list(ways.values()) * 2}) != 1:
            raise SystemExit("The server and the engine gave different texts.")
        times: dict[str, list[float]] = {name: [] for name in ways}
        for name in list(ways) * rounds:
            time.sleep(SETTLE_SECONDS)
            began = time.perf_counter()
            ways[name]()
            times[name].append(1000 * (time.perf_counter() - began))
    times["Difference in each round"] = [b - a for a, b in zip(*times.values(), strict=True)]
    print(f"Model: {model}; a WAV file of {CLIP_SECONDS} s, language given; {rounds} rounds.\n")
    report.print_table(
        ["Way", "Median ms", "Most ms"],
        [[name, f"{statistics.median(each):.0f}", f"{max(each):.0f}"] for name, each in times.items()],
    )


def send_good(server: Server, chance: random.Random) -> bool:
    word, format, began = chance.choice(list(CLIPS)), chance.choice(FORMATS), time.perf_counter()
    if format == "stream":
        *_, answer = server.transcribe(CLIPS[word], stream=True)
    else:
        answer = server.transcribe(CLIPS[word], response_format=format)
    server.wait = time.perf_counter() - began
    return word in getattr(answer, "text", answer)


def send_bad_file(server: Server, chance: random.Random) -> bool:
    content = chance.choice([b"", b"No sound. " * 5000, b"<html></html>", SAMPLE.read_bytes()[:30]])
    try:
        server.transcribe(("bad.flac", io.BytesIO(content)))
    except openai.BadRequestError:
        return True
    return False


def hang_up(server: Server, chance: random.Random) -> bool:
    """Half of them during the upload, and the others at any moment of the wait or the work."""
    form, url = _FILE_HEAD + CLIPS["water"].read_bytes() + b"\r\n--cut--\r\n", server.client.base_url
    headers = {
        "Authorization": f"Bearer {_KEY}",
        "Content-Type": "multipart/form-data; boundary=cut",
        "Content-Length": str(len(form)),
    }
    with closing(http.client.HTTPConnection(url.host, url.port)) as connection:
        sent = chance.choice([form, form[: len(form) // 2]])
        connection.request("POST", "/v1/audio/transcriptions", sent, headers)
        time.sleep(chance.uniform(0, server.wait))
    return True


def measure_load(server: Server, model: str, requests: int) -> None:
    senders = {"good": send_good, "bad file": send_bad_file, "hang-up": hang_up}

    def send(number: int) -> tuple[str, bool]:
        chance = random.Random(number)
        (kind,) = chance.choices(list(SHARES), list(SHARES.values()))
        try:
            return kind, senders[kind](server, chance)
        except (openai.APIError, OSError) as error:
            report.progress(f"Request {number}, {kind}: {error}")
            return kind, False

    outcomes: Counter[tuple[str, bool]] = Counter()
    rows = []
    with ThreadPoolExecutor(CLIENTS) as clients:
        for first in range(0, requests, 100):
            outcomes.update(clients.map(send, range(first, last := min(first + 100, requests))))
            time.sleep(1)  # A job that was cancelled last may still be ending.
            rows.append([str(last), *server.holdings()])
    print(f"Model: {model}; {CLIENTS} clients.\n")
    report.print_table(
        ["Request", "As it should", "Otherwise"],
        [[kind, str(outcomes[kind, True]), str(outcomes[kind, False])] for kind in SHARES],
    )
    report.print_table(["After", "Server MB", "Its open files", "Worker MB", "Its open files"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("delay", "load"))
    parser.add_argument("--model", default="tiny")
    parser.add_argument("--rounds", type=int, default=20, help="for delay")
    parser.add_argument("--requests", type=int, default=500, help="for load")
    args = parser.parse_args()
    report.print_setup()
    with serving(args.model) as server:
        if args.what == "delay":
            measure_delay(server, args.model, args.rounds)
        else:
            measure_load(server, args.model, args.requests)


if __name__ == "__main__":
    main()
