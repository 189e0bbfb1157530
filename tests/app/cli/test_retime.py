import re

import pysubs2
import pytest

from stillvoice.text.timecodes import milliseconds, timecode
from tests.support.clips import clip_path, clip_sentences
from tests.support.command_line import names_in, run, start

TINY = ("--model", "tiny", "--device", "cpu")
TIME = rb"\d\d:\d\d:\d\d,\d\d\d"


def scene(clip="numbered"):
    """(start, end, text) for each cue."""
    first, second, third, *rest = [tuple(map(s.get, ("start", "end", "text"))) for s in clip_sentences(clip)]
    return [
        (first[0], first[1], f"<i>{first[2]}</i>"),
        (first[1], second[0], "[phone rings, café]"),
        (second[0], third[1], f"- {second[2]}\r\n- {third[2]}"),
        *rest,
    ]


def write_late(path, cues, encoding="cp1252"):
    def late(seconds):
        return timecode(milliseconds(seconds * 25 / 23.976 + 4.2), ",")

    blocks = (
        f"{7 * n}\r\n{late(a)}  -->  {late(b)}\r\n{text} \r\n\r\n" for n, (a, b, text) in enumerate(cues)
    )
    path.write_bytes("".join(blocks).encode(encoding))
    return path


@pytest.mark.thorough
def test_late_and_drifting_subtitles_get_the_right_times_and_nothing_else_changes(tmp_path):
    late = write_late(tmp_path / "late.srt", scene())
    with start("retime", clip_path("numbered"), late, *TINY) as process:
        printed, err = process.communicate()
    assert re.sub(TIME, b"", printed) == re.sub(TIME, b"", late.read_bytes())
    cues = pysubs2.SSAFile.from_string(printed.decode("cp1252"))
    assert [cue.start / 1000 for cue in cues] == pytest.approx([cue[0] for cue in scene()], abs=0.3)
    assert re.search(rb"began 4\.\d s late\. The subtitles ran 4\.\d% too slow", err)


@pytest.mark.thorough
@pytest.mark.parametrize(("output", "saved"), [("out", "out/late.srt"), ("new/fixed.SRT", "new/fixed.SRT")])
def test_the_result_is_saved_in_a_folder_or_under_a_name(tmp_path, output, saved):
    late = write_late(tmp_path / "late.srt", scene("sample"), "utf-16")
    assert run("retime", clip_path("sample"), late, *TINY, "-o", tmp_path / output, "-q") == (0, "", "")
    cues = pysubs2.load(tmp_path / saved, "utf-16", "srt")
    assert [cue.start / 1000 for cue in cues] == pytest.approx([cue[0] for cue in scene("sample")], abs=0.3)


@pytest.mark.thorough
def test_subtitles_of_another_recording_are_refused(tmp_path):
    result = run(
        "retime", clip_path("sample"), write_late(tmp_path / "a.srt", scene()), *TINY, "-o", tmp_path
    )
    assert (result.status, names_in(tmp_path)) == (1, ["a.srt"]) and "fit neither" in result.errors[0]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("late.srt -o late.srt --overwrite", "never replaced"),
        ("late.srt -o taken.srt", "add --overwrite"),
        ("late.srt -o fixed.vtt", "stillvoice export"),
        ("taken.srt", "no cues with times"),
        ("other.mp3", "give the recording first"),
    ],
)
def test_mistakes_are_explained_before_any_slow_work(tmp_path, monkeypatch, arguments, advice):
    monkeypatch.chdir(tmp_path)
    write_late(tmp_path / "late.srt", scene())
    (tmp_path / "taken.srt").write_text("Mine.")
    result = run("retime", clip_path("sample"), *arguments.split(), "--model", "absent")
    assert result.status == 1 and advice in result.errors[0]
