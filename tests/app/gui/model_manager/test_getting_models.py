import re
from dataclasses import replace

import pytest
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QFileDialog, QLabel, QPushButton

from stillvoice_app.base.wording import size
from stillvoice_app.jobs.job import State
from stillvoice_app.processes.client import Worker
from stillvoice_app.processes.messages import Done, ModelList
from stillvoice_models.store import inventory, speaker_models
from stillvoice_models.store.catalogue import CATALOGUE, DETECTOR
from tests.app.gui.driving import (
    click,
    drop,
    message_texts,
    opened,
    pid_of,
    queued,
    spoken,
    stored_texts,
    wait,
    warning,
    with_models,
    work,
)
from tests.support.clips import clip_path
from tests.support.local_hub import LocalHub
from tests.support.stored_models import is_available


def test_a_first_run_asks_before_downloading_and_explains_a_failure(qtbot, no_models, open_window):
    window = open_window()
    step = window.parts.model_step
    wait(qtbot, step.offer.isVisible)
    assert window.parts.area.welcome.isVisible()
    assert "you get the model" in step.advice.text() and re.fullmatch(
        r"Download \(.* [MG]B\)", step.download.text()
    )

    (job,) = queued(qtbot, window, clip_path("sample"))
    assert spoken(window.parts.queue_panel.list) == ["sample, Waiting for a model"]
    assert not pid_of(window.parts.queue.worker) and not window.parts.models.task

    click(step, step.download.text())
    assert step.progress.isVisible() and not step.offer.isVisible()
    wait(qtbot, step.offer.isVisible)
    assert "not on this computer" in warning(window) and job.state == State.WAITING


def shown(widget):
    return [label.text() for label in widget.findChildren(QLabel) if label.isVisible()]


@pytest.fixture
def first_run(qtbot, no_models, open_window, monkeypatch):
    """Opens the window on a computer of some speed. The test speaks for the workers."""

    def open_at(speed, speakers=None):
        monkeypatch.setattr(Worker, "submit", lambda *_: None)
        window = open_window()
        window.parts.models.worker.ended.emit(ModelList(inventory.list_models(), speed, speakers))
        return window, window.parts.model_step

    QLocale.setDefault(QLocale("en_GB"))
    yield open_at
    QLocale.setDefault(QLocale.system())


def test_the_one_green_button_gets_what_suits_the_language(qtbot, first_run):
    def recommended():
        buttons = [each for each in window.findChildren(QPushButton) if each.isVisible()]
        assert [each for each in buttons if each.property("kind") == "primary"] == [step.download]
        return re.search(r"“(.*)”", step.advice.text())[1]

    window, step = first_run(1.0)
    assert recommended() == "parakeet" and step.advice.text().startswith("For English,")
    both = CATALOGUE["parakeet"].download_bytes + CATALOGUE[DETECTOR].download_bytes
    assert step.download.text() == f"Download ({size(both)})"
    window.parts.preferences.update(language="ja", detect_language=False)
    assert recommended() == "large-v3-turbo" and "An hour of speech takes about" in step.advice.text()
    QLocale.setDefault(QLocale("sv_SE"))
    window.parts.preferences.update(language="de")
    assert recommended() == "parakeet"
    window.parts.preferences.update(detect_language=True)
    assert recommended() == "large-v3-turbo"
    window.parts.preferences.update(translate=True)
    assert recommended() == "small"
    listed = shown(opened(window, "Models"))
    assert {"base", "small", "large-v3-turbo"} <= set(listed) and any("estimates" in text for text in listed)
    assert listed[listed.index("Suggested") - 2] == "small"


def test_the_first_download_brings_speakers_also_to_a_file_that_was_dropped_first(
    qtbot, first_run, monkeypatch
):
    window, step = first_run(1.0, lacking := replace(speaker_models.entry(), download_bytes=33_000_000))
    (job,), models = queued(qtbot, window, clip_path("sample")), window.parts.models
    assert "“sample” starts as soon as the model is here." in "".join(shown(step))
    monkeypatch.setattr(models.worker, "submit", lambda _: setattr(models.worker, "busy", True))
    click(step, f"Download ({size(models.row('parakeet').download_bytes + lacking.download_bytes)})")
    for name in ("speakers", "parakeet"):
        assert models.task.name == name and step.progress.isVisible()
        models.worker.ended.emit(Done(name))
        rows = with_models(models.rows, name)
        models.worker.ended.emit(ModelList(rows, 1.0, replace(lacking, download_bytes=0)))
    assert (job.state, job.recipe.options.speakers) == (State.RUNNING, "auto") and work(window)


