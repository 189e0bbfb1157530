"""The commands with no --model, on a computer that has Parakeet."""

import io
import json
import threading

import docx
import pytest

from stillvoice import Cancelled, Engine, Options
from stillvoice_app.processes import messages
from stillvoice_app.processes.caller import Caller
from stillvoice_app.processes.tasks import perform
from stillvoice_app.settings import Recipe
from stillvoice_models.store import managing
from tests.support.clips import clip_path, clip_sentences, clip_text
from tests.support.command_line import run
from tests.support.conversations import conversation
from tests.support.media import write_media


def transcribed(*arguments):
    result = run(*arguments, "--format", "json")
    assert result.status == 0, result.err
    return json.loads(result.out)


def test_the_message_the_json_and_the_report_name_the_model(random_parakeet, tmp_path):
    saving = "--format", "json,docx", "--layout", "report", "-o", tmp_path
    result = run("transcribe", clip_path("check_a"), "--language", "en", *saving)
    assert f"Transcribed with {random_parakeet}." in result.err
    assert json.loads((tmp_path / "check_a.json").read_bytes())["model"] == random_parakeet
    report = docx.Document(io.BytesIO((tmp_path / "check_a.docx").read_bytes()))
    assert f"Model\t{random_parakeet}" in [paragraph.text for paragraph in report.paragraphs]


def test_with_no_model_small_is_fetched_and_parakeet_is_mentioned(monkeypatch, tmp_path):
    managing.remove("tiny")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    result = run("transcribe", clip_path("check_a"))
    assert "models download parakeet" in result.err and "small" in result.errors[0]


def test_a_cancelled_job_continues_to_the_same_text(random_parakeet):
    options, cancel = Options(language="en", end=35), threading.Event()
    with Engine() as engine:
        whole = engine.transcribe(clip_path("numbered"), options).result()
        with pytest.raises(Cancelled):
            for _ in engine.transcribe(clip_path("numbered"), options, cancel=cancel, resume=True):
                cancel.set()
        resumed = engine.transcribe(clip_path("numbered"), options, resume=True).result()
    assert (resumed.segments, resumed.model) == (whole.segments, random_parakeet)
    assert any("Continued" in notice.message for notice in resumed.notices)


def test_a_passage_is_redone_at_its_own_times(random_parakeet):
    recipe = Recipe("auto", "cpu", Options(language="en", start=4, end=7, preset="accurate"))
    passage = perform(messages.Transcribe(clip_path("sample"), recipe, "talk"), Caller(lambda _: None))
    assert 4 <= passage.segments[0].start < passage.segments[-1].end <= 7


@pytest.mark.thorough
def test_aligning_goes_to_whisper(random_parakeet, tmp_path):
    (tmp_path / "text.txt").write_text(clip_text("check_a"))
    assert transcribed("align", clip_path("check_a"), tmp_path / "text.txt")["model"] == "tiny"


@pytest.mark.thorough
def test_the_doctor_tries_the_main_model_and_keeps_its_name_private(random_parakeet):
    result = run("doctor", "--benchmark")
    assert "Model: a model of your own" in result.out and "uses a model of your own" in result.out
    assert random_parakeet not in result.out


@pytest.mark.thorough
def test_the_real_parakeet_gets_speakers_and_retimes(parakeet, speaker_models, tmp_path):
    talk = write_media(tmp_path / "talk.wav", conversation("AB")[0].sum(0))
    transcript = transcribed("transcribe", talk, "--speakers", "2")
    assert (transcript["model"], transcript["language"]) == (parakeet, "en")
    assert {segment["speaker"] for segment in transcript["segments"]} == {"Speaker 1", "Speaker 2"}

    sentences = clip_sentences("sample")
    cues = (f"00:{s['start'] + 3:06.3f} --> 00:{s['end'] + 3:06.3f}\n{s['text']}\n\n" for s in sentences)
    (tmp_path / "late.vtt").write_text("WEBVTT\n\n" + "".join(cues))
    printed = run("retime", clip_path("sample"), tmp_path / "late.vtt").out
    starts = [float(line.split()[0].rpartition(":")[2]) for line in printed.splitlines() if "-->" in line]
    assert starts == pytest.approx([sentence["start"] for sentence in sentences], abs=0.3)
