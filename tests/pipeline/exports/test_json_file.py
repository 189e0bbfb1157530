import json
import math
from dataclasses import replace

import numpy as np
import pytest

from stillvoice.exports import render
from stillvoice.transcript import Segment, Word
from stillvoice.transcript.serialization import (
    transcript_from_dict,
)
from tests.support.sample_transcripts import INTERVIEW, spoken, transcript_of


def parsed(transcript):
    return json.loads(render(transcript, "json").decode(), parse_constant=pytest.fail)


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


def test_the_track_is_a_last_field_only_where_there_was_a_choice():
    assert "track" not in parsed(INTERVIEW)
    data = parsed(replace(INTERVIEW, track=2))
    assert data.popitem() == ("track", 2) and data == parsed(INTERVIEW)
    assert transcript_from_dict({**data, "track": 2}).track == 2
