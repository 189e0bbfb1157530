"""A copy of a video with the subtitles as a track."""

import shutil
import subprocess
import threading

import av
import pytest
import srt

from stillvoice import Cancelled, FileError, OptionError
from stillvoice.audio.picture import Picture, picture_of
from stillvoice.exports import SubtitleStyle, load
from stillvoice.exports.video import save_video, suffix_for
from stillvoice.text.iso_639 import three_letter_code
from stillvoice.text.languages import LANGUAGES
from tests.support.media import AudioTrack, hiss, write_media
from tests.support.sample_transcripts import spoken, transcript_of
from tests.support.subtitle_files import ASS, SRT

TALK = transcript_of(
    spoken("Grüße aus 東京.", 0.5), spoken("Und tschüss.", 3, 0.5), language="de", duration=5
)


def film(path):
    return write_media(path, AudioTrack(hiss(5), rate=48000), video_seconds=5)


def copy(video, target, transcript=TALK, on_progress=float, cancel=None):
    return save_video(transcript, video, target, SubtitleStyle(), on_progress, cancel or threading.Event())


def packets(path, kind):
    with av.open(str(path)) as file:
        return [bytes(packet) for packet in file.demux(**{kind: 0}) if packet.size]


@pytest.mark.thorough
@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".webm", ".ts"])
def test_picture_and_sound_are_the_same_bytes_and_ffmpeg_reads_the_cues(tmp_path, suffix):
    video, progress = film(tmp_path / f"Šimon{suffix}"), []
    original, target = video.read_bytes(), tmp_path / f"copy{suffix_for(video)}"
    assert copy(video, target, on_progress=progress.append) == []
    assert video.read_bytes() == original and 0.5 < max(progress) <= 1
    assert all(packets(target, kind) == packets(video, kind) for kind in ("video", "audio"))
    with av.open(str(target)) as file:
        assert file.streams.subtitles[0].language == ("deu" if suffix == ".mp4" else "ger")
    if not shutil.which("ffmpeg"):
        pytest.skip("The ffmpeg program is not installed.")
    read = subprocess.run(
        ["ffmpeg", "-v", "error", "-i", target, "-f", "srt", "-"], capture_output=True, check=True
    )
    cues = list(srt.parse(read.stdout.decode()))
    assert [cue.content for cue in cues] == ["Grüße aus 東京.", "Und tschüss."]
    assert [cue.start.total_seconds() for cue in cues] == pytest.approx([0.5, 3], abs=0.03)


def test_styles_and_earlier_tracks_stay_where_the_file_has_a_place_for_them(tmp_path):
    (tmp_path / "in.ass").write_text(ASS, encoding="utf-8")
    copy(film(tmp_path / "a.mp4"), tmp_path / "b.mkv", load(tmp_path / "in.ass"))
    copy(tmp_path / "b.mkv", tmp_path / "c.mkv")
    with av.open(str(tmp_path / "c.mkv")) as file:
        old, new = file.streams.subtitles
        assert b"Style: Sign,Georgia" in old.codec_context.extradata
        assert (bool(old.disposition), bool(new.disposition)) == (False, True)
    assert copy(tmp_path / "b.mkv", tmp_path / "d.mp4") == ["subtitle"]


def test_a_cue_keeps_its_place_in_webm(tmp_path):
    (tmp_path / "in.srt").write_text(SRT, encoding="utf-8")
    video = write_media(tmp_path / "a.webm", AudioTrack(hiss(1), rate=48000), video_seconds=1)
    copy(video, tmp_path / "b.webm", load(tmp_path / "in.srt"))
    with av.open(str(tmp_path / "b.webm")) as file:
        plain, top, *_ = file.demux(subtitles=0)
        assert not plain.has_sidedata("webvtt_settings")
        assert b"line:0" in bytes(top.get_sidedata("webvtt_settings"))


def test_sound_without_a_decoder_is_left_out_unless_it_is_all_the_sound(tmp_path):
    video = write_media(tmp_path / "a.mkv", hiss(1), hiss(1), video_seconds=1)
    with av.open(str(video)) as file:
        codec = b"A_" + file.streams.audio[0].codec_context.codec.canonical_name.upper().encode()
    whole, unknown = video.read_bytes(), codec[:-1] + b"?"
    video.write_bytes(whole.replace(codec, unknown, 1))
    assert copy(video, tmp_path / "b.mkv") == ["unreadable audio"]
    with av.open(str(video)) as file:
        assert packets(tmp_path / "b.mkv", "audio") == [bytes(p) for p in file.demux(audio=1) if p.size]
    video.write_bytes(whole.replace(codec, unknown))
    with pytest.raises(OptionError, match="audio track"):
        copy(video, tmp_path / "c.mkv")


def test_a_refused_or_cancelled_copy_changes_nothing(tmp_path):
    video, cancel = film(tmp_path / "a.mp4"), threading.Event()
    (tmp_path / "link.mp4").hardlink_to(video)
    (tmp_path / "b.mp4").write_bytes(b"earlier")
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    for name, cause in (
        ("a.mp4", "never replaced"),
        ("link.mp4", "never replaced"),
        ("b.avi", ".mkv"),
        ("b.webm", "can't hold"),
    ):
        with pytest.raises(OptionError, match=cause):
            copy(video, tmp_path / name)
    with pytest.raises(OptionError, match="no subtitles"):
        copy(video, tmp_path / "b.mp4", transcript_of())
    with pytest.raises(FileError, match="write to"):
        copy(video, tmp_path / "missing" / "b.mp4")
    with pytest.raises(Cancelled):
        copy(video, tmp_path / "b.mp4", on_progress=lambda _: cancel.set(), cancel=cancel)
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == before


def test_only_a_video_has_a_picture(tmp_path):
    assert picture_of(film(tmp_path / "a.mp4")) == Picture("mpeg4", 25, 0)
    sound = write_media(tmp_path / "b.mp3", hiss(1))
    assert picture_of(sound) is None
    with pytest.raises(FileError, match="no picture"):
        copy(sound, tmp_path / "c.mkv")


def test_every_language_has_a_code_for_its_track():
    assert "und" not in map(three_letter_code, LANGUAGES) and three_letter_code(None) == "und"