def test_a_language_that_is_chosen_after_the_drop_still_gets_its_model(qtbot, first_run):
    window, step = first_run(1.0)
    (job,), models = queued(qtbot, window, clip_path("sample")), window.parts.models
    window.parts.preferences.update(language="ja", detect_language=False)
    click(step, "Download (1.6 GB)")
    name = models.task.name
    models.worker.ended.emit(Done(name))
    rows = with_models(models.rows, name)
    models.worker.ended.emit(ModelList(rows, 0.5))
    assert window.parts.preferences.now.model == "auto" and models.used_by(job.recipe) == ("large-v3-turbo",)
    assert job.state == State.RUNNING and not step.isVisible() and models.cpu_speed == 1


def test_a_slow_computer_is_told_the_costs_and_not_offered_turbo(qtbot, first_run):
    window, step = first_run(0.01)
    window.parts.preferences.update(language="ja", detect_language=False)
    assert "the model “small”" in step.advice.text() and re.search(r"about [\d.]+ h", step.advice.text())
    listed = shown(opened(window, "Models"))
    assert listed[listed.index("Suggested") - 2] == "small"
    assert any("An hour of speech takes" in text for text in listed)


@pytest.mark.slow
def test_a_download_shows_progress_is_cancelled_and_then_starts_the_queue(
    qtbot, open_window, monkeypatch, request, tiny_source
):
    request.getfixturevalue("no_models")
    with LocalHub(tiny_source) as hub:
        monkeypatch.delenv("HF_HUB_OFFLINE")
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        window = open_window(model="tiny", speakers_offered=True)
        step = window.parts.model_step
        queued(qtbot, window, clip_path("sample"))
        wait(qtbot, step.offer.isVisible)
        assert hub.requests == []

        hub.bytes_per_response, hub.stalls = 40 * 10**6, True
        click(step, step.download.text())
        wait(qtbot, lambda: hub.weight_requests() and window.parts.models.progress)
        click(step.progress, "Cancel")
        wait(qtbot, step.offer.isVisible)
        assert not message_texts(window)

        hub.bytes_per_response, hub.stalls = None, False
        click(step, step.download.text())
        wait(qtbot, lambda: window.parts.models.has("tiny"))
        asked = len(hub.requests)
        wait(qtbot, lambda: not window.parts.queue.jobs)
        assert stored_texts(window)["sample"] and not step.isVisible() and len(hub.requests) == asked


def test_a_model_that_is_on_the_computer_is_offered_in_place_of_a_download(
    qtbot, open_window, monkeypatch, tmp_path
):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty cache"))
    window = open_window(model="small")
    (job,) = queued(qtbot, window, clip_path("check_a"))
    wait(qtbot, window.parts.model_step.offer.isVisible)
    click(window.parts.model_step, "Use tiny")
    assert (job.state, job.recipe.model) == (
        State.RUNNING,
        "auto",
    ) and not window.parts.model_step.isVisible()


def test_a_dropped_file_that_is_no_pack_is_explained(qtbot, no_models, open_window, tmp_path):
    window = open_window()
    (tmp_path / "photos.zip").write_bytes(b"PK not really")
    drop(window, tmp_path / "photos.zip")
    wait(qtbot, lambda: message_texts(window))
    assert "photos.zip" in message_texts(window)[0] and not window.parts.queue.jobs


@pytest.mark.slow
def test_a_pack_carries_a_model_to_an_offline_computer(
    qtbot, window, open_window, tmp_path, monkeypatch, agree, request
):
    pack = tmp_path / "tiny.zip"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(pack), ""))
    wait(qtbot, lambda: window.parts.models.rows)
    click(opened(window, "Models"), "Pack tiny")
    wait(qtbot, lambda: message_texts(window))
    assert message_texts(window) == [f"Wrote {pack}."]
    window.close()

    request.getfixturevalue("no_models")
    window = open_window()
    queued(qtbot, window, clip_path("sample"))
    drop(window, pack)
    wait(qtbot, lambda: not window.parts.queue.jobs)
    assert stored_texts(window)["sample"] and window.parts.preferences.now.model == "auto"
    assert not window.parts.model_step.isVisible()

    window.parts.area.show_welcome()
    click(opened(window, "Models"), "Remove tiny")
    wait(qtbot, window.parts.model_step.offer.isVisible)
    assert len(agree) == 1 and not is_available("tiny")
