"""The rounds of the crash test. Each sets up some work, does it again after each kill, and checks it."""

import json
import shutil
import zipfile

import soundfile

from stillvoice import Engine, exports
from stillvoice.library import Library, repair
from stillvoice.library.backup import Backup
from stillvoice_app.cli import main
from stillvoice_app.jobs.job import Job
from stillvoice_app.jobs.queue_file import QueueFile
from stillvoice_app.settings import Settings, SettingsFile
from stillvoice_models.base.storage import home
from tests.crashes import window
from tests.support.clips import clip_samples
from tests.support.transcripts_to_edit import transcript_of

SETTINGS = Settings(model="tiny", device="cpu", detect_language=False, preset="fast")
#: Two of one name, and one that takes two windows; with the names that their results get, in this order.
RECORDINGS = {"a/talk.wav": "talk", "b/talk.wav": "talk (2)", "c/long.wav": "long"}
OLD, NEW = transcript_of("the old text"), transcript_of("the new text", "in two parts")


def prepare(folder):
    """The recordings, their transcripts, and their finished journals."""
    sounds = clip_samples("check_a"), clip_samples("check_b"), clip_samples("numbered")[: 40 * 16000]
    with Engine("tiny", "cpu") as engine:
        for (name, stem), samples in zip(RECORDINGS.items(), sounds, strict=True):
            (path := folder / "in" / name).parent.mkdir(parents=True)
            soundfile.write(path, samples, 16000)
            job = engine.transcribe(path, SETTINGS.recipe().options, resume=True)
            job.keep_journal = True
            exports.save(job.result(), folder / "json" / f"{stem}.json")
    (home() / "journals").rename(folder / "journals")


def visible(folder):
    return {path.name: path for path in folder.glob("[!.]*")}


def require_whole(path, text):
    if path.suffix == ".docx":
        with zipfile.ZipFile(path) as document:
            assert document.testzip() is None and "word/document.xml" in document.namelist()
    elif path.suffix == ".json":
        exports.load(path)
    else:
        assert path.stat().st_size if text is None else path.read_bytes() == text, f"{path} is not whole"


def settings_are_whole():
    file = SettingsFile()
    return file.load().model == "tiny" and not file.problem


class Round:
    #: The targets and phases to kill in.
    places = ()
    #: The chance of the kill each time that its phase begins, so that it can come at a later file too.
    odds = 0.7
    formats = ("txt", "srt")

    def __init__(self, folder, chance):
        self.folder, self.chance, self.out = folder, chance, folder / "out"
        self.transcripts = {
            stem: exports.load(folder / "json" / f"{stem}.json") for stem in RECORDINGS.values()
        }
        self._saved = set()
        self.out.mkdir()
        self.set_up()

    def set_up(self):
        pass

    def check_exports(self, finished):
        expected = {
            f"{stem}.{name}": None if name == "docx" else exports.render(transcript, name)
            for stem, transcript in self.transcripts.items()
            for name in self.formats
        }
        found = visible(self.out)
        assert set(found) <= set(expected), f"doubled: {sorted(found)}"
        for name, path in found.items():
            require_whole(path, expected[name])
        # A file whose job has not saved all its formats is taken back and saved again.
        whole = {stem for stem in self.transcripts if all(f"{stem}.{name}" in found for name in self.formats)}
        assert self._saved <= whole and (not finished or set(found) == set(expected)), (
            f"lost: {sorted(found)}"
        )
        self._saved = whole

    def check_journals(self, log):
        """Each window that was written is there, unless its job has got as far as releasing it."""
        written = sum(line[0] == "leave" and line[2] == "writing the journal" for line in log)
        if not any(line[2:3] == ["releasing the journal"] for line in log):
            lines = sum(path.read_bytes().count(b"\n") - 1 for path in home().glob("journals/*.jsonl"))
            assert lines >= written, "a journal lost a window"

    def library(self):
        """A copy, so that the program itself meets the files as the kill left them."""
        shutil.rmtree(copy := self.folder / "copy", ignore_errors=True)
        shutil.copytree(home(), copy, ignore=lambda _, names: set(names) & {"models", "journals"})
        assert repair.count_if_sound(copy / "library.sqlite") is not None, "the library is damaged"
        return Library(copy / "library.sqlite")


class Export(Round):
    places = (("command line", "exporting"),)
    formats = ("txt", "srt", "docx")

    def run(self):
        assert (
            main(
                ["export", str(self.folder / "json"), "--format", ",".join(self.formats), "-o", str(self.out)]
            )
            == 0
        )

    def check(self, log, finished):
        self.check_exports(finished)


class Transcribe(Round):
    places = tuple(
        ("command line", phase)
        for phase in ("loading the model", "compiling", "transcribing", "transcribing", "writing the journal")
    )

    def run(self):
        flags = "--model tiny --device cpu --language en --preset fast --format txt,srt -o"
        assert main(["transcribe", str(self.folder / "in"), *flags.split(), str(self.out)]) == 0

    def check(self, log, finished):
        self.check_exports(finished)
        self.check_journals(log)


