import json
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice.errors import FileError
from stillvoice.exports import FORMATS, load, render, save
from stillvoice.transcript import Segment, Word
from stillvoice.transcript.serialization import (
    notice_from_dict,
    notice_to_dict,
    segment_from_dict,
    segment_to_dict,
    transcript_from_dict,
    transcript_to_dict,
)
from tests.support import paths
from tests.support.sample_transcripts import INTERVIEW, spoken, transcript_of, unruly_transcripts

SAMPLE = paths.FORMATS / "transcript-1.json"


def parsed(transcript):
    return json.loads(render(transcript, "json").decode(), parse_constant=pytest.fail)


def loaded(tmp_path, text):
    (tmp_path / "t.json").write_text(text, encoding="utf-8")
    return load(tmp_path / "t.json")


def test_version_1_still_opens():
    assert load(SAMPLE) == INTERVIEW


def test_whispers_fields_are_there():
    data = parsed(INTERVIEW)
    assert (data["format_version"], data["language"], data["text"]) == (1, "en", INTERVIEW.text)
    second = data["segments"][1]
    assert [second[key] for key in ("id", "start", "end", "text")] == [1, 3.0, 4.4, " A map of London."]
    assert second["words"][0] == {"word": " A", "start": 3.0, "end": 3.35, "probability": 0.9}


def test_places_to_check_are_derived():
    segment = spoken("We went to see the old bridge at Kroměříž last week.")
    words = tuple(replace(word, probability=0.05 if "Krom" in word.word else 0.99) for word in segment.words)
    (place, *_) = parsed(transcript_of(replace(segment, words=words)))["places_to_check"]
    assert set(place) == {"start", "end", "text", "reason", "score"}
    assert "Kroměříž" in place["text"]


def test_odd_numbers_give_strict_json():
    word = Word(" a", np.float32(0.5), 1.0, math.nan)
    data = parsed(
        transcript_of(Segment(0, 1, " a", (word,), avg_logprob=-math.inf), language_probability=math.nan)
    )
    assert data["language_probability"] is None
    assert data["segments"][0]["words"] == [{"word": " a", "start": 0.5, "end": 1.0, "probability": 0.0}]


def test_segments_and_notices_round_trip():
    assert tuple(segment_from_dict(segment_to_dict(s)) for s in INTERVIEW.segments) == INTERVIEW.segments
    assert notice_from_dict(notice_to_dict(INTERVIEW.notices[0])) == INTERVIEW.notices[0]


@given(unruly_transcripts())
def test_any_transcript_round_trips(transcript):
    assert render(transcript_from_dict(parsed(transcript)), "txt") == render(transcript, "txt")
    assert transcript_from_dict(transcript_to_dict(transcript)) == transcript


def test_plain_whisper_json_exports_to_everything(tmp_path):
    transcript = loaded(
        tmp_path,
        '{"text": " Hi there.", "language": "en", "segments": [{"id": 0, "seek": 0, "start": 0, "end": 2,'
        ' "text": " Hi there.", "tokens": [1], "avg_logprob": NaN, "compression_ratio": 0.5}]}',
    )
    assert render(transcript, "srt") == b"1\n00:00:00,000 --> 00:00:02,000\nHi there.\n\n"
    assert all(render(transcript, format) for format in FORMATS)


def test_json_redirected_by_powershell_opens(tmp_path):
    path = save(INTERVIEW, tmp_path / "t.json")
    path.write_bytes(path.read_text(encoding="utf-8").replace("\n", "\r\n").encode("utf-16"))
    assert load(path) == INTERVIEW


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        ('{\n"segments": [', r"not valid JSON \(line 2\)"),
        pytest.param("[" * 100_000, "not valid JSON", id="nested"),
        ("[]", "top level should be an object"),
        ("{}", "segments should be a list"),
        ('{"format_version": 2}', "newer Stillvoice"),
        ('{"segments": [{"start": NaN, "end": 1, "text": ""}]}', r"segments\[0\].start should be a number"),
        ('{"segments": [{"start": 0, "end": 1e20, "text": ""}]}', "a time in seconds"),
        (
            '{"segments": [{"start": 0, "end": 1, "text": "", "words": [{}]}]}',
            r"words\[0\].word should be text",
        ),
    ],
)
def test_bad_json_names_the_file_and_the_cause(tmp_path, text, cause):
    with pytest.raises(FileError, match=rf"t\.json.*{cause}"):
        loaded(tmp_path, text)


@given(st.data(), st.none() | st.floats() | st.integers() | st.text() | st.lists(st.none() | st.text()))
def test_a_damaged_field_is_refused_or_harmless(data, value):
    document = transcript_to_dict(INTERVIEW)
    segment = document["segments"][0]
    holder = data.draw(st.sampled_from([document, segment, segment["words"][0], document["notices"][0]]))
    holder[data.draw(st.sampled_from(sorted(holder)))] = value
    try:
        transcript = transcript_from_dict(document)
    except FileError as error:
        assert "should be" in str(error) or "newer" in str(error)
    else:
        assert all(isinstance(render(transcript, format), bytes) for format in FORMATS if format != "docx")
