import pytest

from stillvoice.imports.pairing import recording_beside


@pytest.mark.parametrize(
    ("transcript", "recording"),
    [
        ("talk.srt", "Talk.MP4"),
        ("talk.en.forced.vtt", "Talk.MP4"),
        ("talk.wav.json", "talk.wav"),
        ("talk (2).json", "Talk.MP4"),
        ("talk.part2.srt", "talk.part2.mp3"),
        ("Subs/talk.de.ass", "Talk.MP4"),
        ("talks.srt", None),
        ("missing/talk.srt", None),
    ],
)
def test_a_recording_is_found_by_its_name(tmp_path, transcript, recording):
    for name in ("Talk.MP4", "talk.wav", "talk.part2.mp3", "talks.txt"):
        (tmp_path / name).touch()
    assert recording_beside(tmp_path / transcript) == (recording and tmp_path / recording)
