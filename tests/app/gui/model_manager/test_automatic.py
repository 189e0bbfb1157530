"""The automatic choice of model, on computers that have only some. The tests speak for the workers."""

import shutil
from dataclasses import replace

import pytest
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QLabel, QMessageBox

from stillvoice import Notice
from stillvoice_app.gui.controllers.again_dialog import AgainDialog
from stillvoice_app.gui.widgets.messages import Kind
from stillvoice_app.jobs.job import State
from stillvoice_app.processes.client import Worker
from stillvoice_app.processes.messages import ChangeModel, Done, Failed, ModelList, Status, Stopped
from stillvoice_models.base.storage import home
from stillvoice_models.store import inventory
from stillvoice_models.store.catalogue import DETECTOR
from tests.app.gui.driving import (
    answer,
    click,
    news,
    on_screen,
    opened,
    pick,
    queued,
    transcript_of,
    wait_until_idle,
    warning,
    with_models,
)
from tests.support.clips import clip_path
from tests.support.paths import FORMATS

TURBO = "large-v3-turbo"
JAPANESE = Notice("unwritten_speech", "Some speech is left out.", language="ja")


@pytest.fixture
def having(no_models, open_window, monkeypatch):
    def open_one(*names, **settings):
        window = open_window(speakers_offered=True, **settings)
        window.parts.models.worker.ended.emit(ModelList(with_models(inventory.list_models(), *names), 1.0))
        return window

    monkeypatch.setattr(Worker, "submit", lambda *_: None)
    QLocale.setDefault(QLocale("en_GB"))
    yield open_one
    QLocale.setDefault(QLocale.system())


def arrive(window, name):
    models = window.parts.models
    assert models.task == ChangeModel("download", name)
    models.worker.ended.emit(Done(name))
    models.worker.ended.emit(ModelList(with_models(models.rows, name), 1.0))


def show(window, transcript):
    window.parts.area.show_entry(entry_id := window.parts.library.add(transcript, clip_path("sample")))
    return entry_id


def running(window):
    (job,) = window.parts.queue.jobs
    assert job.state == State.RUNNING
    return window.parts.models.used_by(job.recipe), job.recipe.options


def test_a_language_that_parakeet_lacks_waits_for_the_model_that_is_offered(qtbot, having):
    window = having("parakeet", DETECTOR)
    assert not window.parts.model_step.isVisible()
    entry_id = show(window, transcript_of("Text."))
    pick(window.parts.options.language, "ja")
    assert warning(window) == "No model on this computer can write Japanese. New recordings would wait."
    (job,) = queued(qtbot, window, clip_path("sample"))
    assert job.state == State.WAITING and not warning(window)
    click(window.parts.model_step, "Download (1.6 GB)")
    arrive(window, TURBO)
    assert running(window)[0] == (TURBO,) and window.parts.area.pane.header.facts.text() == TURBO
    window.parts.area.show_entry(entry_id)
    assert not warning(window) and window.parts.preferences.now.model == "auto"


@pytest.mark.parametrize("model", ["auto", "parakeet"])
def test_translating_gets_a_model_that_can_and_then_goes_on(having, model):
    window = having("parakeet", DETECTOR, model=model)
    window.parts.library_panel.translation_wanted.emit(show(window, transcript_of("Text.", language="de")))
    assert warning(window) == "No model on this computer can translate." and not window.parts.queue.jobs
    answer(window, "Download small (969 MB)")
    arrive(window, "small")
    used, options = running(window)
    assert (used, options.translate, window.parts.preferences.now.model) == (("small",), True, model)


def test_work_that_waited_for_a_cancelled_download_does_not_start_later(having):
    window = having("parakeet", DETECTOR)
    window.parts.library_panel.translation_wanted.emit(show(window, transcript_of("Text.", language="de")))
    answer(window, "Download small (969 MB)")
    window.parts.models.worker.ended.emit(Stopped())
    window.parts.models.request(ChangeModel("download", "small"))
    arrive(window, "small")
    assert not window.parts.queue.jobs


def test_speech_that_no_model_could_write_is_transcribed_once_its_model_is_here(having):
    window = having("parakeet", DETECTOR, model="parakeet")
    entry_id = show(window, transcript_of("Text.", model="parakeet", notices=(JAPANESE,)))
    assert warning(window) == "Speech in Japanese was left out, because the model can't write it."
    answer(window, f"Download {TURBO} (1.6 GB)")
    assert [message.offers for message in on_screen(window, Kind.WARNING)] == [()]
    arrive(window, TURBO)
    used, options = running(window)
    assert used == ("parakeet", TURBO) and options.language is None
    assert window.parts.area.entry_id == entry_id  # The user may be typing by now.


def test_a_running_job_starts_again_with_the_model_that_is_here(qtbot, having):
    window = having("parakeet", "small", model="parakeet")
    queued(qtbot, window, clip_path("sample"))
    window.parts.queue.worker.reported.emit(Status(notices=(JAPANESE,)))
    answer(window, "Start again")
    window.parts.queue.worker.ended.emit(Stopped())
    assert running(window)[0] == ("parakeet", "small") and not warning(window)


