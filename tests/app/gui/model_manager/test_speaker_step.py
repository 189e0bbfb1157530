from dataclasses import replace

import pytest

from stillvoice_app.gui.settings.lists import model_list
from stillvoice_app.jobs.job import State
from stillvoice_app.processes.client import Worker
from stillvoice_app.processes.messages import ChangeModel, ModelList
from stillvoice_app.settings import Settings, SettingsFile
from stillvoice_models.store import inventory, speaker_models
from tests.app.gui.driving import (
    answer,
    click,
    drop,
    message_texts,
    on_screen,
    opened,
    pick,
    queued,
    spoken,
    wait,
)
from tests.support.clips import clip_path


@pytest.fixture
def launch(open_window, monkeypatch):
    """Opens the window on a computer that lacks the speaker models. The test speaks for the workers."""
    monkeypatch.setattr(Worker, "submit", lambda *_: None)

    def open_one():
        window, lacking = (
            open_window(model="tiny"),
            replace(speaker_models.entry(), download_bytes=33_000_000),
        )
        window.parts.models.worker.ended.emit(ModelList(inventory.list_models(), 1.0, lacking))
        return window

    return open_one


def is_offered(window):
    return any("two small models" in message.text for message in window.parts.messages.current().values())


def test_the_download_is_offered_once_and_again_only_for_a_choice_that_needs_it(qtbot, launch):
    window = launch()
    assert "Download (33 MB)" in dict(on_screen(window)[0].offers) and not window.parts.models.task
    answer(window, "Not now")
    window = launch()
    pick(window.parts.options.speakers, "channels")
    assert not is_offered(window)
    pick(window.parts.options.speakers, "2")
    (job,) = queued(qtbot, window, clip_path("sample"))
    assert spoken(window.parts.queue_panel.list) == ["sample, Waiting for a model"]
    answer(window, "Not now")
    assert (job.state, job.recipe.options.speakers, not is_offered(window)) == (State.RUNNING, "off", True)


def test_taking_the_offer_makes_automatic_the_default(launch):
    window = launch()
    answer(window, "Download (33 MB)")
    assert window.parts.models.task == ChangeModel("download", "speakers") and not is_offered(window)
    assert SettingsFile().load().speakers == "auto"


def test_one_track_and_a_speaker_for_each_track_give_way_to_each_other():
    plain, apart = Settings().recipe(), Settings(speakers="tracks").recipe()
    assert apart.with_options(track=2) == plain.with_options(track=2)
    assert plain.with_options(track=2).following(plain, apart) == apart


def test_a_passage_that_is_redone_waits_for_no_speaker_models():
    recipe = Settings(model="tiny", speakers="auto").recipe()
    assert recipe.options.tells_voices_apart
    assert not recipe.with_options(start=1, end=2).options.tells_voices_apart


@pytest.mark.thorough
def test_a_dropped_folder_is_imported_listed_and_removed(qtbot, window, speaker_model_files, agree):
    choice = window.parts.options.speakers
    drop(window, speaker_model_files)
    wait(qtbot, lambda: message_texts(window) == ["The speaker models are ready."])
    assert (choice.currentText(), model_list(window.parts.models, "tiny").findText("speakers")) == (
        "Automatic",
        -1,
    )
    dialog = opened(window, "Models")
    qtbot.waitExposed(dialog)
    wait(qtbot, lambda: not window.parts.models.worker.busy)
    click(dialog, "Remove speakers")
    wait(qtbot, lambda: choice.currentText() == "Off")
    assert not speaker_models.entry().installed and not is_offered(window)
