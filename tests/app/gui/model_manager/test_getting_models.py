import pytest
from PySide6.QtWidgets import QFileDialog

from stillvoice_app.jobs.job import State
from stillvoice_models.store import hub_cache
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
