"""What the genai engine refuses. Options are tried on a stand-in, as a real export needs torch to make."""

import json
import os
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from stillvoice import Engine, Options
from stillvoice.errors import DeviceError, ModelError, OptionError
from stillvoice_models.base.storage import write_file
from stillvoice_models.devices import cache, discovery, genai_cache
from stillvoice_models.whisper import genai
from tests.support.clips import clip_path, clip_text


@pytest.fixture
def export(tmp_path):
    for graph in ("encoder_model", "decoder_model", "tokenizer", "detokenizer"):
        for suffix in ("xml", "bin"):
            (tmp_path / f"openvino_{graph}.{suffix}").write_text("not a graph")
    (tmp_path / "preprocessor_config.json").write_text("{}")
    change(tmp_path / "config.json", model_type="whisper", encoder_layers=4, decoder_layers=4)
    languages = {"<|en|>": 50259, "<|de|>": 50261}
    change(tmp_path / "generation_config.json", alignment_heads=[[2, 2]], lang_to_id=languages)
    return tmp_path


@pytest.fixture
def stand_in(monkeypatch):
    """A pipeline that loads on the CPU only, and hears the words put in the list returned."""
    words = []

    def open_pipeline(folder, device, **properties):
        if device != "CPU":
            raise RuntimeError("Exception from plugin.cpp:1:\nCompilation failed.")
        return SimpleNamespace(generate=lambda *_, **__: SimpleNamespace(words=words, language="en"))

    module = SimpleNamespace(WhisperPipeline=open_pipeline, StreamingStatus=None)
    monkeypatch.setitem(sys.modules, "openvino_genai", module)
    return words


def change(path, **values):
    path.write_text(json.dumps((json.loads(path.read_text()) if path.exists() else {}) | values))


def devices(monkeypatch, *names):
    monkeypatch.setattr(genai, "core", lambda: SimpleNamespace(available_devices=names))


def start(model, device="cpu", **options):
    return Engine(model, device, engine="genai").transcribe(np.zeros(16000, np.float32), Options(**options))


def test_a_missing_extra_is_named(export, monkeypatch):
    monkeypatch.setitem(sys.modules, "openvino_genai", None)
    with pytest.raises(ModelError, match=r"not installed.*pip install"):
        start(export)


def test_a_catalogue_name_is_not_an_export():
    with pytest.raises(ModelError, match="optimum-cli export openvino"):
        start("tiny")


def test_a_missing_file_is_named(export):
    (export / "openvino_detokenizer.bin").unlink()
    with pytest.raises(ModelError, match=r"no openvino_detokenizer\.bin"):
        start(export)


@pytest.mark.parametrize(
    ("file", "content", "reason"),
    [
        ("config.json", '{"model_type": "bert"}', "not an export of a Whisper model"),
        ("config.json", '{"model_ty', "damaged"),
        ("config.json", "[]", "damaged"),
        ("generation_config.json", "{}", "no alignment heads"),
        ("openvino_decoder_with_past_model.xml", "", "stateless"),
    ],
)
def test_an_unusable_export_is_refused(export, file, content, reason):
    (export / file).write_text(content)
    with pytest.raises(ModelError, match=reason):
        start(export)


def test_damaged_graphs_get_one_line(export):
    pytest.importorskip("openvino_genai")
    with pytest.raises(ModelError, match="could not load") as raised:
        start(export)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"preset": "fast"}, "no fast preset"),
        ({"preset": "accurate"}, "no accurate preset"),
        ({"candidates": ["en", "de"]}, "can't limit detection"),
        ({"language": "fr"}, "does not know French"),
    ],
)
def test_unsupported_options_are_refused(export, stand_in, options, reason):
    with pytest.raises(OptionError, match=reason):
        start(export, **options)


def test_a_shortened_decoder_does_not_translate(export, stand_in):
    change(export / "config.json", decoder_layers=2)
    with pytest.raises(OptionError, match="not trained to translate"):
        start(export, translate=True)


def test_an_english_only_model_knows_no_german(export, stand_in):
    change(export / "generation_config.json", is_multilingual=False)
    with pytest.raises(OptionError, match="does not know German"):
        start(export, language="de")


def test_aligning_is_refused(export, stand_in):
    stand_in.append(SimpleNamespace(word=" This", start_ts=0.3, end_ts=0.5))
    with pytest.raises(OptionError, match="static engine"):
        Engine(export, "cpu", engine="genai").align(clip_path("sample"), clip_text("sample"))


def test_a_missing_device_is_named(export, stand_in, monkeypatch):
    devices(monkeypatch, "CPU")
    with pytest.raises(DeviceError, match="No NPU was found"):
        start(export, "npu")


def test_a_failing_npu_is_an_error_when_chosen_and_a_notice_otherwise(export, stand_in, monkeypatch):
    devices(monkeypatch, "CPU", "NPU")
    with pytest.raises(DeviceError, match=r"on the NPU \(Compilation failed\)"):
        start(export, "npu")
    transcript = Engine(export, "auto", engine="genai").transcribe(clip_path("check_a")).result()
    assert transcript.device == "cpu"
    assert "device" in [notice.kind for notice in transcript.notices]


def test_an_export_by_transformers_4_is_blamed_for_a_failure_on_the_npu(export, stand_in, monkeypatch):
    devices(monkeypatch, "CPU", "NPU")
    change(export / "config.json", transformers_version="4.52.4")
    with pytest.raises(DeviceError, match=r"again with transformers 5\.4"):
        start(export, "npu")


@pytest.mark.parametrize(
    ("version", "layers", "reason"),
    [("2026.4.1", 32, "needs OpenVINO 2026.5"), ("2026.4.1", 12, "failed"), ("2026.5.1", 32, "failed")],
)
def test_an_old_compiler_is_not_given_a_large_model(export, stand_in, monkeypatch, version, layers, reason):
    devices(monkeypatch, "CPU", "NPU")
    monkeypatch.setattr(discovery, "openvino_version", lambda: version)
    change(export / "config.json", encoder_layers=layers)
    with pytest.raises(DeviceError, match=reason):
        start(export, "npu")
    assert start(export, "auto").result().device == "cpu"


def test_fastest_is_refused(export, stand_in):
    with pytest.raises(OptionError, match="can't time the devices"):
        start(export, "fastest")


def test_the_cache_keeps_what_was_used_last(export, stand_in, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 2500)
    for name, read_and_written in {"used": (9, 1), "old": (2, 2), "new": (3, 3)}.items():
        write_file(blob := genai_cache.folder() / f"{name}.blob", bytes(1000))
        os.utime(blob, read_and_written)
        blob.chmod(0o440)
    Engine(export, "cpu", engine="genai").load()
    assert [path.stem for path in genai_cache.entries()] == ["new", "used"]


def test_speech_without_text_is_reported(export, stand_in):
    transcript = Engine(export, "cpu", engine="genai").transcribe(clip_path("sample")).result()
    (missed,) = (notice for notice in transcript.notices if notice.kind == "missed_speech")
    assert missed.start < 1 and missed.end > 8
