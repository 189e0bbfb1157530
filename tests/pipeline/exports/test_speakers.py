import io
from dataclasses import replace

import docx
import pytest
import srt

from stillvoice import Transcript, exports
from stillvoice.library import Library
from tests.support.transcripts_to_edit import spoken

TALK = Transcript(
    (
        spoken("Good morning.", 0, speaker="Speaker 1", speaker_probability=0.97),
        spoken("Hello there.", 2, speaker="Speaker 2", speaker_probability=0.5, flags=("overlap",)),
        spoken("Thanks.", 4, speaker="Ann"),
    ),
    duration=5.0,
)


@pytest.mark.parametrize("format", exports.FORMATS)
def test_every_format_names_the_speakers(format):
    content = exports.render(TALK, format)
    if format == "docx":
        content = " ".join(p.text for p in docx.Document(io.BytesIO(content)).paragraphs).encode()
    assert content.index(b"Speaker 1") < content.index(b"Speaker 2") < content.index(b"Ann")


def test_json_and_the_library_keep_how_sure_a_speaker_is(tmp_path):
    exports.save(TALK, tmp_path / "talk.json")
    assert exports.load(tmp_path / "talk.json") == TALK
    assert (tmp_path / "talk.json").read_text().count("speaker_probability") == 2
    with Library() as library:
        assert library.load(library.add(TALK, tmp_path / "talk.wav")).segments == TALK.segments


def test_two_who_talk_at_once_take_turns_on_the_screen_near_their_times():
    segments = [
        spoken(" ".join(f"{name}{n}" for n in range(24)), start, speaker=name.upper())
        for name, start in (("a", 0), ("b", 1))
    ]
    cues = list(srt.parse(exports.render(replace(TALK, segments=segments, duration=14), "srt").decode()))
    shown = {word: cue for cue in cues for word in cue.content.split()}
    for word in (word for segment in segments for word in segment.words):
        cue = shown[word.word.strip()]
        assert cue.start.total_seconds() - 2.5 < word.start < cue.end.total_seconds() + 2.5
    assert min((cue.end - cue.start).total_seconds() for cue in cues) > 0.8
