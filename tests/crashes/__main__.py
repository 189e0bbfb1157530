"""Kills the command line, the worker and the window at random moments, and checks what each kill leaves.

    python -m tests.crashes [--kills 1000] [--seed 1]

It needs Linux. The command line and the window are forked from this process, which spares them their
imports; the worker starts as it always does. The seed fixes the choices, though not the exact instants.
"""

import argparse
import ctypes
import importlib
import json
import os
import random
import resource
import shutil
import signal
import statistics
import sys
import tempfile
import traceback
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

from tests.crashes import phases, rounds

MOST_KILLS_A_ROUND = 8
STUCK_SECONDS = 600
_PR_SET_CHILD_SUBREAPER = 36
_WARM = (
    "stillvoice.runs.run",
    "stillvoice.recognizers.whisper.recognizer",
    "stillvoice_app.gui.review.pane",
    "docx",
)


def in_a_child(folder, work):
    """Returns whether it was killed, once every process that it started has ended too."""
    if not (pid := os.fork()):
        try:
            signal.alarm(STUCK_SECONDS)
            for stream in (1, 2):
                os.dup2(os.open(folder / "output", os.O_WRONLY | os.O_CREAT | os.O_APPEND), stream)
            work()
            os._exit(0)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    with suppress(ChildProcessError):
        while True:
            os.wait()
    assert status in (0, -signal.SIGKILL), f"status {status}: {(folder / 'output').read_text()[-3000:]}"
    return bool(status)


def place_of_death(log, victim):
    """The innermost phase that the process had not left."""
    entered = []
    for kind, *fields in log:
        if kind == "enter" and fields[2] == victim:
            entered.append(fields[1])
        elif kind == "leave" and fields[2] == victim:
            entered.remove(fields[1])
    return entered[-1] if entered else "between phases"


class Trial:
    def __init__(self, folder, seed):
        self.folder, self.chance = folder, random.Random(seed)
        self.kills, self.rounds = Counter(), 0
        self._durations = defaultdict(list)

    def play(self, kind, most):
        """One round: up to `most` kills, and then a run to its end."""
        for path in [self.folder / "out", *(self.folder / "home").iterdir()]:
            if path.name != "models" and path.exists():
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        work = kind(self.folder, random.Random())
        for left in range(most, -1, -1):
            where = self.chance.choice(kind.places) if left else None
            log, died, finished = self._run(work, where)
            if died:
                self.kills[where[0], died] += 1
            work.check(log, finished)
            if finished:
                break
        assert finished
        self.rounds += 1

    def _run(self, work, where):
        """The log, the phase in which the kill came if it did, and whether the work is finished."""
        target = work.places[0][0].replace("worker", "window")
        usual = statistics.median(self._durations[type(work), where] or [0.005])
        plan = {
            "where": where,
            "delay": self.chance.random() * usual,
            "odds": work.odds,
            "seed": self.chance.random(),
        }
        os.environ["CRASH_PLAN"] = json.dumps(plan)
        work.chance.seed(plan["seed"])
        for name in ("log", "output"):
            (self.folder / name).write_text("")
        killed = in_a_child(self.folder, lambda: (phases.watch(target), work.run()))
        log = [json.loads(line) for line in (self.folder / "log").read_text().split("\n")[:-1]]
        for line in log:
            if line[0] == "leave":
                self._durations[type(work), (line[1], line[2])].append(line[4])
        if not killed and ["worker killed"] not in log:
            return log, None, True
        victim = next(line[1] for line in log if line[0] == "armed")
        # A command that has said that it finished is not run again.
        return log, place_of_death(log, victim), ["enter", target, "finishing"] in (line[:3] for line in log)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args(arguments)
    folder = Path(tempfile.mkdtemp(prefix="crashes"))
    print(f"Working in {folder}, which is kept if a check fails.", flush=True)
    os.environ |= {"STILLVOICE_HOME": str(folder / "home"), "CRASH_LOG": str(folder / "log")}
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)  # so that a killed window's worker is waited for
    for module in _WARM:
        importlib.import_module(module)
    in_a_child(folder, lambda: rounds.prepare(folder))
    trial, turns = Trial(folder, args.seed), []
    for kind in rounds.ROUNDS:  # without a kill, to learn how long its phases take
        trial.play(kind, 0)
    while (left := args.kills - trial.kills.total()) > 0:
        turns = turns or trial.chance.sample(
            list(rounds.ROUNDS), sum(rounds.ROUNDS.values()), counts=rounds.ROUNDS.values()
        )
        trial.play(turns.pop(), min(left, MOST_KILLS_A_ROUND))
        print(f"{trial.kills.total()} kills", end="\r", file=sys.stderr, flush=True)
    print("| Target | Phase | Kills |\n|---|---|---|")
    for (target, phase), count in sorted(trial.kills.items()):
        print(f"| {target} | {phase} | {count} |")
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    seconds = sum(usage.ru_utime + usage.ru_stime for usage in usages)
    print(f"\n{args.kills} kills in {trial.rounds} rounds lost, doubled and damaged nothing.")
    print(f"They took {seconds:.0f} s of CPU time, or {seconds / args.kills:.2f} s a kill.")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
