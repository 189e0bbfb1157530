import json
import shutil
import sys
import threading

import pytest

from stillvoice_models.base.errors import Cancelled, ModelError
from stillvoice_models.base.progress import Monitor
from stillvoice_models.store import hub_cache, inventory, managing, opening, transfer
from tests.support.local_hub import LocalHub, listing
from tests.support.random_checkpoints import assert_holds, random_tensors, write_folder
from tests.support.stored_models import is_available

NAME = "someone/Whisper-Toy"


def cancel_part_way(hub):
    hub.bytes_per_response, hub.stalls = 50_000, True
    cancel = threading.Event()

    def watch(progress):
        if progress.done >= 50_000:
            threading.Timer(0.05, cancel.set).start()

    with pytest.raises(Cancelled):
        managing.download(NAME, Monitor(watch, cancel))
    hub.bytes_per_response, hub.stalls = None, False


def cache(folder):
    snapshot = hub_cache.repository_folder(NAME) / "snapshots" / "abc"
    return shutil.copytree(folder, snapshot)


def test_a_download_reports_progress_and_is_not_repeated(hub, models):
    seen = []
    assert managing.download(NAME, Monitor(seen.append)) == NAME
    sizes = [progress for progress in seen if progress.phase == "downloading" and progress.total]
    assert [progress.done for progress in sizes] == sorted(progress.done for progress in sizes)
    assert sizes[-1].fraction == 1 and seen[-1].phase == "preparing"
    hub.requests.clear()
    assert_holds(opening.open_model(NAME.lower()), random_tensors())
    assert hub.requests == [] and is_available(NAME)
    assert not list((models / ".downloads").iterdir())
    assert inventory.list_models()[-1].name == NAME


