"""Real optimum-intel exports of tiny.

They are looked for in STILLVOICE_TEST_EXPORTS, and made there if STILLVOICE_PEER_PYTHON has optimum-intel.
"""

import os
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillvoice import Engine
from stillvoice_models.base.errors import ModelError, Unusable
from stillvoice_models.checkpoints.folders import is_optimum_export
from stillvoice_models.store import opening
from stillvoice_models.whisper.family import FAMILY
from tests.support.clips import clip_path, clip_text, word_error_rate

pytestmark = pytest.mark.slow
FORMS = ["stateful-int8", "stateless-int8", "stateful-fp16", "stateless-fp16", "stateful-fp32"]


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    root = Path(os.environ.get("STILLVOICE_TEST_EXPORTS") or tmp_path_factory.mktemp("exports"))

    def find_or_make(form):
        if not is_optimum_export(root / form):
            python = os.environ.get("STILLVOICE_PEER_PYTHON")
            if not python:
                pytest.skip("Set STILLVOICE_PEER_PYTHON to a Python that has optimum-intel.")
            state, weights = form.split("-")
            command = [python, "-m", "optimum.commands.optimum_cli", "export", "openvino", root / form]
            command += ["--model", "openai/whisper-tiny", "--weight-format", weights]
            command += ["--task", "automatic-speech-recognition-with-past"]
            command += ["--disable-stateful"] if state == "stateless" else []
            subprocess.run(command, check=True, env={**os.environ, "OPENVINO_TELEMETRY_OPTOUT": "1"})
        return root / form

    return find_or_make


@pytest.mark.parametrize("form", FORMS)
def test_every_tensor_is_recovered(export, tiny_source, form):
    exported, original = FAMILY.read_checkpoint(export(form)), FAMILY.read_checkpoint(tiny_source)
    assert exported.architecture == original.architecture
    assert exported.alignment_heads == original.alignment_heads
    for name in original.architecture.shapes():
        expected = original.read(name)
        assert name in exported.tensors
        assert np.abs(exported.read(name) - expected).max() <= np.abs(expected).max() / 200, name


@pytest.mark.parametrize("form", FORMS)
def test_an_export_transcribes(export, form):
    with Engine(export(form), "cpu") as engine:
        assert (
            word_error_rate(clip_text("sample"), engine.transcribe(clip_path("sample")).result().text) < 0.1
        )


@pytest.fixture
def copy(export, tmp_path):
    return shutil.copytree(export("stateful-int8"), tmp_path / "copy")


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("openvino_decoder_model.bin", lambda content: content[:-100_000], "cut short"),
        ("openvino_decoder_model.xml", lambda content: content[:-100], "damaged"),
        ("openvino_encoder_model.xml", lambda content: content.replace(b'"u8"', b'"u4"'), "--weight-format"),
        (
            "openvino_encoder_model.xml",
            lambda content: content.replace(b"?>", b"?><!DOCTYPE net>"),
            "damaged",
        ),
    ],
)
def test_a_damaged_export_is_refused(copy, file, damage, message):
    (copy / file).write_bytes(damage((copy / file).read_bytes()))
    with pytest.raises(ModelError, match=message):
        opening.open_model(copy)


@settings(max_examples=settings().max_examples // 2)
@given(
    random=st.randoms(use_true_random=True),
    value=st.sampled_from(["", "0", "1", "-1", "7", "9" * 30, "384, 1", "f32", "Const", "Add", "Multiply"]),
)
def test_any_changed_attribute_gives_weights_or_a_refusal(export, copy, random, value):
    text = (export("stateful-int8") / "openvino_encoder_model.xml").read_text("utf-8")
    places = list(re.finditer(r' (?:type|element_type|shape|offset|size|(?:to|from)-\w+)="([^"]*)"', text))
    start, end = random.choice(places).span(1)
    (copy / "openvino_encoder_model.xml").write_text(text[:start] + value + text[end:], "utf-8")
    with suppress(Unusable):
        checkpoint = FAMILY.read_checkpoint(copy)
        for name, shape in checkpoint.architecture.shapes().items():
            assert name.startswith("decoder") or checkpoint.read(name).shape == shape
