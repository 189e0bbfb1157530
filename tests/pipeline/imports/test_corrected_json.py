"""Our JSON, after somebody has changed its text in an editor."""

import json

import pytest

from stillvoice import Transcript
from stillvoice.exports import load, render
from tests.support.transcripts_to_edit import spoken, timings


def corrected(folder, text):
    stored = json.loads(render(Transcript((spoken("Ask shivon about everything"),)), "json"))
    stored["segments"][0]["text"] = text
    (folder / "a.json").write_text(json.dumps(stored))
    return load(folder / "a.json")


def test_the_words_keep_their_times(tmp_path):
    (segment,) = corrected(tmp_path, " Ask Siobhán about everything").segments
    assert timings(segment) == timings(spoken("Ask Siobhán about everything"))


@pytest.mark.parametrize("text", ["Ask P1 about\nit", " Ask about everything", " ", ""])
def test_a_word_that_was_taken_out_is_in_no_later_export(tmp_path, text):
    transcript = corrected(tmp_path, text)
    assert transcript.text.split() == text.split() and b"shivon" not in render(transcript, "json")
