import subprocess
import sys
from dataclasses import replace

import pytest

import stillvoice
from stillvoice import Cancelled, Engine, FileError, OptionError, Options
from stillvoice.recognizers.whisper.recognizer import WhisperRecognizer
from stillvoice_models.runtime import inference
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.profiles import cpu_profile
from stillvoice_models.store.opening import open_model
from stillvoice_models.whisper import encoder
from tests.support.clips import clip_path, clip_samples, clip_text, word_error_rate


def test_one_call_transcribes_a_path():
    transcript = stillvoice.transcribe(str(clip_path("sample")), model="tiny")
    assert word_error_rate(clip_text("sample"), transcript.text) == 0
    assert (transcript.language, transcript.model, transcript.device) == ("en", "tiny", "cpu")
    assert transcript.language_probability > 0.9


@pytest.mark.thorough
def test_samples_give_what_their_file_gives(run):
    from_samples = run(clip_samples("check_a"), language="English")
    assert from_samples.segments == run(clip_path("check_a"), language="en").segments
    assert (from_samples.language, from_samples.language_probability) == ("en", None)


@pytest.mark.thorough
def test_segments_come_before_the_end_and_progress_only_grows(engine):
    reports = []
    job = engine.transcribe(clip_path("numbered"), on_progress=reports.append)
    first = next(job)
    assert reports[-1].fraction < 0.5
    assert job.result().segments[0] == first
    fractions = [report.fraction for report in reports if report.phase == "transcribing"]
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


@pytest.mark.thorough
def test_cancel_stops_a_job_and_the_next_one_runs(engine, run):
    job = engine.transcribe(clip_path("numbered"))
    next(job)
    job.cancel()
    for _ in range(2):
        with pytest.raises(Cancelled):
            job.result()
    assert word_error_rate(clip_text("check_a"), run(clip_path("check_a")).text) == 0


def test_cancel_interrupts_a_slow_encoder(monkeypatch):
    monkeypatch.setattr(encoder, "_SLOW_WIDTH", 0)
    monkeypatch.setattr(inference, "_CHECK_MILLISECONDS", 1)
    engine, encode, finished = stillvoice.Engine("tiny", "cpu"), encoder.Encoder.encode, []
    engine.transcribe(clip_path("check_a")).result()  # An engine's first window is encoded in the background.

    def cancelled_meanwhile(*arguments):
        job.cancel()
        finished.append(encode(*arguments))

    with monkeypatch.context() as patch:
        patch.setattr(encoder.Encoder, "encode", cancelled_meanwhile)
        job = engine.transcribe(clip_path("check_a"))
        with pytest.raises(Cancelled):
            job.result()
    assert finished == []
    assert word_error_rate(clip_text("check_b"), engine.transcribe(clip_path("check_b")).result().text) < 0.2


@pytest.mark.thorough
def test_a_job_left_half_way_never_passes_for_whole(engine, run):
    job = engine.transcribe(clip_path("sample"))
    next(job)
    run(clip_path("check_a"))
    with pytest.raises(Cancelled):
        job.result()


def test_a_bad_file_is_refused_before_any_model_is_fetched(tmp_path):
    with pytest.raises(FileError):
        Engine("no-such-model").transcribe(tmp_path / "missing.wav")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"language": "Germen"}, r"de \(German\)"),
        ({"language": "yue"}, "does not know Cantonese"),
        ({"preset": "quick"}, "fast, balanced, accurate"),
        ({"start": 5, "end": 2}, "time range"),
        ({"start": float("nan")}, "time range"),
        ({"track": 0}, "counted from 1"),
        ({"mark_pauses": 0}, "0.2 seconds"),
    ],
)
def test_bad_options_name_their_cause(run, options, cause):
    with pytest.raises(OptionError, match=cause):
        run(clip_path("check_a"), **options)


def test_a_model_that_cannot_translate_says_why():
    tiny = open_model("tiny")
    turbo = replace(tiny, name="large-v3-turbo", abilities=replace(tiny.abilities, translates=False))
    english = replace(turbo, abilities=replace(turbo.abilities, languages=("en",)))
    for model, reason in ((turbo, "not trained to translate"), (english, "knows only English")):
        with pytest.raises(OptionError, match=reason):
            WhisperRecognizer(model, Compiler(cpu_profile())).check(Options(translate=True))


def test_importing_the_library_loads_nothing_heavy():
    code = "import stillvoice, sys; print({'openvino', 'numpy', 'av', 'PySide6'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
