from dataclasses import replace

import pytest
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QFileDialog, QLabel

from stillvoice_app.jobs.job import State
from stillvoice_app.processes.client import Worker
from stillvoice_app.processes.messages import Done, ModelList
from stillvoice_models.store import hub_cache, inventory
from tests.app.gui.driving import (
    banner_texts,
    click,
    drop,
    opened,
    pid_of,
    queued,
    spoken,
    stored_texts,
    wait,
)
from tests.support.clips import clip_path
from tests.support.local_hub import LocalHub
from tests.support.stored_models import is_available


def test_a_first_run_asks_before_downloading_and_explains_a_failure(qtbot, no_models, open_window):
    window = open_window()
    step = window.parts.model_step
    wait(qtbot, step.offer.isVisible)
    assert window.parts.area.welcome.isVisible()
    assert step.download.text().startswith("Download small (") and step.download.text().endswith("MB)")

    (job,) = queued(qtbot, window, clip_path("sample"))
    assert spoken(window.parts.queue_panel.list) == ["sample, Waiting for a model"]
    assert not pid_of(window.parts.queue.worker) and not window.parts.models.task

    click(step, step.download.text())
    assert step.progress.isVisible() and not step.offer.isVisible()
    wait(qtbot, step.offer.isVisible)
    assert "not on this computer" in banner_texts(window)[0] and job.state == State.WAITING


def shown(widget):
    return [label.text() for label in widget.findChildren(QLabel) if label.isVisible()]


@pytest.fixture
def first_run(qtbot, no_models, open_window, monkeypatch):
    """Opens the window on a computer of some speed. The test speaks for the workers."""

    def open_at(speed):
        monkeypatch.setattr(Worker, "submit", lambda *_: None)
        window = open_window()
        window.parts.models.worker.ended.emit(ModelList(inventory.list_models(), speed))
        return window, window.parts.model_step

    QLocale.setDefault(QLocale("en_GB"))
    yield open_at
    QLocale.setDefault(QLocale.system())


def test_turbo_is_suggested_and_leads_for_other_languages(qtbot, first_run):
    window, step = first_run(1.0)
    wait(qtbot, lambda: {"base", "small", "large-v3-turbo"} <= set(shown(step.comparison)))
    assert "is suggested" in step.advice.text() and any("estimates" in text for text in shown(step))
    assert (step.download.property("kind"), step.download_suggested.property("kind")) == ("primary", "")
    window.parts.preferences.update(language="de", detect_language=False)
    assert (step.download.property("kind"), step.download_suggested.property("kind")) == ("", "primary")
    QLocale.setDefault(QLocale("sv_SE"))
    window.parts.preferences.update(language="en")
    assert step.download.property("kind") == "primary"
    window.parts.preferences.update(detect_language=True)
    assert step.download_suggested.property("kind") == "primary"
    window.parts.preferences.update(translate=True)
    assert not step.download_suggested.isVisible() and "large-v3-turbo" not in shown(step)


def test_the_suggested_model_takes_over_the_jobs_that_wait(qtbot, first_run):
    window, step = first_run(1.0)
    (job,), models = queued(qtbot, window, clip_path("sample")), window.parts.models
    click(step, "Download large-v3-turbo (1.6 GB)")
    name = models.task.name
    models.worker.ended.emit(Done(name))
    rows = [replace(row, download_bytes=0) if row.name == name else row for row in models.rows]
    models.worker.ended.emit(ModelList(rows, 0.5))
    assert window.parts.preferences.now.model == job.recipe.model == "large-v3-turbo"
    assert job.state == State.RUNNING and not step.isVisible() and models.cpu_speed == 1


def test_a_slow_computer_is_told_the_costs_and_not_offered_turbo(qtbot, first_run):
    window, step = first_run(0.01)
    wait(qtbot, lambda: "small" in shown(step.comparison))
    assert not step.download_suggested.isVisible() and not step.advice.isVisible()
    assert any(text.startswith("about") and text.endswith(" h") for text in shown(step.comparison))
    listed = shown(opened(window, "Models"))
    assert "Suggested" not in listed and any("An hour of speech takes" in text for text in listed)


@pytest.mark.slow
def test_a_download_shows_progress_is_cancelled_and_then_starts_the_queue(
    qtbot, open_window, monkeypatch, request
):
    checkpoint = hub_cache.find_model("openai/whisper-tiny")
    request.getfixturevalue("no_models")
    with LocalHub(checkpoint) as hub:
        monkeypatch.delenv("HF_HUB_OFFLINE")
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        window = open_window(model="tiny")
        step = window.parts.model_step
        queued(qtbot, window, clip_path("sample"))
        wait(qtbot, step.offer.isVisible)
        assert hub.requests == []

        hub.bytes_per_response, hub.stalls = 40 * 10**6, True
        click(step, step.download.text())
        wait(qtbot, lambda: hub.weight_requests() and window.parts.models.progress)
        click(step.progress, "Cancel")
        wait(qtbot, step.offer.isVisible)
        assert not banner_texts(window)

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
    window = open_window()
    (job,) = queued(qtbot, window, clip_path("check_a"))
    wait(qtbot, window.parts.model_step.offer.isVisible)
    click(window.parts.model_step, "Use tiny")
    assert (job.state, job.recipe.model) == (
        State.RUNNING,
        "tiny",
    ) and not window.parts.model_step.isVisible()


def test_a_dropped_file_that_is_no_pack_is_explained(qtbot, no_models, open_window, tmp_path):
    window = open_window()
    (tmp_path / "photos.zip").write_bytes(b"PK not really")
    drop(window, tmp_path / "photos.zip")
    wait(qtbot, lambda: banner_texts(window))
    assert "photos.zip" in banner_texts(window)[0] and not window.parts.queue.jobs


@pytest.mark.slow
def test_a_pack_carries_a_model_to_an_offline_computer(
    qtbot, window, open_window, tmp_path, monkeypatch, agree, request
):
    pack = tmp_path / "tiny.zip"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(pack), ""))
    wait(qtbot, lambda: window.parts.models.rows)
    click(opened(window, "Models"), "Pack tiny")
    wait(qtbot, lambda: banner_texts(window))
    assert banner_texts(window) == [f"Wrote {pack}."]
    window.close()

    request.getfixturevalue("no_models")
    window = open_window()
    queued(qtbot, window, clip_path("sample"))
    drop(window, pack)
    wait(qtbot, lambda: not window.parts.queue.jobs)
    assert stored_texts(window)["sample"] and window.parts.options.model.currentText() == "tiny"
    assert not window.parts.model_step.isVisible()

    click(opened(window, "Models"), "Remove tiny")
    wait(qtbot, window.parts.model_step.offer.isVisible)
    assert len(agree) == 1 and not is_available("tiny")
