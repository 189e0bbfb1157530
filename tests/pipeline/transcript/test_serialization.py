import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillvoice.errors import FileError
from stillvoice.exports import FORMATS, load, render
from stillvoice.library.records import decode_details, encode_details
from stillvoice.transcript import Notice
from stillvoice.transcript.serialization import transcript_from_dict, transcript_to_dict
from stillvoice_models.base.phrases import Phrase
from tests.support import paths
from tests.support.sample_transcripts import INTERVIEW, unruly_transcripts

PHRASES = paths.FORMATS / "transcript-1-phrases.json"


def read_notice(**stored):
    return transcript_from_dict({"segments": [], "notices": [stored]}).notices[0]


def test_segments_and_notices_round_trip():
    assert transcript_from_dict(transcript_to_dict(INTERVIEW)) == INTERVIEW


@given(unruly_transcripts())
def test_any_transcript_round_trips(transcript):
    assert render(transcript_from_dict(json.loads(render(transcript, "json"))), "txt") == render(
        transcript, "txt"
    )
    assert transcript_from_dict(transcript_to_dict(transcript)) == transcript


@given(st.data(), st.none() | st.floats() | st.integers() | st.text() | st.lists(st.none() | st.text()))
def test_a_damaged_field_is_refused_or_harmless(data, value):
    document = transcript_to_dict(INTERVIEW)
    segment = document["segments"][0]
    holder = data.draw(st.sampled_from([document, segment, segment["words"][0], document["notices"][0]]))
    holder[data.draw(st.sampled_from(sorted(holder)))] = value
    try:
        transcript = transcript_from_dict(document)
    except FileError as error:
        assert "damaged" in str(error) or "newer" in str(error)
    else:
        assert all(isinstance(render(transcript, format), bytes) for format in FORMATS if format != "docx")


def test_stored_notices_keep_their_phrases_and_language():
    transcript = load(PHRASES)
    heard, left_out = transcript.notices
    assert (heard.language, left_out.language) == ("en", None)
    assert heard.message.values["written_language"].template == "language:de"
    assert left_out.message.values["numbers"].values == {"others": ("2", "3"), "last": "4"}
    stored = json.loads(PHRASES.read_bytes())["notices"]
    for kept in (transcript, decode_details(encode_details(transcript), "de", 2.0)):
        assert json.loads(render(kept, "json"))["notices"] == stored


@pytest.mark.parametrize(
    "damaged",
    [
        7,
        [],
        {"template": "At {time}."},
        {"template": None, "values": {}},
        {"template": "At {time}.", "values": {"time": None}},
        {"template": "At {time}.", "values": {"time": {"text": "0:07"}}},
        {"template": "At {time}.", "values": {"time": float("nan")}},
    ],
)
def test_a_damaged_phrase_leaves_the_english(damaged):
    notice = read_notice(kind="device", message="At 0:07.", phrase=damaged)
    assert notice == Notice("device", "At 0:07.") and not isinstance(notice.message, Phrase)


@pytest.mark.parametrize(("name", "code"), [("English", "en"), ("Haitian Creole", "ht"), ("Klingon", None)])
def test_a_notice_of_an_earlier_release_gets_the_language_that_it_names(name, code):
    message = (
        f"Some speech sounds like {name}, but was written as German; "
        f"choose {name}, or let the language be detected."
    )
    stored = {"kind": "language", "message": message}
    [of_library] = decode_details(json.dumps({"notices": [stored]}), "de", 2.0).notices
    for notice in (read_notice(**stored), of_library):
        assert (notice.message, notice.language) == (message, code)
