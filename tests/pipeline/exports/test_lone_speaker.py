import io
from dataclasses import replace

import docx
import pytest

from stillvoice import Highlight
from stillvoice.cues.sheet import CueSheet
from stillvoice.exports import FORMATS, DocumentStyle, SubtitleStyle, load, quote, render
from tests.support.sample_transcripts import spoken, transcript_of


def talk(*speakers, probability=0.99):
    said = (
        spoken("Good day.", 3 * n, speaker=s, speaker_probability=probability) for n, s in enumerate(speakers)
    )
    return transcript_of(*said)


def written(transcript, format, layout="report"):
    content = render(transcript, format, document=DocumentStyle(layout=layout))
    if format == "docx":
        return " ".join(paragraph.text for paragraph in docx.Document(io.BytesIO(content)).paragraphs)
    return content.decode()


@pytest.mark.parametrize("format", FORMATS)
def test_only_data_keeps_the_label_of_a_lone_voice_and_a_name_always_shows(format):
    for label in ("Speaker 1", "Speaker 2", "SPEAKER_00"):
        assert (label in written(talk(label, None, label), format)) == (format in ("json", "csv", "tsv"))
    assert "Ann" in written(talk("Ann", "Ann"), format)


def test_labels_that_someone_needs_or_wrote_stay(tmp_path):
    assert "Speaker 1" in written(talk("Speaker 1"), "txt", "maxqda")
    assert "Speaker 1" in written(talk("Speaker 1", None, probability=1), "srt")
    (tmp_path / "a.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:02.000\n<v Speaker 1>Hello.\n")
    assert "<v Speaker 1>" in written(load(tmp_path / "a.vtt"), "vtt")


def test_a_quote_has_no_label_either():
    assert quote(talk("Speaker 1"), Highlight(0, 1)) == "“Good day.” (0:00)"


def test_the_subtitles_view_follows_as_speakers_change():
    alone = talk("Speaker 1", "Speaker 1")
    sheet = CueSheet.of(alone, SubtitleStyle())
    assert sheet.cues[0].text == "Good day."
    sheet = sheet.updated([alone.segments[0], replace(alone.segments[1], speaker="Ben")])
    assert [cue.text for cue in sheet.cues] == ["Speaker 1: Good day.", "Ben: Good day."]
    assert sheet.updated(alone.segments).cues[0].text == "Good day."