@pytest.mark.thorough
def test_the_real_notice_is_understood(qtbot, parakeet, open_window, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty cache"))
    window = open_window(device="cpu")
    queued(qtbot, window, clip_path("japanese"))
    wait_until_idle(qtbot, window)
    (message,) = (each for each in on_screen(window) if "Speech in Japanese was left out" in each.text)
    assert message.offers[0][0].startswith("Download")


@pytest.mark.parametrize(
    ("also", "cure"), [((), "Download small (969 MB)"), (("small",), "Transcribe again")]
)
def test_speech_in_a_language_that_was_not_named_needs_a_whisper(having, also, cure):
    unnamed = replace(JAPANESE, language=None)
    show(window := having("parakeet", *also), transcript_of("Text.", notices=(unnamed,)))
    assert "Speech in another language" in warning(window) and on_screen(window)[0].offers[0][0] == cure


@pytest.mark.parametrize(
    ("here", "wrote", "language", "chosen"),
    [
        (("parakeet", "small"), "small", "en", "parakeet"),
        (("parakeet", "small", TURBO), "parakeet+small", "ja", TURBO),
        (("parakeet", TURBO), "parakeet", "el", TURBO),
    ],
)
def test_a_passage_is_redone_by_the_best_model_for_its_own_language(having, here, wrote, language, chosen):
    window, text = having(*here), transcript_of("One.", "Two.", model=wrote)
    entry_id = show(
        window, replace(text, segments=(replace(text.segments[0], language=language), text.segments[1]))
    )
    window.parts.area.pane.redo_selection_requested.emit(entry_id, 0.0, 4.0)
    used, options = running(window)
    assert (used, options.language) == ((chosen,), language)


def test_a_passage_of_the_best_model_gets_a_second_opinion_but_never_the_detectors(having):
    window = having("parakeet", DETECTOR)
    entry_id = show(window, transcript_of("Text.", model="parakeet"))
    window.parts.area.pane.redo_selection_requested.emit(entry_id, 0.0, 4.0)
    assert "more accurate than parakeet" in warning(window) and not window.parts.queue.jobs
    ((text, _),) = on_screen(window)[0].offers
    answer(window, text)
    arrive(window, TURBO)
    assert running(window)[0] == (TURBO,)


@pytest.mark.parametrize("here", [("parakeet",), ()])
def test_retiming_takes_parakeet_or_gets_it(having, here):
    window = having(*here, prompt="A context that Parakeet can't follow.")
    show(window, transcript_of("Text."))
    window.parts.area.pane.stage.commands.retiming_wanted.emit()
    if not here:
        answer(window, on_screen(window)[0].offers[0][0])
        arrive(window, "parakeet")
    assert window.parts.models.used_by(window.parts.retimer.task.recipe) == ("parakeet",)


def test_recording_offers_a_better_model_than_the_detector(having):
    window = having(DETECTOR)
    window.parts.record.open()
    choice = window.parts.record.page.model
    assert choice.currentText() == "Automatic" and choice.findText("base") < 0
    answer(window, "Download base (293 MB)")
    arrive(window, "base")
    assert choice.findText("base") > 0 and [each.text for each in on_screen(window)] == [news(window)]


def test_a_released_versions_model_stays_chosen_and_automatic_is_offered(having):
    home().mkdir(exist_ok=True)
    shutil.copy(FORMATS / "settings-v1-research.json", home() / "settings.json")
    window = having("small")
    click(dialog := opened(window, "Models"), "Download parakeet (2.7 GB)")
    arrive(window, "parakeet")
    assert window.parts.preferences.now.model == "small" and "still get small" in news(window)
    answer(window, "Choose models automatically")
    assert window.parts.preferences.now.model == "auto"
    said = [label.text() for label in dialog.findChildren(QLabel)]
    assert any("parakeet where it does as well as small" in text for text in said)


def test_transcribing_again_refuses_a_model_that_lacks_the_language(having):
    window = having("parakeet")
    window.parts.library_panel.again_wanted.emit(show(window, transcript_of("Text.")))
    pick((dialog := window.findChild(AgainDialog)).model, "parakeet")
    pick(dialog.language, "ja")
    click(dialog, "Transcribe")
    assert "does not know Japanese" in dialog.problem.text() and not window.parts.queue.jobs


def test_a_failed_download_is_forgotten_once_its_model_is_here(having):
    window = having("parakeet")
    models = window.parts.models
    models.request(ChangeModel("download", "small"))
    models.worker.ended.emit(Failed("The hub is down."))
    assert warning(window) == "The hub is down."
    models.request(ChangeModel("download", "small"))
    arrive(window, "small")
    assert not warning(window)


def test_about_credits_parakeet(having, monkeypatch):
    said = []
    monkeypatch.setattr(QMessageBox, "exec", lambda box: said.append(box.text()))
    next(each for each in having().parts.sidebar.menu.actions() if "bout" in each.text()).trigger()
    assert all(words in said[0] for words in ("NVIDIA", "creativecommons.org/licenses/by/4.0", "converts"))
