from pathlib import Path

from stillvoice_app.jobs import intake


def test_a_folder_gives_its_recordings_in_natural_order(tmp_path, monkeypatch):
    folder = tmp_path / "drop"
    for name in ("part 10.MP3", "part 2.wav", "._part 2.wav", "notes.txt", ".trash/x.wav", "day 2/a.mp4"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    found = intake.sort_paths([folder, Path("odd.bin"), Path("pack.ZIP")])
    assert [path.name for path in found.recordings] == ["part 2.wav", "part 10.MP3", "a.mp4", "odd.bin"]
    assert found.models == [Path("pack.ZIP")]
    monkeypatch.setattr(intake, "MAX_FOLDER_RECORDINGS", 2)
    assert "holds over 2" in intake.sort_paths([folder]).problems[0]


def test_transcripts_are_paired_and_their_recordings_not_transcribed(tmp_path):
    a, b, other, saved, export, german = paths = [
        tmp_path / name for name in ("a.mp4", "b.mp3", "c.wav", "a.json", "a.srt", "b.de.SRT")
    ]
    for path in paths:
        path.touch()
    found = intake.sort_paths([a, other, saved, export, german])
    assert (found.transcripts, found.recordings) == ({saved: a, german: b}, [other])
    assert intake.sort_paths([tmp_path / "x.vtt", other]).transcripts == {tmp_path / "x.vtt": other}
