import gzip
import json
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from stillvoice import Options, exports, join_recordings
from stillvoice.library import Library
from stillvoice.recognizers.recognizer import WindowResult
from stillvoice.runs.journal import Journal
from stillvoice_app.base.window_lock import WindowLock
from stillvoice_app.jobs.deleting import Deletion
from stillvoice_app.jobs.job import Job, State
from stillvoice_app.jobs.queue_file import QueueFile
from stillvoice_app.settings import Settings
from tests.support.command_line import names_in, run
from tests.support.media import silence, write_media
from tests.support.transcripts_to_edit import spoken, transcript_of

SECRET = transcript_of("zqsource met me there", "and gave zqpapers away")
OTHER = transcript_of("the weather is fine", "and will stay so")


def holders(folder, trace=b"zq"):
    def content(file):
        return gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()

    files = (file for file in folder.rglob("*") if file.is_file() and not file.name.endswith("-shm"))
    return {file.relative_to(folder).parts[0] for file in files if trace + b"source" in content(file)}


def leave_journal(media, transcript):
    media.write_bytes(b"sound")
    journal = Journal(media, Options(), "model")
    journal.open()
    journal.append(WindowResult(20.0, transcript.segments, "cpu", (), ()))
    journal.close(finished=False)


def take(home, name="Recording 2026-03-01 10.15.wav"):
    (home / "recordings").mkdir(exist_ok=True)
    (path := home / "recordings" / name).write_bytes(b"sound")
    return path


def killed(at, signal_name, *arguments):
    """Runs the command, which gets the signal when it first calls the method `at` of a library."""
    script = f"""
import os, signal, sys
from stillvoice.library import Library
from stillvoice_app.__main__ import main
def stopping(*arguments, real=Library.{at}, **options):
    real(*arguments, **options)
    os.kill(os.getpid(), signal.{signal_name})
Library.{at} = stopping
main()
"""
    command = [sys.executable, "-c", script, "library", *map(str, arguments)]
    assert abs(subprocess.run(command, check=False).returncode) % 128 == getattr(signal, signal_name)


@pytest.mark.thorough
@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
def test_no_copy_is_left_in_the_data_folder(home, tmp_path):
    with Library() as library:
        library.add(SECRET, media := take(home), "zqsource")
        library.add(OTHER, None)
        library.back_up()
    media.with_suffix(".captions").write_text("zqsource")
    leave_journal(media, transcript_of("zqsource, heard by another model"))
    exports.save_all(SECRET, home / "unsaved", "talk", ["json"])
    damaged = library.path.read_bytes().replace(b'"text":" the weather', b"?" * 20)
    library.path.write_bytes(damaged)
    assert run("library", "repair").status == 0
    library.path.write_bytes(damaged)
    killed("put", "SIGKILL", "repair")
    assert len(holders(home)) == 7
    assert "which a repair had kept" in run("library", "delete", "1").out
    assert holders(home) == set() and media.exists()


@pytest.mark.parametrize("change", ["none", "corrected", "rewritten", "replaced", "imported from subtitles"])
def test_a_rescued_copy_and_its_journal_are_known_by_their_text(home, tmp_path, change):
    for transcript, name in (SECRET, "a"), (OTHER, "b"):
        exports.save_all(transcript, home / "unsaved", "talk" if name == "a" else "talks", ["json"])
        leave_journal(tmp_path / f"{name}.wav", transcript)
    exports.save_all(replace(OTHER, duration=99.0), home / "unsaved", "talk", ["json"])
    with Library() as library:
        stored = replace(SECRET, duration=12.0) if change.startswith("imported") else SECRET
        library.add(stored, tmp_path / "a.wav" if change == "rewritten" else None, "talk")
        if change in ("corrected", "rewritten"):
            kept = SECRET.segments if change == "corrected" else ()
            library.save_edits(1, SECRET.segments, [*kept, spoken("No more.", 19)], 1)
        if change == "replaced":
            library.replace(1, transcript_of("Quite another text"))
    assert run("library", "delete", "1").status == 0
    assert holders(home) == set()
    assert sorted(names_in(home / "unsaved")) == ["talk (2).json", "talks.json"]
    assert len(names_in(home / "journals")) == 1


def test_only_a_recording_that_stillvoice_made_and_nothing_else_uses_is_deleted(home, tmp_path):
    shared, queued = take(home), take(home, "Recording 2026-03-01 10.15 (2).wav")
    own = [take(home, "Recording of Ann.wav"), shutil.copy(shared, tmp_path / shared.name)]
    QueueFile().save([Job(queued, Settings().recipe(), "again")])
    with Library() as library:
        for media in shared, shared, queued, *own:
            library.add(OTHER, media)
    result = run("library", "delete", "1", "3", "4", "5", "--recording")
    assert result.out.count("uses it") == 2 and result.out.count("did not record it") == 2
    assert all(path.exists() for path in (shared, queued, *own))
    assert run("library", "delete", "2", "9", "--recording").status and shared.exists()
    outcome = json.loads(run("library", "delete", "2", "--recording", "--json").out)
    assert outcome == {"deleted": [2], "recordings": [str(shared)]} and not shared.exists()


def test_its_jobs_leave_the_queue_and_others_keep_their_journals(home, tmp_path):
    leave_journal(media := tmp_path / "a.wav", OTHER)
    recipe, window = Settings().recipe(), WindowLock()
    paused = Job(media, recipe, "paused", state=State.PAUSED, started=1.0)
    QueueFile().save([Job(media, recipe, "zqsource", redo_of=1), paused])
    with Library() as library:
        library.add(OTHER, media)
    assert window.take() and "delete it there" in run("library", "delete", "1").err
    window.release()
    assert run("library", "delete", "1").status == 0
    assert [job.title for job in QueueFile().load()] == ["paused"] and names_in(home / "journals")


@pytest.mark.thorough
@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
def test_a_restore_or_backup_that_is_ended_leaves_no_copy(tmp_path, monkeypatch):
    with Library(tmp_path / "other" / "library.sqlite") as other:
        other.add(SECRET, None)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setitem(os.environ, "TMPDIR", str(scratch))
    killed("put", "SIGKILL", "restore", other.path)
    assert run("library", "restore", str(other.path)).status == 0
    killed("snapshot", "SIGTERM", "backup", "-o", scratch / "all.zip")
    assert not list(scratch.iterdir())


def test_a_recording_stays_while_it_is_a_part_of_another_transcripts(home):
    parts = [write_media(take(home, f"Recording 2026-03-01 1{n}.15.wav"), silence(1)) for n in (0, 1)]
    with Library() as library:
        alone = library.entry(library.add(SECRET, parts[0]))
        library.add(OTHER, join_recordings(parts))
        Deletion(library, [alone], []).carry_out(with_recordings=True)
    assert parts[0].exists()
