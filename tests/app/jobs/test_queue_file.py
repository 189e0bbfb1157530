import json
import shutil
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from stillvoice.editing.operations import Stretch
from stillvoice_app.base.wording import describe_failure
from stillvoice_app.gui import wording
from stillvoice_app.jobs.job import Job, State
from stillvoice_app.jobs.queue_file import QueueFile
from stillvoice_app.settings import Settings
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.storage import home
from tests.app.stored_json import FUZZ, JSON, sample
from tests.support.paths import FORMATS

ENGLISH = "Something unexpected went wrong (KeyError). Try again."
GERMAN = {
    "Something unexpected went wrong ({detail}).": "Etwas ist schiefgegangen ({detail}).",
    "Try again.": "Bitte erneut versuchen.",
}


def test_a_version_1_queue_opens_and_keeps_its_layout():
    shutil.copy(FORMATS / "queue-v1.json", home() / "queue.json")
    running, redo = QueueFile().load()
    assert (running.state, running.fraction, running.recipe.options.language) == (State.WAITING, 0.5, "de")
    assert (redo.state, redo.redo_of, redo.recipe.options.end) == (State.PAUSED, 7, 9.5)
    running.state = State.RUNNING
    QueueFile().save([running, redo])
    expected = sample("queue")
    for recipe in expected["recipes"]:
        recipe["options"]["speakers"] = "off"
    for job in expected["jobs"]:
        job["source"] = str(Path(job["source"]))
    assert json.loads((home() / "queue.json").read_bytes()) == expected


def test_a_name_that_is_not_text_stays_in_the_queue():
    QueueFile().save([Job(Path("odd\udcff.wav"), Settings().recipe(), "odd")])
    assert [job.media for job in QueueFile().load()] == [Path("odd\udcff.wav")]


def test_one_bad_job_loses_only_itself():
    stored = sample("queue")
    stored["jobs"][0]["state"] = "melted"
    (home() / "queue.json").write_text(json.dumps(stored))
    file = QueueFile()
    assert [job.redo_of for job in file.load()] == [7] and "1 of its 2 jobs" in file.problem


@FUZZ
@given(st.data(), JSON)
def test_any_queue_file_loads_or_is_reported(data, value):
    stored = sample("queue")
    part = data.draw(st.sampled_from([stored, stored["jobs"][0], stored["recipes"][0]["options"]]))
    part[data.draw(st.sampled_from(list(part)))] = value
    (home() / "queue.json").write_text(json.dumps(stored))
    file = QueueFile()
    jobs = file.load()
    assert file.problem or len(jobs) == len(stored["jobs"])
    assert all(wording.phase(job) for job in jobs)


def test_a_passage_keeps_its_feeds_through_a_restart_and_other_settings():
    recipe = Settings(speakers="tracks").recipe().with_options(start=1, end=4)
    QueueFile().save([Job(Path("call.mkv"), recipe, "call", 1, stretches=(Stretch(1, 4, 2),))])
    (job,) = QueueFile().load()
    assert [(stretch.start, stretch.end, stretch.feed) for stretch in job.stretches] == [(1, 4, 2)]
    retried = job.recipe.following(Settings().recipe(), Settings(speakers="auto").recipe())
    assert retried.options.speakers == "tracks"


def test_a_stored_passage_of_two_channels_opens():
    shutil.copy(FORMATS / "queue-v1-stretches.json", home() / "queue.json")
    (job,) = QueueFile().load()
    assert (job.redo_of, job.stretches) == (7, (Stretch(1, 3, 1), Stretch(2.5, 4, 2)))


def test_a_failure_is_stored_in_english_and_shown_in_the_language_of_the_next_launch(add_catalogue):
    failed = Job(Path("a.wav"), Settings().recipe(), phrase("Untitled"), message=describe_failure(KeyError()))
    QueueFile().save([failed])
    (stored,) = json.loads((home() / "queue.json").read_bytes())["jobs"]
    assert (stored["title"], stored["message"]) == ("Untitled", ENGLISH)
    (job,) = QueueFile().load()
    shown = add_catalogue("de", GERMAN).shown(job.message)
    assert shown == "Etwas ist schiefgegangen (KeyError). Bitte erneut versuchen."


def test_a_stored_failure_with_its_phrase_opens(add_catalogue):
    shutil.copy(FORMATS / "queue-v1-phrase.json", home() / "queue.json")
    (job,) = QueueFile().load()
    assert (job.state, job.message) == (State.FAILED, ENGLISH)
    assert add_catalogue("de", GERMAN).shown(job.message).startswith("Etwas ist schiefgegangen (KeyError).")


@FUZZ
@given(JSON)
def test_a_phrase_that_is_not_understood_leaves_the_english(value):
    stored = sample("queue")
    stored["jobs"][0] |= {"message": ENGLISH, "phrase": value}
    (home() / "queue.json").write_text(json.dumps(stored))
    file = QueueFile()
    assert file.load()[0].message == ENGLISH and not file.problem
