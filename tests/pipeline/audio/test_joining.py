"""Several files that are read as one recording."""

import io
import itertools
import json
import os
import shutil

import docx
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stillvoice import FileError, Highlight, OptionError, Transcript, join_recordings
from stillvoice.audio import SAMPLE_RATE
from stillvoice.audio.folders import recordings_in
from stillvoice.audio.parts import MAX_PARTS, parts_of
from stillvoice.audio.picture import picture_of
from stillvoice.exports import DocumentStyle, render, save_clip
from tests.support.clips import clip_samples
from tests.support.media import AudioTrack, between, hiss, read_all, time_of, write_media
from tests.support.paths import FORMATS

QUICK = settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def speech():
    return between(clip_samples("talk"), 0, 12)


@pytest.fixture
def files(speech, tmp_path):
    return [write_media(tmp_path / f"{n}.wav", between(speech, 4 * n, 4 * n + 4)) for n in range(3)]


@pytest.mark.thorough
@QUICK
@given(st.sets(st.integers(1, 8 * SAMPLE_RATE - 1), min_size=1, max_size=4), st.integers(0, 7 * SAMPLE_RATE))
def test_any_cuts_and_any_start_give_the_samples_of_the_uncut_file(tmp_path, cuts, first):
    sound = hiss(8)
    whole, _ = read_all(write_media(tmp_path / "whole.wav", sound))
    spans = itertools.pairwise([0, *sorted(cuts), len(sound)])
    joined = join_recordings(write_media(tmp_path / f"{a}-{b}.wav", sound[a:b]) for a, b in spans)
    samples, audio = read_all(joined, start=first / SAMPLE_RATE)
    assert np.array_equal(samples, whole[first:]) and (audio.duration, audio.notices) == (8, [])


@pytest.mark.parametrize("suffix", [".mp3", ".opus", ".m4a", ".flac"])
def test_parts_may_differ_in_codec_rate_and_channels(speech, files, tmp_path, suffix):
    middle = AudioTrack(np.stack([between(speech, 4, 8)] * 2), rate=48000)
    files[1] = write_media(tmp_path / f"1{suffix}", middle)
    samples, audio = read_all(join_recordings(files))
    for start in (1, 3.75, 5, 7.75, 10):
        assert time_of(between(speech, start, start + 0.5), samples) == pytest.approx(start, abs=0.025)
    assert audio.notices == []


def test_a_stated_length_that_is_a_guess_does_not_move_later_parts(speech, files, tmp_path):
    files[0] = write_media(tmp_path / "0.aac", np.concatenate([np.zeros(40 * SAMPLE_RATE), hiss(4, 0.3)]))
    samples, _ = read_all(join_recordings(files))
    assert time_of(between(speech, 4, 5), samples) == len(read_all(files[0])[0]) / SAMPLE_RATE


def test_each_track_goes_on_across_the_parts_though_one_is_shorter(speech, files, tmp_path):
    first = write_media(tmp_path / "a.mkv", hiss(4), between(speech, 0, 2), video_seconds=4)
    second = write_media(tmp_path / "b.mkv", hiss(4), between(speech, 4, 8), video_seconds=4)
    joined = join_recordings([first, second])
    assert time_of(between(speech, 5, 6), read_all(joined, track=2)[0]) == pytest.approx(5, abs=0.005)
    assert picture_of(joined).rate == 25
    with pytest.raises(FileError, match="number of audio tracks"):
        join_recordings([first, files[0]])


def test_a_clip_spans_a_cut(speech, files, tmp_path):
    clip = save_clip(join_recordings(files), Highlight(3.15, 4.75), tmp_path / "clip.wav")
    samples, _ = read_all(clip)
    assert len(samples) == 2 * SAMPLE_RATE and time_of(samples, speech) == pytest.approx(3, abs=0.001)
    with pytest.raises(OptionError, match="never replaced"):
        save_clip(join_recordings(files), Highlight(3, 4), files[1], overwrite=True)


