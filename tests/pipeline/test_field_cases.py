"""Ways in which other transcription tools fail their users."""

import re
from itertools import pairwise

import numpy as np
import pytest

from stillvoice import Options
from stillvoice.exports import render
from stillvoice.recognizers.finishing import in_chinese_script
from tests.support.clips import (
    clip_keywords,
    clip_path,
    clip_samples,
    clip_sentences,
    clip_text,
    plain_words,
    word_error_rate,
)
from tests.support.media import between, hiss, music, silence


def kinds(transcript):
    return [notice.kind for notice in transcript.notices]


def words_of(transcript):
    return [word for segment in transcript.segments for word in segment.words]


@pytest.mark.parametrize("sound", [silence, hiss, music])
def test_a_minute_without_speech_gives_no_text(run, sound):
    transcript = run(sound(60))
    assert (transcript.text, transcript.language, kinds(transcript)) == ("", None, ["no_speech"])


@pytest.mark.parametrize("sound", [silence, hiss])
def test_nothing_is_invented_with_speech_detection_off(run, sound):
    assert run(sound(20), vad=False).text == ""


def test_speech_on_both_sides_of_a_long_gap(run):
    first = clip_samples("check_a")
    transcript = run(np.concatenate([first, silence(90), clip_samples("check_b")]))
    assert word_error_rate(f"{clip_text('check_a')} {clip_text('check_b')}", transcript.text) == 0
    gap = len(first) / 16000
    assert all(segment.end < gap + 0.2 or segment.start > gap + 89.8 for segment in transcript.segments)
    minutes = re.findall(r"00:(\d\d):\d\d,", render(transcript, "srt").decode())
    assert minutes == ["00", "00", "01", "01"]


@pytest.mark.thorough
@pytest.mark.parametrize("clip", ["numbered", "nonstop"])
def test_every_sentence_comes_once_across_window_edges(run, clip):
    transcript = run(clip_path(clip), language="en")
    keywords = clip_keywords(clip)
    assert [word for word in plain_words(transcript.text) if word in keywords] == keywords
    assert word_error_rate(clip_text(clip), transcript.text) < 0.06
    assert all(a.end <= b.start for a, b in pairwise(words_of(transcript)))


@pytest.mark.thorough
def test_the_last_word_of_a_31_second_file(run):
    last = next(sentence for sentence in clip_sentences("nonstop") if sentence["end"] > 31)
    transcript = run(between(clip_samples("nonstop"), last["end"] - 31, last["end"]), language="en")
    assert plain_words(transcript.text)[-1] == plain_words(last["text"])[-1]


def test_music_then_german_is_german_and_the_skip_is_reported(run):
    transcript = run(np.concatenate([music(40), clip_samples("german")]))
    assert transcript.language == "de"
    assert transcript.segments[0].start > 39.5
    assert kinds(transcript) == ["skipped_sound"]


@pytest.fixture
def in_turns():
    german = clip_samples("german")
    middle = clip_sentences("german")[2]["end"] + 0.1
    turns = [
        clip_samples("sample"),
        between(german, 0, middle),
        clip_samples("timed"),
        between(german, middle, 99),
    ]
    return np.concatenate([part for turn in turns for part in (turn, silence(0.5))])


@pytest.mark.thorough
def test_two_languages_in_turns_are_each_written_as_spoken(base_engine, in_turns):
    segments = base_engine.transcribe(in_turns).result().segments
    written = {code: "".join(s.text for s in segments if s.language == code) for code in ("en", "de")}
    assert word_error_rate(f"{clip_text('sample')} {clip_text('timed')}", written["en"]) < 0.1
    assert word_error_rate(clip_text("german"), written["de"]) < 0.3


@pytest.mark.thorough
def test_candidates_limit_the_languages(run, in_turns):
    assert {segment.language for segment in run(in_turns, candidates=["en", "fr"]).segments} <= {"en", "fr"}


@pytest.mark.thorough
def test_punctuation_holds_to_the_end_of_a_talk(run):
    transcript = run(clip_path("talk"))
    assert {segment.language for segment in transcript.segments} == {"en"}
    for start in (0, 25, 50):
        text = "".join(word.word for word in words_of(transcript) if start <= word.start < start + 20)
        assert re.search(r"[.?!] [A-Z]", text)


@pytest.mark.parametrize(("script", "other"), [("simplified", "traditional"), ("traditional", "simplified")])
def test_mandarin_keeps_one_script(run, script, other):
    words = words_of(run(np.tile(clip_samples("mandarin"), 2), language="zh", chinese_script=script))
    assert in_chinese_script(words, script) == words != in_chinese_script(words, other)


@pytest.mark.parametrize(("clip", "language"), [("japanese", "ja"), ("danish", "da")])
def test_words_are_whole_characters_and_join_to_the_text(run, clip, language):
    transcript = run(clip_path(clip), language=language)
    assert "\ufffd" not in transcript.text
    assert not transcript.text.isascii()
    assert len(words_of(transcript)) > 12
    assert all("".join(word.word for word in s.words) == s.text for s in transcript.segments)


def test_faint_speech_is_found(run):
    assert word_error_rate(clip_text("sample"), run(clip_samples("sample") * 0.002).text) < 0.1


@pytest.mark.thorough
def test_a_glossary_reaches_every_window(base_engine):
    names = clip_keywords("names")
    speech = [
        clip_samples("names"),
        between(clip_samples("numbered"), 0, 30),
        silence(1),
        clip_samples("names"),
    ]

    def late_names(**options):
        transcript = base_engine.transcribe(
            np.concatenate(speech), Options(language="en", **options)
        ).result()
        late = "".join(segment.text for segment in transcript.segments if segment.start > 35)
        return sum(name in late for name in names)

    assert late_names(glossary=names) >= max(3, late_names() + 2)


@pytest.mark.thorough
def test_translation_is_english(base_engine):
    transcript = base_engine.transcribe(clip_path("german"), Options(translate=True)).result()
    assert (transcript.language, transcript.translated_from) == ("en", "de")
    assert {"afternoon", "children"} <= set(plain_words(transcript.text))


def test_a_time_range_keeps_the_files_clock(run):
    transcript = run(clip_path("timed"), start=5.5, end=8.0)
    assert plain_words(transcript.text) == ["please", "take", "a", "seat"]
    assert transcript.segments[0].start == pytest.approx(6.2, abs=0.15)


@pytest.mark.thorough
def test_beam_search_reads_several_windows(run):
    transcript = run(clip_path("nonstop"), preset="accurate", language="en")
    assert word_error_rate(clip_text("nonstop"), transcript.text) < 0.06


@pytest.mark.thorough
def test_every_shared_format_gives_its_text(engine, shared_speech):
    texts = {
        path.name: engine.transcribe(path).result().text
        for path in (shared_speech / "formats/derived").iterdir()
    }
    assert {name for name, text in texts.items() if word_error_rate(texts["aac.m4a"], text) > 0.3} == set()
