"""Speech that used to go missing: repeats, soft voices, and whatever a prompt crowds out."""

import json
from dataclasses import replace

import numpy as np
import pytest

from stillvoice import OptionError, Options, exports
from stillvoice.recognizers.whisper import transcriber
from stillvoice.recognizers.whisper.decoding.rules import Rules
from stillvoice.recognizers.whisper.recognizer import WhisperRecognizer
from stillvoice.speech.source import SpeechSource
from stillvoice_models.base.progress import Monitor
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.profiles import cpu_profile
from stillvoice_models.store import prepared
from stillvoice_models.store.opening import open_model
from tests.support.clips import clip_path, clip_samples, clip_sentences, clip_text, word_error_rate
from tests.support.media import between, hiss, silence


def sentence(clip, number):
    place = clip_sentences(clip)[number]
    return between(clip_samples(clip), place["start"], place["end"])


def in_turns(turns, pause):
    return np.concatenate([part for turn in turns for part in (silence(pause), turn)] + [silence(pause)])


def kinds(transcript):
    return [notice.kind for notice in transcript.notices]


@pytest.mark.thorough
def test_a_sentence_said_six_times_is_written_six_times(base_engine):
    samples = in_turns([sentence("check_a", 0)] * 6, 0.5)
    transcript = base_engine.transcribe(samples, Options(language="en")).result()
    assert [segment.text.strip() for segment in transcript.segments] == [clip_text("check_a")] * 6
    assert not transcript.notices and not any(segment.flags for segment in transcript.segments)


@pytest.mark.thorough
@pytest.mark.parametrize("among_other_speech", [False, True])
def test_thank_you_eight_times(base_engine, among_other_speech):
    others = ["check_a", "check_b"] * among_other_speech
    turns = [between(clip_samples("timed"), 8.6, 9.0)] * 8
    turns = [sentence(others[0], 0), *turns, sentence(others[1], 0)] if others else turns
    text = base_engine.transcribe(in_turns(turns, 0.5), Options(language="en")).result().text
    assert text.lower().count("thank you") == 8
    assert all(text.count(clip_text(clip)) == 1 for clip in others)


@pytest.mark.parametrize("decibels", [pytest.param(40, marks=pytest.mark.thorough), 46])
def test_a_far_softer_speaker_is_transcribed(run, decibels):
    loud, soft = ([(clip, n) for n in range(2)] for clip in ("sample", "talk"))
    order = [turn for pair in zip(loud, soft, strict=True) for turn in pair]
    turns = [sentence(*turn) * 10 ** (-decibels / 20 * (turn in soft)) for turn in order]
    samples = in_turns(turns, 1.0)
    samples += hiss(len(samples) / 16000 + 1, level=2e-5)[: len(samples)]
    said = " ".join(clip_sentences(clip)[n]["text"] for clip, n in order)
    assert word_error_rate(said, run(samples, language="en").text) < 0.1


@pytest.mark.parametrize("fault", ["loop", "early end"])
@pytest.mark.parametrize(
    "choice", [{"prompt": "Umm, yeah."}, pytest.param({"glossary": ["Marika"]}, marks=pytest.mark.thorough)]
)
def test_a_window_that_fails_with_a_prompt_is_tried_without(run, monkeypatch, fault, choice):
    attempt, apply = transcriber.best_attempt, Rules.apply

    def failing(rules, logits, written):
        apply(rules, logits, written)
        if len(written) > 3:
            logits[rules.vocabulary.encode(" But")[0] if fault == "loop" else rules.vocabulary.end] = 1e3

    def fails_with_a_prompt(row, window, prompt, alarms):
        monkeypatch.setattr(Rules, "apply", failing if prompt.previous else apply)
        return attempt(row, window, prompt, alarms)

    monkeypatch.setattr(transcriber, "best_attempt", fails_with_a_prompt)
    transcript = run(clip_path("sample"), language="en", **choice)
    assert (word_error_rate(clip_text("sample"), transcript.text), transcript.notices) == (0, ())


@pytest.mark.slow
def test_a_hesitant_prompt_costs_read_speech_nothing(shared_speech, install_model):
    from benchmarks import corpus, scoring
    from stillvoice import Engine

    recording = corpus.join(corpus.load_set("test-other", shared_speech)[::5])
    prompts = ["", "Umm, yeah, so I I mean, it's it's like, uh, okay. Mm-hmm. Yeah. Right, right."]
    with Engine(install_model("small"), "cpu") as small:
        texts = [
            small.transcribe(recording.path, Options(language="en", prompt=p)).result().text for p in prompts
        ]
    without, prompted = (scoring.text_errors(recording, text).rate for text in texts)
    assert prompted < without + 0.02