class FinishTranscribing(Transcribe):
    """Starts from finished journals, which spares the compiling and the decoding."""

    places = tuple(
        ("command line", phase) for phase in ("transcribing", "exporting", "releasing the journal")
    )

    def set_up(self):
        shutil.copytree(self.folder / "journals", home() / "journals")


class Repair(Round):
    places = (("command line", "repairing"), ("command line", "swapping in the repair"))
    odds = 1.0

    def set_up(self):
        with Library() as library:
            for stem, transcript in self.transcripts.items():
                library.add(transcript, None, stem)
            self.expected = window.texts(library)
        with library.path.open("r+b") as file:
            file.write(bytes(100))

    def run(self):
        assert main(["library", "repair"]) == 0

    def check(self, log, finished):
        shutil.rmtree(copy := self.folder / "copy", ignore_errors=True)
        shutil.copytree(home(), copy, ignore=lambda _, names: set(names) & {"models"})
        if repair.count_if_sound(path := copy / "library.sqlite") is None:
            assert not finished and not repair.repair(path).losses
        with Library(path) as library:
            assert window.texts(library) == self.expected


class Jobs(Round):
    places = (
        *(
            ("worker", phase)
            for phase in ("compiling", "transcribing", "transcribing", "writing the journal")
        ),
        ("window", "following a job"),
    )

    def set_up(self):
        """The second job replaces a transcript."""
        settings = Settings(
            **{**vars(SETTINGS), "export_formats": self.formats, "export_folder": str(self.out)}
        )
        SettingsFile().save(settings)
        jobs = [Job(self.folder / "in" / name, settings.recipe(), stem) for name, stem in RECORDINGS.items()]
        with Library() as library:
            jobs[1].redo_of = library.add(OLD, jobs[1].media, jobs[1].title)
        QueueFile().save(jobs)

    def run(self):
        window.use(lambda parts: window.follow_jobs(parts))

    def check(self, log, finished):
        self.check_exports(finished)
        self.check_journals(log)
        jobs = (file := QueueFile()).load()
        assert not file.problem and settings_are_whole()
        assert all(job.state.going for job in jobs) and not (finished and jobs), [job.message for job in jobs]
        waiting, expected = (
            {job.title for job in jobs},
            {stem: t.text for stem, t in self.transcripts.items()},
        )
        with self.library() as library:
            stored = {entry.title: library.load(entry.id).text for entry in library.entries()}
            assert len(stored) == len(library.entries()) and set(stored) <= set(expected), "doubled"
            for title, text in expected.items():
                assert stored.get(title) == text or (
                    title in waiting and stored.get(title) in (None, OLD.text)
                )
            library.swap_back(1)
            assert library.load(1).text == OLD.text, "the replaced text is lost"
        assert not (finished and list(home().glob("journals/*.jsonl"))), "a journal was left behind"


class FinishJobs(Jobs):
    places = (
        *(
            ("worker", phase)
            for phase in ("loading the model", "filing", "filing", "releasing the journal", "exporting")
        ),
        *(("window", phase) for phase in ("saving the queue", "following a job", "taking a result")),
    )

    def set_up(self):
        super().set_up()
        shutil.copytree(self.folder / "journals", home() / "journals")


class Edit(Round):
    odds = 0.9
    places = tuple(
        ("window", phase)
        for phase in (
            "starting", "typing", "saving edits", "saving edits", "saving edits", "replacing", "deleting",
            "backing up", "exporting", "closing",
        )
    )  # fmt: skip

    def set_up(self):
        SettingsFile().save(SETTINGS)
        with Library() as library:
            library.add(self.transcripts["long"], None, "edited")
            library.replace(library.add(OLD, None, "swapped"), NEW)
            for number in range(10):
                library.add(self.transcripts["talk"], None, f"spare {number}")
            self.held = window.texts(library)

    def run(self):
        swapped = [[segment.text for segment in text.segments] for text in (OLD, NEW)]
        window.use(lambda parts: window.edit(parts, self.chance, self.out, swapped))

    def check(self, log, finished):
        allowed = [self.held]
        for kind, *fields in log:
            allowed = [*allowed, fields[0]] if kind == "may" else allowed[-1:] if kind == "holds" else allowed
        with self.library() as library:
            self.held = window.texts(library)
            assert self.held in allowed, f"lost or garbled: {json.dumps([self.held, allowed])}"
            backup, ids = Backup(library.path), {entry.id for entry in library.entries()}
            assert all(entry_id in ids and backup.read(entry_id) for entry_id in backup.held().values())
        assert settings_are_whole()
        for _, name, text in (line for line in log if line[0] == "exporting"):
            found = visible(self.out / name)
            for path in found.values():
                require_whole(path, text.encode() if path.suffix == ".txt" else None)
            assert ["exported", name] not in log or len(found) == len(exports.FORMATS)


#: With how often each is chosen. A round that decodes costs ten times as much as the others.
ROUNDS = {Export: 3, Transcribe: 1, FinishTranscribing: 4, Repair: 3, Jobs: 1, FinishJobs: 4, Edit: 8}
