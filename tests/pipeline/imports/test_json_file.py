import pytest

from stillvoice import Highlight
from stillvoice.errors import FileError
from stillvoice.exports import FORMATS, load, render, save
from tests.support import paths
from tests.support.sample_transcripts import INTERVIEW, spoken, transcript_of

SAMPLE = paths.FORMATS / "transcript-1.json"


def loaded(tmp_path, text):
    (tmp_path / "t.json").write_text(text, encoding="utf-8")
    return load(tmp_path / "t.json")


def test_version_1_still_opens():
    assert load(SAMPLE) == INTERVIEW


def test_stored_highlights_still_open():
    loaded = load(paths.FORMATS / "transcript-1-highlights.json")
    assert loaded.highlights == (Highlight(0.5, 1.4, "left home", "Why?\n東京"),)
    assert (loaded.text, loaded.translated_from) == ("we left home", "de")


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
        ("[]", "Expected `object`"),
        ("{}", "missing required field `segments`"),
        ('{"format_version": 2}', "newer Stillvoice"),
        ('{"segments": [{"start": NaN, "end": 1, "text": ""}]}', r"segments\[0\].start"),
        ('{"segments": [{"start": 0, "end": 1e20, "text": ""}]}', r"<= 1000000.*segments\[0\].end"),
        (
            '{"segments": [{"start": 0, "end": 1, "text": "", "words": [{}]}]}',
            r"`word`.*segments\[0\].words\[0\]",
        ),
    ],
)
def test_bad_json_names_the_file_and_the_cause(tmp_path, text, cause):
    with pytest.raises(FileError, match=rf"t\.json.*{cause}"):
        loaded(tmp_path, text)


def test_a_guessed_encoding_is_a_notice(tmp_path):
    transcript = transcript_of(spoken("Привет, как у вас сегодня дела?"))
    (tmp_path / "t.json").write_bytes(render(transcript, "json").decode().encode("cp1251"))
    guessed = load(tmp_path / "t.json")
    assert guessed.text == transcript.text and [notice.kind for notice in guessed.notices] == ["encoding"]
    assert load(tmp_path / "t.json", encoding="cp1251") == transcript


def test_a_stored_call_knows_each_segments_channel():
    call = load(paths.FORMATS / "transcript-1-channels.json")
    assert call.speakers_by == "channels"
    assert [(segment.speaker, segment.feed) for segment in call.segments] == [
        ("Speaker 1", 2),
        ("Speaker 2", 1),
    ]


def test_a_stored_transcript_knows_that_a_name_was_replaced():
    stored = load(paths.FORMATS / "transcript-1-pseudonymised.json")
    assert (stored.text, stored.model, stored.pseudonymised) == ("Ask Eve.", "parakeet+small", True)
