import os
import subprocess
import sys
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
import soundfile

from stillvoice import Engine, Options
from stillvoice.recognizers.whisper import recognizer as whisper
from stillvoice.recognizers.whisper.decoding import plan as presets
from stillvoice.recognizers.whisper.decoding.plan import plan
from stillvoice.recognizers.whisper.mel import log_mel
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.profiles import NPU, REFERENCE_CPU, cpu_profile
from stillvoice_models.store.opening import open_model
from stillvoice_models.whisper.encoder import Encoder
from stillvoice_models.whisper.graphs.encoder import EncoderGraph, Shortcuts, Thinning
from stillvoice_models.whisper.network import Network
from stillvoice_models.whisper.stepper import StepShape
from tests.support.clips import clip_path, clip_text, word_error_rate


@pytest.fixture
def contexts(monkeypatch):
    """The encoder context of each pass."""
    used = []

    def noting(samples, bins, frames):
        used.append(frames // 2)
        return log_mel(samples, bins, frames)

    monkeypatch.setattr("stillvoice.recognizers.whisper.decoding.row.log_mel", noting)
    return used


INT8_CPU = replace(REFERENCE_CPU, int8_products="matmul")


def planned(name, profile, preset, seconds=3.0):
    return plan(replace(open_model("tiny"), catalogue_name=name), profile, preset, seconds, 0)


@pytest.mark.parametrize(
    ("name", "profile", "preset"),
    [
        ("small", NPU, "accurate"),
        ("base", NPU, "balanced"),
        (None, INT8_CPU, "balanced"),
        (None, INT8_CPU, "accurate"),
        (None, NPU, "fast"),
    ],
)
def test_what_stays_exact(name, profile, preset):
    chosen = planned(name, profile, preset)
    assert (chosen.encoder, chosen.short_encoder) == (EncoderGraph(chosen.encoder.model), None)


def test_accurate_keeps_every_frame_and_the_whole_context():
    chosen = planned("small", INT8_CPU, "accurate")
    assert (chosen.encoder.shortcuts, chosen.short_encoder) == (Shortcuts(int8=True, int8_cache=True), None)


@pytest.mark.parametrize(("products", "wanted"), [("matmul", True), ("convolution", False), (None, False)])
def test_only_a_cpu_with_vnni_keeps_keys_and_values_in_int8(products, wanted):
    chosen = planned("base", replace(REFERENCE_CPU, int8_products=products), "balanced")
    assert (chosen.encoder.shortcuts.int8_cache, chosen.short_encoder.shortcuts.int8_cache) == (wanted, False)


def test_an_accelerator_has_one_thinned_encoder_for_fast_and_balanced():
    chosen = planned("small", NPU, "balanced")
    assert chosen == planned("small", NPU, "fast", 600)
    assert (chosen.encoder.frames, chosen.encoder.shortcuts.int8, chosen.short_encoder) == (1000, False, None)


@pytest.mark.parametrize(("seconds", "rows"), [(60, 1), (61, 2), (119, 2), (200, 4), (3600, 8), (None, 8)])
def test_a_recording_gets_no_more_rows_than_it_has_windows(seconds, rows):
    assert planned(None, INT8_CPU, "balanced", seconds).step.rows == rows


@pytest.mark.parametrize(("products", "rows"), [("matmul", 2), ("convolution", 1)])
def test_a_short_second_window_gets_a_row_only_with_vnni(products, rows):
    assert planned("base", replace(REFERENCE_CPU, int8_products=products), "balanced", 45).step.rows == rows


@pytest.mark.parametrize(("cores", "threads", "rows"), [(2, None, 4), (16, None, 8), (16, 2, 4), (2, 16, 4)])
def test_many_cores_get_more_rows(monkeypatch, cores, threads, rows):
    monkeypatch.setattr(os, "cpu_count", lambda: cores)
    assert planned(None, replace(INT8_CPU, rows=4).with_threads(threads), "balanced", None).step.rows == rows


def test_fast_halves_the_frames_and_keeps_the_text(run):
    assert plan(open_model("tiny"), REFERENCE_CPU, "fast", 600, 0).encoder.frames == 750
    transcript = run(clip_path("sample"), preset="fast", language="en")
    assert word_error_rate(clip_text("sample"), transcript.text) < 0.1
    assert transcript.segments[-1].end == pytest.approx(8.6, abs=0.2)


def test_two_thirds_of_the_frames_keep_the_text_and_its_times(run, monkeypatch):
    monkeypatch.setitem(presets.BALANCED_SHORTCUTS, "tiny", Shortcuts(thinning=Thinning(2, one_in=3)))
    assert plan(open_model("tiny"), REFERENCE_CPU, "balanced", 600, 0).encoder.frames == 1000
    transcript = run(clip_path("sample"), language="en")
    assert word_error_rate(clip_text("sample"), transcript.text) < 0.1
    assert transcript.segments[-1].end == pytest.approx(8.6, abs=0.2)


def test_a_short_clip_takes_the_short_context(base_engine, contexts):
    transcript = base_engine.transcribe(clip_path("check_a"), Options(language="en")).result()
    assert contexts == [500]
    assert word_error_rate(clip_text("check_a"), transcript.text) == 0


@pytest.mark.thorough
def test_a_doubtful_short_result_is_redone_at_full_context(base_engine, contexts, monkeypatch):
    monkeypatch.setattr(whisper, "_SHORT_CONTEXT_LOGPROB", 0.0)
    transcript = base_engine.transcribe(clip_path("check_a"), Options(language="en")).result()
    assert contexts == [500, 1500]
    assert word_error_rate(clip_text("check_a"), transcript.text) == 0


@pytest.mark.thorough
@pytest.mark.parametrize("products", ["matmul", "convolution"])
def test_both_kinds_of_int8_product_stay_near_the_exact_graphs(products):
    if products == "matmul" and cpu_profile().int8_products != "matmul":
        pytest.skip("This CPU has no VNNI.")
    recognizer = whisper.WhisperRecognizer(
        open_model("tiny"), Compiler(replace(REFERENCE_CPU, int8_products=products))
    )
    mel = log_mel(soundfile.read(clip_path("sample"), dtype="float32")[0], 80)
    values, logits = [], []
    for int8 in (False, True):
        network = recognizer.network(EncoderGraph(recognizer.model, shortcuts=Shortcuts(int8)))
        stepper = network.stepper(StepShape(rows=4))
        cache = stepper.caches[2]
        network.encoder.encode(mel, cache)
        values.append(cache.cross["cross_values.3"].data.copy())
        logits.append(stepper.step({cache: [recognizer.vocabulary.start]})[cache].logits.copy())
    for exact, rounded in (values, logits):
        assert 0 < np.linalg.norm(rounded - exact) < 0.15 * np.linalg.norm(exact)
    assert logits[0].argmax() == logits[1].argmax()


@pytest.mark.skipif(cpu_profile().int8_products != "matmul", reason="This CPU has no VNNI.")
def test_every_decoder_stays_near_the_exact_one_with_keys_and_values_in_int8():
    recognizer = whisper.WhisperRecognizer(open_model("tiny"), Compiler(INT8_CPU))
    mel, start = (
        log_mel(soundfile.read(clip_path("sample"), dtype="float32")[0], 80),
        recognizer.vocabulary.start,
    )
    results = []
    for int8_cache in (False, True):
        network = recognizer.network(
            EncoderGraph(recognizer.model, shortcuts=Shortcuts(int8_cache=int8_cache))
        )
        stepper = network.stepper(StepShape(rows=2, beams=2))
        cache = stepper.caches[1]
        network.encoder.encode(mel, cache)
        languages = network.language_logits(cache, start, [slice(0, 200), slice(200, 400)])
        network.start_text(cache, recognizer.vocabulary.encode(" We walked along the river."))
        logits, alignment = stepper.step({cache: [start]})[cache]
        results.append((languages, logits.copy(), alignment[:, 0].copy()))
    for exact, rounded in zip(*results, strict=True):
        assert 0 < np.linalg.norm(rounded - exact) < 0.1 * np.linalg.norm(exact)


@pytest.mark.thorough
def test_encoding_ahead_changes_nothing(run, monkeypatch):
    monkeypatch.setattr(presets, "_rows", lambda *_: 2)
    begun, start_ahead = [], Encoder.start_ahead
    monkeypatch.setattr(Encoder, "start_ahead", lambda *arguments: begun.append(start_ahead(*arguments)))
    ahead = run(clip_path("numbered"))
    assert begun
    monkeypatch.setattr(Encoder, "start_ahead", lambda *_: None)
    assert run(clip_path("numbered")).segments == ahead.segments


@pytest.mark.thorough
def test_a_program_can_end_while_a_window_is_encoded_ahead():
    program = (
        "import sys, stillvoice; stillvoice.recognizers.whisper.decoding.plan._rows = lambda *_: 2; "
        "job = stillvoice.Engine('tiny', 'cpu').transcribe(sys.argv[1]); print(next(job).text)"
    )
    command = [
        sys.executable,
        "-c",
        f"import stillvoice.recognizers.whisper.decoding.plan; {program}",
        clip_path("numbered"),
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.strip()


@pytest.mark.thorough
@pytest.mark.skipif(cpu_profile().int8_products != "matmul", reason="This CPU has no VNNI.")
def test_a_streamed_encoder_thins_as_the_whole_graph_does():
    model = open_model("tiny")
    mel = log_mel(soundfile.read(clip_path("sample"), dtype="float32")[0], 80, 1000)
    caches = []
    for int8 in (False, True):
        graph = EncoderGraph(model, 500, Shortcuts(int8, Thinning(1, one_in=4)))
        network = Network(Compiler(INT8_CPU), graph, range(4))
        caches.append(network.detection_cache())
        network.encoder.encode(mel, caches[-1])
    for name, whole in caches[0].cross.items():
        assert np.linalg.norm(caches[1].cross[name].data - whole.data) < 0.15 * np.linalg.norm(whole.data)


def test_a_fault_in_the_background_is_raised_where_its_window_is_taken():
    encoder = Encoder(Mock(compile=Mock(side_effect=MemoryError)), EncoderGraph(open_model("tiny")))
    for _ in range(2):
        encoder.start_ahead(np.zeros((80, 3000), np.float32))
    with pytest.raises(MemoryError):
        encoder.take_ahead(Mock(), lambda: None)
    encoder.drop_ahead()
    assert not encoder.ahead


@pytest.mark.thorough
def test_the_first_words_do_not_wait_until_eight_rows_are_filled(contexts, monkeypatch):
    monkeypatch.setattr(presets, "_rows", lambda *_: 8)
    audio = np.tile(soundfile.read(clip_path("numbered"), dtype="float32")[0], 2)
    with Engine("tiny", "cpu") as engine:
        assert next(engine.transcribe(audio, Options(language="en"))).text
    assert len(contexts) == 3
