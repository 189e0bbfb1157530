"""A copy with subtitles shows what the original shows, and nothing else."""

import re
import shutil
import struct
from fractions import Fraction
from functools import cache

import av
import numpy as np
import pytest
from av.stream import Disposition

from stillvoice import StillvoiceError
from stillvoice.exports.video import suffix_for
from tests.pipeline.exports.test_video import copy, packets
from tests.support.sample_transcripts import spoken, transcript_of

HELLO = transcript_of(spoken("Hello.", 0.1, 0.1), language="en", duration=1)
RATE = 25
OPTIONS = {
    "libx264": {"x264-params": "keyint=25:scenecut=0:b-adapt=0:qp=10"},
    "libx265": {"x265-params": "keyint=25:scenecut=0:qp=10:log-level=none:pools=none"},
    "mpeg4": {"g": "25", "bf": "2", "sc_threshold": "1000000000", "qmax": "2"},
    "prores_ks": {"profile": "4"},
}
PIXELS = {"prores_ks": "yuv444p10le", "utvideo": "yuv422p", "rawvideo": "bgr24"}
SIZES = {"dvvideo": (720, 576), "h263": (176, 144)}


def film(path, picture="libx264", sound="aac", frames=3, prepare=lambda file, stream: None):
    """Each frame is a little lighter than the one before."""
    with av.open(str(path), "w") as file:
        video = file.add_stream(picture, RATE, dict(OPTIONS.get(picture, {})))
        video.width, video.height = SIZES.get(picture, (64, 48))
        video.pix_fmt = PIXELS.get(picture, "yuv420p")
        audio = file.add_stream(sound, 48000 if sound == "libopus" else 44100, layout="mono", bit_rate=64000)
        prepare(file, video)
        for number in range(frames):
            grey = np.full((video.height, video.width, 3), 10 + 3 * number, np.uint8)
            file.mux(video.encode(av.VideoFrame.from_ndarray(grey, format="rgb24")))
            samples = av.AudioFrame.from_ndarray(np.zeros((1, 1764), np.int16), format="s16", layout="mono")
            samples.rate, samples.pts = 44100, number * 1764
            file.mux(audio.encode(samples))
        file.mux([*video.encode(None), *audio.encode(None)])
    return path


def trimmed(path, *parts):
    """As QuickTime trims: only each track's list of the seconds to show changes."""
    data = bytearray(path.read_bytes())
    for at in reversed([found.start() - 4 for found in re.finditer(b"elst", data)]):
        size, origin = struct.unpack_from(">I16xi", data, at)
        (scale,) = struct.unpack_from(">I", data, data.index(b"mdhd", at) + 16)
        edits = [
            struct.pack(">Iii", round((b - a) * 1000), origin + round(a * scale), 1 << 16) for a, b in parts
        ]
        box = struct.pack(">I4sII", 16 + 12 * len(parts), b"elst", 0, len(parts)) + b"".join(edits)
        data[at : at + size] = box
        for parent in (data.rindex(name, 0, at) - 4 for name in (b"moov", b"trak", b"edts")):
            struct.pack_into(">I", data, parent, struct.unpack_from(">I", data, parent)[0] + len(box) - size)
    path.write_bytes(data)
    return path


def shown(path, start=0):
    """Each frame's number in the uncut film, with its time."""
    with av.open(str(path)) as file:
        file.seek(round(start * av.time_base)) if start else None
        frames = file.decode(video=0)
        return {
            round((f.to_ndarray(format="rgb24", threads=1).mean() - 10) / 3 + 0.2): f.time for f in frames
        }


def heard_seconds(path):
    with av.open(str(path)) as file:
        return sum(frame.samples / frame.rate for frame in file.decode(audio=0))


def following_advice(video, target):
    try:
        copy(video, target, HELLO)
    except StillvoiceError as error:
        assert not target.exists()
        (advised,) = re.findall(r"ends in (\.\w+)", str(error))
        assert advised != target.suffix
        copy(video, target := target.with_suffix(advised), HELLO)
    return target


@pytest.fixture(scope="module")
def uncut(tmp_path_factory):
    return cache(lambda picture: film(tmp_path_factory.mktemp("film") / "a.mov", picture, frames=75))


@pytest.mark.thorough
@pytest.mark.parametrize("suffix", [".mkv", ".mov"])
@pytest.mark.parametrize(
    ("picture", "parts"),
    [
        *(
            (picture, [part])
            for picture in ("libx264", "libx265", "mpeg4", "prores_ks")
            for part in [(1.32, 3), (1, 3), (0, 1.6), (0, 1.68), (0.4, 2.24)]
        ),
        ("libx264", [(2.2, 2.8)]),
        ("libx264", [(0, 0.68), (1.4, 3)]),
        ("prores_ks", [(0.2, 0.6), (1.4, 2)]),
    ],
)
def test_what_was_cut_never_comes_back(uncut, tmp_path, picture, parts, suffix):
    video = trimmed(shutil.copy(uncut(picture), tmp_path / "a.mov"), *parts)
    saved = following_advice(video, tmp_path / f"b{suffix}")
    before, after = shown(video), shown(saved)
    assert len(before) == round(sum(end - start for start, end in parts) * RATE)
    assert after == pytest.approx({number: before.get(number) for number in after}, abs=0.03)
    ends = [round(end * RATE) for _, end in parts if end < 3]
    assert all(any(0 < end - number <= 4 for end in ends) for number in before.keys() - after.keys())
    assert heard_seconds(saved) == pytest.approx(len(before) / RATE, abs=0.05 * len(parts))
    if picture == "libx264" and len(parts) == 1:
        assert saved.suffix == suffix


