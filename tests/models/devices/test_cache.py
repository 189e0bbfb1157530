"""Compiled models and faults on disk."""

import os
import shutil
from dataclasses import replace
from types import SimpleNamespace
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice_models.devices import cache, caching_compiler, discovery, faults, identity
from stillvoice_models.devices.cache import BlobCache
from stillvoice_models.devices.caching_compiler import CachingCompiler
from stillvoice_models.devices.faults import Fault, FaultRecord
from stillvoice_models.store.opening import open_model
from stillvoice_models.whisper.graphs.decoder import DecoderGraph
from tests.support.npu import PROFILES
from tests.support.paths import FORMATS

DEVICE = discovery.Device(PROFILES["cpu"], "Stand-in", (("driver", "1"),))


def test_an_entry_is_unchecked_until_it_is_marked_and_again_when_replaced():
    blobs = BlobCache("npu", "now")
    assert blobs.load("a") is None
    assert blobs.store("a", b"blob")
    assert (blobs.load("a"), blobs.is_checked("a")) == (b"blob", False)
    blobs.mark_checked("a")
    assert (blobs.load("a"), blobs.is_checked("a")) == (b"blob", True)
    blobs.store("a", b"other")
    assert (blobs.load("a"), blobs.is_checked("a")) == (b"other", False)


@given(place=st.integers(0, 135), cut=st.booleans())
def test_a_changed_or_shortened_entry_is_dropped(place, cut):
    blobs = BlobCache("npu", "now")
    blobs.store("a", bytes(range(100)))
    (path,) = cache.entries()
    content = bytearray(path.read_bytes())
    content[place] ^= 1
    path.write_bytes(content[:place] if cut else content)
    assert blobs.load("a") is None
    assert not cache.entries()


def test_the_least_recently_used_entries_make_room(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 2500)
    blobs = BlobCache("npu", "now")
    for age, key in enumerate("ab"):
        blobs.store(key, bytes(1000))
        os.utime(next(cache.folder().glob(f"*-{key}.*")), (age, age))
    blobs.load("a")
    blobs.store("c", bytes(1000))
    assert not blobs.store("huge", bytes(3000))
    assert [key for key in ("a", "b", "c", "huge") if blobs.load(key)] == ["a", "c"]


def test_the_cache_does_not_fill_the_disk(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**8))
    assert not BlobCache("npu", "now").store("a", b"blob")


def test_stale_and_half_written_entries_go_and_another_devices_stay():
    old, new, gpu = BlobCache("npu", "old"), BlobCache("npu", "new"), BlobCache("gpu", "old")
    for blobs in (old, new, gpu):
        blobs.store("a", b"blob")
    (cache.folder() / ".0123.partial").write_bytes(b"bl")
    new.drop_stale()
    assert [bool(blobs.load("a")) for blobs in (old, new, gpu)] == [False, True, True]
    assert len(list(cache.folder().iterdir())) == 2


def test_everything_that_shapes_a_blob_is_in_its_key(monkeypatch):
    seen = {identity.environment(DEVICE), identity.environment(replace(DEVICE))}
    seen.add(identity.environment(replace(DEVICE, versions=(("driver", "2"),))))
    seen.add(identity.environment(replace(DEVICE, profile=PROFILES["npuw"])))
    monkeypatch.setattr(discovery, "openvino_version", lambda: "next")
    seen.add(identity.environment(DEVICE))
    monkeypatch.setattr(identity, "graph_code", lambda: {"runtime": "edited"})
    seen.add(identity.environment(DEVICE))
    assert len(seen) == 5


def test_a_blob_is_reused_only_for_its_model_and_only_if_the_device_takes_it():
    model, compiles = open_model("tiny"), []

    def compile_for(model):
        compiler = CachingCompiler(DEVICE, lambda _: compiles.append(model.fingerprint))
        graph = DecoderGraph(model, "detect", 10, 1, language_tokens=range(4))
        assert compiler.compile(graph).output("logits").shape[-1] == 4
        return compiler

    compile_for(model)
    compiler = compile_for(model)
    assert len(compiles) == 1
    (entry,) = cache.entries()
    compile_for(replace(model, fingerprint="tuned"))
    assert compiles[1:] == ["tuned"]
    with pytest.MonkeyPatch.context() as patch, pytest.raises(RuntimeError, match="bad_alloc"):
        patch.setattr(caching_compiler, "core", mock.Mock(side_effect=RuntimeError("std::bad_alloc")))
        compile_for(model)
    assert entry.exists(), "a lack of memory says nothing against a blob"
    compiler.cache.store(entry.stem.split("-", 2)[2], b"not what this driver makes" * 100)
    compile_for(model)
    assert compiles[2:] == [model.fingerprint]


@pytest.mark.parametrize(("edited", "kept"), [("speakers", True), ("whisper", False), ("runtime", False)])
def test_an_edit_to_one_familys_graphs_keeps_the_others_compiles(monkeypatch, edited, kept):
    graph, compiles = DecoderGraph(open_model("tiny"), "detect", 10, 1, language_tokens=range(4)), []
    CachingCompiler(DEVICE, compiles.append).compile(graph)
    code = identity.graph_code()
    monkeypatch.setattr(identity, "graph_code", lambda: code | {edited: identity.digest(code[edited])})
    compiler = CachingCompiler(DEVICE, compiles.append)
    compiler.cache.drop_stale()
    assert bool(cache.entries()) == kept
    compiler.compile(graph)
    assert len(compiles) == (1 if kept else 2)


def test_a_fault_holds_for_one_model_and_one_kind_of_search():
    FaultRecord(DEVICE, "tiny", "f1", beams=True).remember("crashed")
    assert FaultRecord(DEVICE, "tiny", "f1", beams=True).recall().reason == "crashed"
    assert not FaultRecord(DEVICE, "tiny", "f1", beams=False).recall().reason
    assert not FaultRecord(DEVICE, "base", "f2", beams=True).recall().reason
    assert faults.of(DEVICE) == [Fault("tiny (accurate)", "crashed")]
    assert faults.of(replace(DEVICE, versions=())) == []


@pytest.mark.parametrize("content", [b"", b"\xff", b"[]", b'{"version": 1, "reason": 5}', b"[" * 9000])
def test_a_damaged_fault_record_counts_as_none(tmp_path, content):
    (tmp_path / "fault.json").write_bytes(content)
    assert faults.read(tmp_path / "fault.json") == Fault()


def test_the_stored_formats_of_version_1_open(tmp_path):
    assert faults.read(FORMATS / "device-fault-1.json") == Fault("small", "stopped answering")
    (tmp_path / "newer.json").write_text('{"version": 3}')
    assert "newer Stillvoice" in faults.read(tmp_path / "newer.json").reason

    cache.folder().mkdir()
    shutil.copy(FORMATS / "compiled-1.checked", cache.folder() / "npu-now-a.checked")
    assert BlobCache("npu", "now").load("a") == b"OpenVINO's blob"