def test_a_catalogue_name_asks_for_its_repository_without_the_token(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    model = opening.open_model("turbo")
    assert (model.name, model.catalogue_name, model.abilities.translates) == (
        "large-v3-turbo",
        "large-v3-turbo",
        False,
    )
    assert all("openai/whisper-large-v3-turbo/" in path for path, _ in hub.requests)
    assert not any("Authorization" in headers for _, headers in hub.requests)


def test_shards_are_downloaded(hub, tmp_path):
    hub.folder = write_folder(tmp_path / "sharded", shards=3)
    assert_holds(opening.open_model(NAME), random_tensors())


def test_a_stalled_download_can_be_cancelled_and_resumes(hub):
    cancel_part_way(hub)
    assert not is_available(NAME)
    assert_holds(opening.open_model(NAME), random_tensors())
    assert hub.weight_requests()[-1]["Range"] == "bytes=50000-"


def test_a_server_that_cannot_resume_sends_it_all_again(hub):
    cancel_part_way(hub)
    hub.ignores_range = True
    assert_holds(opening.open_model(NAME), random_tensors())


def test_a_model_updated_since_the_interruption_starts_afresh(hub):
    cancel_part_way(hub)
    write_folder(hub.folder, tensors=random_tensors(seed=1))
    assert_holds(opening.open_model(NAME), random_tensors(seed=1))


def test_remove_deletes_an_unfinished_download(hub, models):
    cancel_part_way(hub)
    managing.remove(NAME)
    assert not list((models / ".downloads").iterdir())


def test_a_line_that_keeps_dropping_still_finishes(hub):
    hub.bytes_per_response = 20_000
    assert_holds(opening.open_model(NAME), random_tensors())
    assert len(hub.weight_requests()) > 5


def test_a_line_that_never_gets_further_is_given_up(hub):
    hub.bytes_per_response, hub.ignores_range = 20_000, True
    with pytest.raises(ModelError, match=r"[Tt]ry again"):
        managing.download(NAME)


def test_damage_in_transit_is_caught_and_not_kept(hub):
    hub.corrupts = True
    with pytest.raises(ModelError, match="arrived damaged"):
        managing.download(NAME)
    hub.corrupts = False
    assert_holds(opening.open_model(NAME), random_tensors())


def test_the_token_does_not_follow_a_redirect_to_another_server(hub, toy, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    with LocalHub(toy) as other:
        hub.redirect_to = other.url
        managing.download(NAME)
    assert hub.weight_requests()[0]["Authorization"] == "Bearer made-up"
    assert "Authorization" not in other.weight_requests()[0]


def test_another_kind_of_model_is_refused_before_its_weights_are_fetched(hub):
    (hub.folder / "config.json").write_text(json.dumps({"model_type": "bert"}))
    with pytest.raises(ModelError, match="not a Whisper or Parakeet TDT model"):
        managing.download(NAME)
    assert hub.weight_requests() == []


@pytest.mark.parametrize(
    ("fault", "value", "message"),
    [
        ("status", 404, "Check its name"),
        ("status", 503, "Try again later"),
        ("sign_in_page", True, "sign-in"),
        ("silent", True, "no answer"),
    ],
)
def test_network_faults_are_named(hub, monkeypatch, fault, value, message):
    if fault == "silent":
        monkeypatch.setattr(transfer, "STALL_SECONDS", 0.1)
    setattr(hub, fault, value)
    with pytest.raises(ModelError, match=message):
        managing.download(NAME)


def test_a_hub_that_has_gone_away_suggests_a_pack(hub):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(ModelError, match=r"Check the connection.*import"):
        managing.download(NAME)


def test_nothing_is_requested_when_downloads_are_off_or_the_name_is_wrong(hub, monkeypatch):
    with pytest.raises(ModelError, match="models download small"):
        opening.open_model("small", download=False)
    with pytest.raises(ModelError, match="did you mean small"):
        opening.open_model("smal")
    for path in ("hf/missing", "./missing", "folder/missing.pt"):
        hub_cache.hub_home().mkdir(exist_ok=True)
        with pytest.raises(ModelError, match="no model file or folder"):
            opening.open_model(path)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(ModelError, match="HF_HUB_OFFLINE"):
        managing.download("small")
    assert hub.requests == []


def test_the_hugging_face_cache_is_used_without_a_request(hub, toy):
    cache(toy)
    assert is_available(NAME)
    assert_holds(opening.open_model(NAME), random_tensors())
    assert hub.requests == []


def test_weights_in_an_incomplete_cache_are_reused(hub, toy):
    blobs = hub_cache.repository_folder(NAME) / "blobs"
    blobs.mkdir(parents=True)
    shutil.copy(toy / "model.safetensors", blobs / listing(toy / "model.safetensors")["lfs"]["oid"])
    assert_holds(opening.open_model(NAME), random_tensors())
    assert hub.weight_requests() == []


def test_a_damaged_cache_is_passed_over(hub, toy):
    (cache(toy) / "model.safetensors").write_bytes(b"oops")
    with pytest.raises(ModelError, match="cut short"):
        opening.open_model(NAME, download=False)
    assert_holds(opening.open_model(NAME), random_tensors())


@pytest.mark.skipif(sys.platform == "win32", reason="the cache has no links there")
def test_a_cached_blob_that_links_on_to_a_shared_file_is_used(hub, toy, tmp_path):
    weights = cache(toy) / "model.safetensors"
    blob = hub_cache.repository_folder(NAME) / "blobs" / listing(weights)["lfs"]["oid"]
    blob.parent.mkdir()
    blob.symlink_to(shared := weights.rename(tmp_path / ("e" * 64)))
    weights.symlink_to(f"../../blobs/{blob.name}")
    assert_holds(opening.open_model(NAME), random_tensors())
    assert hub.requests == []
    managing.remove(NAME)
    shared.write_bytes(shared.read_bytes()[:-1] + b"?")
    with pytest.raises(ModelError, match="checksum"):
        opening.open_model(NAME, download=False)