@pytest.mark.thorough
def test_after_the_frames_that_are_encoded_again_the_rest_is_copied_and_can_be_sought(tmp_path):
    video = trimmed(film(tmp_path / "a.mp4", frames=75), (0.4, 3))
    copy(video, saved := tmp_path / "b.mkv", HELLO)
    assert list(shown(saved)) == list(range(10, 75))
    assert packets(saved, "video")[15:] == packets(video, "video")[25:]
    assert list(shown(saved, 2)) == list(range(50, 75))


def test_a_video_that_was_not_cut_keeps_the_start_of_its_sound(tmp_path):
    copy(video := film(tmp_path / "a.mp4"), tmp_path / "b.mkv", HELLO)
    assert packets(tmp_path / "b.mkv", "audio") == packets(video, "audio")


@pytest.mark.parametrize("shape", [Fraction(4, 3), Fraction(8, 9), Fraction(40, 33), Fraction(1)])
@pytest.mark.parametrize("suffixes", [(".mkv", ".mp4"), (".mp4", ".mkv"), (".webm", ".mkv")])
def test_a_shape_that_only_the_container_knows_is_kept(tmp_path, shape, suffixes):
    def stretch(file, stream):
        stream.codec_context.sample_aspect_ratio = shape

    video = film(tmp_path / "a.mp4", "libvpx-vp9", "libopus", prepare=stretch)
    for suffix in suffixes:
        copy(video, video := tmp_path / f"b{suffix}", HELLO)
        with av.open(str(video), options={"err_detect": "crccheck+explode"}) as file:
            assert file.streams.video[0].sample_aspect_ratio == shape
        assert list(shown(video)) == [0, 1, 2]


@pytest.mark.parametrize(
    ("picture", "suffixes", "tag"),
    [
        ("prores_ks", (".mov", ".mov"), "ap4h"),
        ("prores_ks", (".mov", ".mkv", ".mov"), "ap4h"),
        ("libx265", (".mkv", ".mp4"), "hvc1"),
        ("libx265", (".ts", ".mov"), "hvc1"),
        ("utvideo", (".avi", ".mkv"), "ULY2"),
    ],
)
def test_the_codec_has_the_tag_that_players_need(tmp_path, picture, suffixes, tag):
    video = film(tmp_path / f"a{suffixes[0]}", picture)
    for suffix in suffixes[1:]:
        copy(video, video := tmp_path / f"b{suffix}", HELLO)
    with av.open(str(video)) as file:
        assert file.streams.video[0].codec_context.codec_tag == tag
    assert list(shown(video)) == [0, 1, 2]


@pytest.mark.parametrize("suffix", [".mkv", ".mp4", ".mov"])
def test_rotation_colours_chapters_timecode_and_roles_are_kept(tmp_path, suffix):
    def describe(file, stream):
        stream.set_display_rotation(90)
        stream.color_primaries, stream.color_trc, stream.colorspace = 9, 18, 9
        stream.metadata["timecode"] = "10:00:00:00"
        file.streams.audio[0].disposition = Disposition.default | Disposition.comment
        chapter = {"id": 1, "start": 0, "end": 100, "time_base": Fraction(1, 1000)}
        file.set_chapters([chapter | {"metadata": {"title": "Intro"}}])

    video = film(tmp_path / "a.mp4", "mpeg4", prepare=describe)
    saved = tmp_path / f"b{suffix}"
    assert copy(video, saved, HELLO) == []
    with av.open(str(saved)) as file:
        stream = file.streams.video[0]
        assert (stream.color_primaries, stream.color_trc, stream.colorspace) == (9, 18, 9)
        assert {key.lower(): value for key, value in stream.metadata.items()}["timecode"] == "10:00:00:00"
        assert [chapter["metadata"]["title"] for chapter in file.chapters()] == ["Intro"]
        assert file.streams.audio[0].disposition & Disposition.comment or suffix == ".mov"
        assert next(file.decode(stream)).rotation == 90


@pytest.mark.parametrize(
    ("name", "picture", "sound"),
    [
        ("a.wmv", "wmv2", "wmav2"),
        ("dv.avi", "dvvideo", "pcm_s16le"),
        ("a.3gp", "h263", "aac"),
        ("a.flv", "flv", "libmp3lame"),
        ("ms.avi", "mpeg4", "adpcm_ms"),
        ("ima.avi", "msmpeg4v2", "adpcm_ima_wav"),
    ],
)
def test_older_kinds_of_video_are_copied_under_the_name_that_is_offered(tmp_path, name, picture, sound):
    video = film(tmp_path / name, picture, sound)
    saved = tmp_path / f"b{suffix_for(video)}"
    assert copy(video, saved, HELLO) == []
    assert list(shown(saved)) == list(shown(video))
    assert heard_seconds(saved) == pytest.approx(heard_seconds(video), abs=0.03)
    assert all(packets(saved, kind) == packets(video, kind) for kind in ("video", "audio"))
    following_advice(video, tmp_path / "c.mp4")


@pytest.mark.parametrize("suffix", [".mkv", ".mp4", ".mov", ".webm"])
@pytest.mark.parametrize("kind", [("a.flv", "flv", "nellymoser"), ("a.avi", "rawvideo", "pcm_s16le")])
def test_a_video_that_fits_in_no_kind_of_file_gets_no_advice_to_try_one(tmp_path, kind, suffix):
    with pytest.raises(StillvoiceError, match="export the subtitles as an SRT file") as refusal:
        copy(film(tmp_path / kind[0], *kind[1:]), tmp_path / f"b{suffix}", HELLO)
    assert "ends in" not in str(refusal.value)