def test_a_glossary_too_long_for_the_model_is_cut_and_the_user_told(run):
    names = [f"Okonedo{number}" for number in range(2000)]
    transcript = run(clip_path("check_a"), language="en", glossary=names)
    [notice] = transcript.notices
    assert notice.kind == "glossary" and "of the glossary's 2,000 terms, up to “Okonedo" in notice.message
    assert word_error_rate(clip_text("check_a"), transcript.text) == 0


@pytest.mark.thorough
@pytest.mark.parametrize(("given", "expected"), [("de", ["language"]), ("en", [])])
def test_a_plainly_wrong_language_gets_a_notice(run, given, expected):
    transcript = run(clip_path("sample"), language=given)
    notices = [notice for notice in transcript.notices if notice.kind == "language"]
    assert [notice.kind for notice in notices] == expected
    assert all("sounds like English" in notice.message and notice.language == "en" for notice in notices)


@pytest.mark.thorough
def test_a_translation_is_marked_as_english(base_engine, tmp_path):
    options = Options(language="de", translate=True)
    transcript = base_engine.transcribe(between(clip_samples("german"), 0, 6), options).result()
    assert (transcript.language, transcript.translated_from) == ("en", "de")
    assert {segment.language for segment in transcript.segments} == {"en"}
    assert json.loads(exports.render(transcript, "json"))["translated_from"] == "de"
    assert exports.load(exports.save(transcript, tmp_path / "a.json")) == transcript


@pytest.mark.parametrize(("name", "seconds"), [("distil-large-v2", 15), ("distil-large-v3.5", 30)])
def test_distilled_models_know_only_english_and_get_windows_of_their_length(name, seconds):
    folder = open_model("tiny").tokenizer_file.parent
    (folder / prepared.MANIFEST).write_bytes(
        replace(prepared.read_manifest(folder), catalogue_name=name).to_json()
    )
    recognizer = WhisperRecognizer(prepared.load(folder), Compiler(cpu_profile()))
    with pytest.raises(OptionError, match="does not know German"):
        recognizer.check(Options(language="de"))
    assert recognizer.fixed_language(Options()) == "en"
    speech = SpeechSource(between(clip_samples("numbered"), 0, 40), Options())
    with speech.windows(Monitor(), recognizer.window_seconds) as windows:
        assert 0.6 * seconds < max(window.seconds for window in windows) <= seconds


@pytest.mark.parametrize(("verbatim", "text"), [(False, "The children"), (True, "Um, the ch- children")])
def test_hesitations_are_kept_only_verbatim(run, monkeypatch, verbatim, text):
    def hesitant(rules, logits, written):
        tokens = rules.vocabulary.encode(" Um, the ch- children are playing in the garden.")
        logits[[*tokens, rules.vocabulary.end][len(written)]] = 1e3

    monkeypatch.setattr(Rules, "apply", hesitant)
    assert (
        run(clip_path("check_a"), language="en", verbatim=verbatim).text
        == f"{text} are playing in the garden."
    )


def test_pauses_are_marked_with_their_length(run):
    transcript = run(clip_path("timed"), language="en", mark_pauses=1.6)
    [mark] = [word for segment in transcript.segments for word in segment.words if "(" in word.word]
    assert float(mark.word.strip(" ()")) == pytest.approx(2.0, abs=0.2)
    assert f"{mark.word} Please" in transcript.text


@pytest.mark.parametrize("conversation", [False, True])
def test_only_conversation_gets_the_spoken_line(run, monkeypatch, conversation):
    prompts, attempt, apply = [], transcriber.best_attempt, Rules.apply

    def considering_um(rules, logits, written):
        if len(written) == 5:
            logits[rules.vocabulary.encode(" um")] = logits.max() - 3
        apply(rules, logits, written)

    monkeypatch.setattr(
        transcriber, "best_attempt", lambda *given: prompts.append(given[2]) or attempt(*given)
    )
    monkeypatch.setattr(Rules, "apply", considering_um if conversation else apply)
    run(clip_path("sample"), language="en")
    assert [bool(prompt.previous) for prompt in prompts] == [False, True][: 1 + conversation]
