"""Remembering and naming with the real speaker models."""

import os
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from stillvoice import Engine, OptionError, Options, People, Segment, Transcript, VoiceMatch, exports
from stillvoice.audio.reading import open_audio
from stillvoice.people.listening import excerpt
from stillvoice.people.telephone import by_telephone
from stillvoice_models.base.progress import Monitor
from tests.support.conversations import conversation
from tests.support.people import remember, speech_of, stored

thorough = pytest.mark.thorough


@pytest.fixture
def people(speaker_models, shared_graphs):
    with People("cpu") as made:
        yield made


def speakers(transcript):
    return list(dict.fromkeys(segment.speaker for segment in transcript.segments))


def labelled(transcript, *names):
    segments = (replace(s, speaker=name) for s, name in zip(transcript.segments, names, strict=True))
    return replace(transcript, segments=tuple(segments))


@thorough
def test_finding_speakers_names_the_remembered_and_keeps_nothing_of_the_others(people, engine, home):
    people.add("Bo", speech_of("B"))
    before = {path: path.read_bytes() for path in home.glob("people/*")}
    rows, text = conversation("ABCAB")
    found = engine.find_speakers(text, rows.sum(0))
    assert speakers(found) == ["Speaker 1", "Bo", "Speaker 3"]
    assert found.voice_matches == (VoiceMatch("Speaker 2", "Bo", True),)
    assert speakers(engine.find_speakers(text, by_telephone(rows.sum(0))))[:2] == ["Speaker 1", "Bo"]
    assert "Bo" not in speakers(engine.find_speakers(text, rows.sum(0), known_voices=False))
    assert {path: path.read_bytes() for path in home.glob("people/*")} == before


@thorough
@pytest.mark.skipif(os.name != "posix", reason="reads a file that has been removed")
@pytest.mark.parametrize("how", ["auto", "channels"])
def test_each_side_of_a_call_is_named_and_the_journal_is_overwritten(people, engine, home, tmp_path, how):
    remember(Bo="B")
    soundfile.write(media := tmp_path / "call.wav", conversation("ABAB")[0].T, 16000)
    job = engine.transcribe(media, Options(language="en", speakers=how, start=0.2), resume=True)
    job.keep_journal = True
    assert speakers(job.result()) == ["Speaker 1", "Bo"]
    with next(home.glob("journals/*.jsonl")).open("rb") as left:
        job.discard_journal()
        assert set(left.read()) == {0}


@thorough
def test_what_is_too_short_or_holds_two_voices_is_refused(people):
    a, b = speech_of("A", 7), speech_of("B", 5)
    noise = np.random.default_rng(0).standard_normal(160_000).astype(np.float32) / 10
    for samples, reason in (
        (a[:48_000], r"too short .* only [\d.]+ seconds of speech"),
        (noise, "holds no speech"),
        (np.concatenate([a, b]), "more than one voice. Choose a start and an end"),
    ):
        with pytest.raises(OptionError, match=reason):
            people.add("Ann", samples)
    assert people.list() == []
    assert people.add("Ann", np.concatenate([a, b]), end=7).recordings == 1


@thorough
def test_a_transcripts_speaker_is_remembered_and_named_in_another(people):
    rows, text = conversation("ABABAB")
    with pytest.raises(OptionError, match="What Ann says holds more than one voice"):
        people.add_speaker("Ann", rows.sum(0), labelled(text, *["Ann"] * 6))
    people.add_speaker("Ann", rows.sum(0), labelled(text, *["Speaker 1", "Speaker 2"] * 3), "speaker 1")
    later = np.concatenate([speech_of("B", 5), speech_of("A", 5)])
    cues = Transcript((Segment(0, 5, " One."), Segment(5, 10, " Two.")))
    named = people.name_speakers(labelled(cues, "SPEAKER_00", "SPEAKER_01"), later)
    assert speakers(named) == ["SPEAKER_00", "Ann"]
    for own in ("ann", "Speaker 2"), ("Speaker 1", "Cy"):
        assert speakers(people.name_speakers(labelled(cues, *own), later)) == list(own)
    with pytest.raises(OptionError, match="give the recording that it was made from"):
        people.name_speakers(labelled(cues, "Cy", "Speaker 2"), later[:16000])


@thorough
def test_a_job_keeps_its_speakers_if_voices_cant_be_compared(home, shared_graphs, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    stored("Ann")
    with Engine("tiny", "cpu") as engine:
        for reason in ("download", "newer Stillvoice"):
            options = Options(language="en", speakers="channels")
            found = engine.transcribe(conversation("AB")[0].T, options).result()
            assert speakers(found) == ["Speaker 1", "Speaker 2"]
            assert (
                found.notices[-1].message.startswith("Nobody was named")
                and reason in found.notices[-1].message
            )
            next(home.glob("people/*.json")).write_text('{"format_version": 2}')


def test_an_excerpt_is_spread_over_the_recording_and_leaves_out_what_others_say():
    clock = np.repeat(np.arange(600, dtype=np.float32) / 1000, 16000)
    own = [Segment(start, start + 10, " Mine.", speaker="A") for start in range(0, 600, 20)]
    others = [Segment(start + 7, start + 21, " Theirs.", speaker="B") for start in range(0, 600, 20)]
    text = Transcript(tuple(own + others))
    heard = np.rint(np.concatenate(list(excerpt(text, "A", open_audio(clock), 30, Monitor()))) * 1000)
    assert len(heard) / 16000 == pytest.approx(30, abs=3) and heard.min() < 60 and heard.max() > 540
    assert set((heard[heard > 0] % 20).tolist()) <= set(range(1, 7))


def test_no_export_holds_a_suggestion():
    text = replace(labelled(conversation("AB")[1], "Speaker 1", "Speaker 2"), language="en")
    suggested = replace(text, voice_matches=(VoiceMatch("Speaker 1", "Ann", False),))
    for name in set(exports.FORMATS) - {"docx"}:
        assert exports.render(suggested, name) == exports.render(text, name)
