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
TIMESTAMPED = {
    "text": " Good day.",
    "language": "en",
    "segments": [
        {
            "start": 1,
            "end": 3,
            "text": " Good day.",
            "words": [
                {"text": "Good", "start": 1, "end": 1.5, "confidence": 0.5},
                {"text": "[*]", "start": 1.5, "end": 2, "confidence": 0},
                {"text": "day.", "start": 2, "end": 3, "confidence": 1},
            ],
        }
    ],
}
PIPELINE = {
    "text": " Good day. Come in.",
    "chunks": [{"timestamp": [1, 3], "text": " Good day."}, {"timestamp": [4, None], "text": " Come in."}],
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


def test_whisper_timestamped(saved):
    transcript = load(saved(json.dumps(TIMESTAMPED)))
    assert words(transcript) == [(" Good", 1, 1.5), (" day.", 2, 3)]
    assert transcript.segments[0].words[0].probability == 0.5


@pytest.mark.parametrize("data", [PIPELINE, PIPELINE["chunks"]])
def test_transformers_phrases_of_which_the_last_has_no_end(saved, data):
    first, last = load(saved(json.dumps(data))).segments
    assert (first.start, first.end, first.text, last.text) == (1, 3, " Good day.", " Come in.")
    assert last.end > last.start == 4


@pytest.mark.parametrize("space", [" ", ""])
def test_transformers_words_become_sentences(saved, space):
    said = ["Good", "day.", "Come", "in."]
    chunks = [{"text": space + text, "timestamp": [n, n + 1]} for n, text in enumerate(said)]
    transcript = load(saved(json.dumps({"text": "", "chunks": chunks})))
    assert [segment.text for segment in transcript.segments] == [" Good day.", " Come in."]
    assert words(transcript)[2] == (" Come", 2, 3)


def test_transformers_chunks_with_speakers(saved):
    data = PIPELINE | {"speakers": [PIPELINE["chunks"][0] | {"speaker": "SPEAKER_00"}]}
    assert [segment.speaker for segment in load(saved(json.dumps(data))).segments] == ["SPEAKER_00", None]


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("text", "stated", "language"),
    [
        ("Wir waren also in Berlin, was am Ende so war.", "en", "de"),
        ("Het is of we in de stad was.", "en", "nl"),
        ("今日は雨です。", "en", "ja"),
        ("Hello.", "en", "en"),
        ("We were in Berlin for the summer.", "en", "en"),
        ("Wir waren in Berlin.", "de", "de"),
    ],
)
def test_whisperx_is_believed_that_it_is_english_only_if_the_words_are(saved, text, stated, language):
    data = {"segments": [{"start": 0, "end": 3, "text": text}], "word_segments": [], "language": stated}
    assert load(saved(json.dumps(data))).language == language


@pytest.mark.parametrize(
    "data",
    [WHISPERX, CPP, WHISPERX["segments"], TIMESTAMPED, PIPELINE],
    ids=["WhisperX", "whisper.cpp", "a list", "whisper-timestamped", "transformers"],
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


@pytest.mark.thorough
@given(st.sampled_from([{"segments": WHISPERX["segments"]}, CPP, TIMESTAMPED, PIPELINE]), st.data())
def test_spoilt_files_are_refused_or_export(saved, sample, data):
    try:
        transcript = load(saved(json.dumps(spoil(sample, data.draw)), "t.json"))
    except FileError:
        return
    assert render(transcript, "json") and render(transcript, "vtt")
