"""In a process under test: noting which phase it is in, and having it killed in the chosen one."""

import ctypes
import functools
import json
import os
import pkgutil
import random
import signal
import time

SHARED = {
    "loading the model": "stillvoice.recognizers.loading:Recognizers.for_job",
    "compiling": "stillvoice_models.runtime.compiler:Compiler.compile",
    "writing the journal": "stillvoice.runs.journal:Journal._write",
    "exporting": "stillvoice.exports.receipts:Receipt.save",
}
#: For each target, the function that each phase stands for.
PHASES = {
    "command line": {
        **SHARED,
        "transcribing": "stillvoice.runs.transcription:Transcription.result",
        "releasing the journal": "stillvoice.runs.journal:Journal.discard",
        "repairing": "stillvoice.library.repair:repair",
        "swapping in the repair": "stillvoice.library.database:put_repaired_in_place",
        "finishing": "stillvoice_app.cli.output:Output.finish",
    },
    "worker": {
        **SHARED,
        "transcribing": "stillvoice_app.processes.transcribing:_run",
        "filing": "stillvoice_app.processes.transcribing:file_transcript",
        "releasing the journal": "stillvoice_app.processes.transcribing:_discard_journals",
    },
    "window": {
        "starting": "stillvoice_app.gui.main_window:MainWindow.__init__",
        "saving the queue": "stillvoice_app.jobs.queue:JobQueue._save",
        "following a job": "tests.crashes.window:follow_jobs",
        "taking a result": "stillvoice_app.jobs.queue:JobQueue._on_end",
        "typing": "tests.crashes.window:type_something",
        "saving edits": "stillvoice_app.gui.review.documents.open_documents:_save",
        "replacing": "stillvoice.library.entries:Library.swap_back",
        "deleting": "stillvoice.library.entries:Library.delete",
        "backing up": "stillvoice.library.entries:Library.back_up",
        "exporting": "stillvoice_app.gui.review.export.exporting:save_all",
        "closing": "stillvoice_app.gui.main_window:MainWindow.shut_down",
    },
}


def note(*fields):
    """One line in the log that outlives the process."""
    log = os.open(os.environ["CRASH_LOG"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    os.write(log, json.dumps(fields).encode() + b"\n")
    os.close(log)


def kill_in(seconds):
    """A timer of the kernel's, so that SIGKILL can come in the midst of any call, a fraction of a ms on."""
    libc, timer = ctypes.CDLL(None), ctypes.c_void_p()
    event = (ctypes.c_int * 16)(0, 0, signal.SIGKILL)
    assert libc.timer_create(time.CLOCK_MONOTONIC, event, ctypes.byref(timer)) == 0
    assert (
        libc.timer_settime(timer, 0, (ctypes.c_long * 4)(0, 0, *divmod(int(seconds * 1e9) + 1, 10**9)), None)
        == 0
    )


def watch(target):
    plan = json.loads(os.environ["CRASH_PLAN"])
    chance = random.Random(plan["seed"])

    def watched(phase, function):
        @functools.wraps(function)
        def call(*arguments, **named):
            note("enter", target, phase, os.getpid(), began := time.monotonic())
            if [target, phase] == plan["where"] and chance.random() < plan["odds"]:
                plan["where"] = None
                note("armed", os.getpid())
                kill_in(plan["delay"])
            try:
                return function(*arguments, **named)
            finally:
                note("leave", target, phase, os.getpid(), time.monotonic() - began)

        return call

    for phase, name in PHASES[target].items():
        module, _, path = name.partition(":")
        owner, _, attribute = path.rpartition(".")
        holder = pkgutil.resolve_name(f"{module}:{owner}")
        setattr(holder, attribute, watched(phase, getattr(holder, attribute)))


def serve():
    from stillvoice_app.processes import serve

    watch("worker")
    serve.main()
