import json

from hypothesis import given
from hypothesis import strategies as st

from stillvoice.errors import FileError
from stillvoice.exports import FORMATS, render
from stillvoice.transcript.serialization import transcript_from_dict, transcript_to_dict
from tests.support.sample_transcripts import INTERVIEW, unruly_transcripts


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
