import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice.errors import FileError
from stillvoice.exports import FORMATS, load, render
from tests.app.stored_json import JSON


def word(text, start, end, speaker="SPEAKER_00"):
    return {"word": text, "start": start, "end": end, "score": 0.9, "speaker": speaker}


def token(text, start, end):
    return {"text": text, "offsets": {"from": start, "to": end}, "id": 1, "p": 0.5, "t_dtw": -1}


WHISPERX = {
    "segments": [
        {
            "start": 1.0,
            "end": 4.0,
            "text": " In 1984 we left.",
            "words": [
                word("In", 1, 1.2),
                {"word": "1984"},
                word("we", 3, 3.2, "SPEAKER_01"),
                word("left.", 3.2, 4),
            ],
            "speaker": "SPEAKER_00",
        },
        {
            "start": 5.0,
            "end": 8.0,
            "text": "Why? For 20 30",
            "words": [word("Why?", 5, 5.5, "SPEAKER_01"), word("For", 6, 7), {"word": "20"}, {"word": "30"}],
            "speaker": "SPEAKER_00",
        },
    ],
    "word_segments": [],
    "language": "en",
}
CPP = {
    "systeminfo": "AVX = 1",
    "model": {"type": "base"},
    "params": {"language": "auto", "translate": False},
    "result": {"language": "de"},
    "transcription": [
        {
            "offsets": {"from": 500, "to": 2000},
            "text": " Guten Morgen.",
            "tokens": [
                token("[_BEG_]", 500, 500),
                token(" Guten", 500, 1000),
                token(" Mor", 1100, 1500),
                token("gen.", 1500, 2000),
                token("[_TT_100]", 2000, 2000),
            ],
            "speaker": "0",
        },
        {"offsets": {"from": 2000, "to": 4000}, "text": " [BLANK_AUDIO]"},
        {"offsets": {"from": 4000, "to": 5000}, "text": " Hallo.", "speaker": "?"},
    ],
}


def words(transcript):
    return [(w.word, w.start, w.end) for segment in transcript.segments for w in segment.words]


def test_whisperx_words_get_their_spaces_times_and_speakers(saved):
    transcript = load(saved(json.dumps(WHISPERX)))
    assert [(s.speaker, s.text) for s in transcript.segments] == [
        ("SPEAKER_00", " In 1984 we left."),
        ("SPEAKER_01", " Why?"),
        ("SPEAKER_00", " For 20 30"),
    ]
    assert words(transcript)[1] == (" 1984", 1.2, 3)
    assert words(transcript)[-2:] == [(" 20", 7, 7.5), (" 30", 7.5, 8)]
    assert transcript.segments[0].words[0].probability == 0.9


def test_whisper_cpp_tokens_become_words(saved):
    transcript = load(saved(json.dumps(CPP, indent="\t")))
    assert (transcript.language, transcript.model, transcript.text) == ("de", "base", "Guten Morgen. Hallo.")
    assert [(s.start, s.end, s.speaker) for s in transcript.segments] == [(0.5, 2, "Speaker 0"), (4, 5, None)]
    assert words(transcript) == [(" Guten", 0.5, 1), (" Morgen.", 1.1, 2)]


def test_whisper_cpp_tokens_that_hold_half_a_character(saved):
    halves = [part.decode(errors="surrogateescape") for part in (b"\xe7\x94", b"\xb0", "中".encode())]
    tokens = [token(half, 100 * n, 100 * n + 100) for n, half in enumerate(halves)]
    data = CPP | {"transcription": [{"offsets": {"from": 0, "to": 300}, "text": "田中", "tokens": tokens}]}
    transcript = load(saved(json.dumps(data, ensure_ascii=False).encode(errors="surrogateescape")))
    assert words(transcript) == [("田", 0, 0.2), ("中", 0.2, 0.3)] and not transcript.notices


@pytest.mark.parametrize(
    "data", [WHISPERX, CPP, WHISPERX["segments"]], ids=["WhisperX", "whisper.cpp", "a list"]
)
def test_they_export_to_every_format(saved, data):
    transcript = load(saved(json.dumps(data)))
    assert all(render(transcript, format) for format in FORMATS)
    assert load(saved(render(transcript, "json"))) == transcript


def spoil(value, draw):
    """`value` with one of its parts replaced."""
    if not value or not isinstance(value, dict | list) or not draw(st.integers(0, 9)):
        return draw(JSON)
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    value = value.copy()
    value[key] = spoil(value[key], draw)
    return value


@given(st.sampled_from([{"segments": WHISPERX["segments"]}, CPP]), st.data())
def test_spoilt_files_are_refused_or_export(saved, sample, data):
    try:
        transcript = load(saved(json.dumps(spoil(sample, data.draw)), "t.json"))
    except FileError:
        return
    assert render(transcript, "json") and render(transcript, "vtt")