def test_a_report_names_the_parts(files):
    style = DocumentStyle(layout="report", recording=str(join_recordings(files)))
    report = docx.Document(io.BytesIO(render(Transcript(()), "docx", document=style)))
    assert [line.text for line in report.paragraphs[:2]] == ["0 (joined)", "Recording\t0.wav, 1.wav, 2.wav"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.unlink(), "does not exist"),
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: path.write_bytes(b"words " * 99), "damaged"),
        (lambda path: path.write_text("#EXTM3U\n0.wav\n"), "playlist"),
    ],
)
def test_a_part_that_cannot_be_read_is_named(files, spoil, cause):
    joined = join_recordings(files)
    spoil(files[1])
    for attempt in (lambda: read_all(joined), lambda: join_recordings(files)):
        with pytest.raises(FileError, match=rf"Part 2 of 3 .*1\.wav.*{cause}"):
            attempt()


def test_a_part_that_is_cut_off_is_named_in_a_notice_at_its_place(speech, files, tmp_path):
    files[1] = write_media(tmp_path / "1.flac", between(speech, 4, 8))
    os.truncate(files[1], files[1].stat().st_size // 2)
    samples, audio = read_all(join_recordings(files))
    (notice,) = audio.notices
    assert "In 1.flac" in notice.message and 5 < notice.start < 7
    assert time_of(between(speech, 8, 9), samples) == pytest.approx(notice.start, abs=0.01)


def test_a_part_may_be_copied_again_but_not_change_its_length(speech, files):
    joined = join_recordings(files)
    assert join_recordings(files) == joined
    os.utime(files[0], (1, 1))
    assert len(read_all(joined)[0]) == len(speech)
    write_media(files[0], between(speech, 0, 3))
    with pytest.raises(FileError, match=r"0\.wav has changed its length"):
        read_all(joined)


def test_a_list_outside_the_data_folder_opens_nothing(files, tmp_path):
    joined = join_recordings(files)
    copy = shutil.copytree(joined.parent, tmp_path / "sent" / "joined" / joined.parent.name) / joined.name
    with pytest.raises(FileError, match="not audio or video"):
        read_all(copy)


def test_an_error_names_the_recording_and_not_its_list(files):
    with pytest.raises(OptionError, match=r"^0 \(joined\) has no audio track 2"):
        read_all(join_recordings(files), track=2)


def test_too_few_or_too_many_files(files):
    assert join_recordings(files[:1]) == files[0]
    for wrong in ([], files[:1] * (MAX_PARTS + 1), str(files[0])):
        with pytest.raises(OptionError):
            join_recordings(wrong)


def test_the_stored_list_opens_and_a_newer_one_is_refused(files):
    joined = join_recordings(files)
    shutil.copy(FORMATS / "joined-1.parts", joined)
    assert [(part.path.name, part.start, part.end) for part in parts_of(joined)] == [
        ("REC001.wav", 0, 1800.25),
        ("REC002.wav", 1800.25, 2400.5),
    ]
    joined.write_text('{"version": 2}')
    with pytest.raises(FileError, match="newer Stillvoice"):
        parts_of(joined)


@pytest.mark.thorough
@QUICK
@given(st.data())
def test_a_damaged_list_is_refused_and_joining_again_mends_it(files, data):
    joined = join_recordings(files)
    stored = json.loads(joined.read_text())
    holder = data.draw(st.sampled_from([stored, *stored["parts"]]))
    holder[data.draw(st.sampled_from(sorted(holder)))] = data.draw(st.sampled_from([None, [], {}, [-1]]))
    joined.write_bytes(data.draw(st.just(json.dumps(stored).encode()) | st.binary()))
    with pytest.raises(FileError, match="join the files again"):
        parts_of(joined)
    assert len(parts_of(join_recordings(files))) == 3


def test_a_first_part_without_a_number_comes_first(tmp_path):
    names = ["talk.wav", "talk 2.wav", "talk 10.wav"]
    for name in names:
        (tmp_path / name).touch()
    assert [path.name for path in recordings_in(tmp_path)] == names
