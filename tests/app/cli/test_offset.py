import pytest

from stillvoice.exports import save
from stillvoice.library import Library
from stillvoice.library.filing import file_transcript
from tests.support.clips import clip_samples, clip_text
from tests.support.command_line import run
from tests.support.media import write_media
from tests.support.sample_transcripts import spoken, transcript_of
from tests.support.timecoded import broadcast_wave, camera_file

TALK = transcript_of(spoken("Good day.", 65))


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.thorough
def test_each_recording_gets_its_own_timecode(tmp_path):
    broadcast_wave("a.wav", 36_000, samples=clip_samples("check_a"))
    write_media(tmp_path / "b.wav", clip_samples("check_a"))
    flags = "--model", "tiny", "--offset", "source"
    result = run("transcribe", "a.wav", "b.wav", "--output_format", "srt", *flags)
    assert result.status == 0 and result.err.count("no timecode") == 1
    plain = (tmp_path / "b.srt").read_text()
    assert (tmp_path / "a.srt").read_text() == plain.replace("00:00:", "10:00:") != plain
    (tmp_path / "a.txt").write_text(clip_text("check_a"))
    assert run("align", "a.wav", "a.txt", *flags).out.startswith("1\n10:00:0")


def test_a_saved_transcript_takes_a_time_or_its_recordings():
    command = "export", save(TALK, "talk.json"), "-f", "srt", "--offset"
    assert "\n00:00:05,000 -->" in run(*command, "-1:00").out
    recording = camera_file("a.mov", "10:00:00:00")
    assert "\n10:01:05,000 -->" in run(*command, "Source", "--recording", recording).out
    assert "add --recording" in run(*command, "source").err
    assert "a time such as" in run(*command, "ten").err


def test_the_library_uses_each_entrys_recording(tmp_path):
    with Library() as library:
        file_transcript(library, TALK, camera_file(tmp_path / "a.mov", "10:00:00:00"), "Filmed")
        file_transcript(library, TALK, None, "Imported")
    assert run("library", "export", "--all", "-f", "srt", "-o", "out", "--offset", "source").status == 0
    assert "\n10:01:05,000 -->" in (tmp_path / "out/Filmed.srt").read_text()
    assert "\n00:01:05,000 -->" in (tmp_path / "out/Imported.srt").read_text()
