"""Setting the cues' times, by key and on the waveform."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from stillvoice import FixedCue, Segment, Transcript
from stillvoice.cues.snapping import Frames
from stillvoice_app.gui.review.subtitles.timing import ShiftDialog
from tests.app.gui.driving import news

pytestmark = pytest.mark.thorough
LEFT, SHIFT = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier


def drag(timeline, start, end, held=Qt.KeyboardModifier.NoModifier):
    first, last = (QPoint(round(timeline.x_of(time)), 50) for time in (start, end))
    QTest.mousePress(timeline, LEFT, held, first)
    QTest.mouseMove(timeline, last)
    QTest.mouseRelease(timeline, LEFT, held, last)


def test_edges_go_by_frames_by_words_and_to_the_playhead(pane, desk, press, exported):
    desk.timeline.frames = Frames(24000 / 1001)
    desk.choose(3, seek=False)
    press("Left")
    assert exported()[3][0] == 19_978  # frame 479
    press("Ctrl+Right", "Ctrl+Right")
    assert exported()[3][0] == 20_520  # the frame of the second word
    desk.seek(23_000)
    press(".", ".", ",", "F12")
    assert exported()[3][1] == 23_023
    desk.seek(25_000)
    press("F11")
    moved = exported()
    assert moved[3][:2] == (24_983, 24_983 + 23_023 - 20_520)
    desk.seek(2000)
    press("F11")
    assert exported() == moved and "no earlier than 0:00:09.283" in news(pane)


@pytest.mark.parametrize("other", ["Exit", "Hello"])
def test_the_choice_follows_a_cue_that_is_nudged_past_another(open_cues, press, other):
    cues = (Segment(1, end, text, cue=FixedCue(text)) for end, text in ((3, "Hello"), (5, other)))
    desk = open_cues(Transcript(tuple(cues), duration=9))
    press("Right", "Right")
    assert desk.list.rows == range(1, 2)
    assert [(cue.start > 1000, cue.end) for cue in desk.list.sheet.cues] == [(False, 5000), (True, 3000)]
    press("Left", "Left", "Left")
    assert desk.list.rows == range(1) and desk.list.sheet.cues[0].end == 3000


def test_a_time_that_is_none_is_refused(pane, desk, press):
    desk.box.start.setFocus()
    QTest.keyClicks(desk.box.start, "x")
    press("Return")
    assert news(pane) and desk.box.start.text() == "0:00:01.000"


def test_a_dragged_edge_snaps_to_a_word_and_shortens_its_neighbour(desk, press, exported):
    before = exported()
    drag(desk.timeline, 5010, 4220)
    assert exported()[1][0] == 4200 and exported()[0][1] == 4200 - 83
    press("Ctrl+Z")
    assert exported() == before
    desk.timeline.frames = Frames(25)
    drag(desk.timeline, 2500, 2000)
    start, end, _ = exported()[0]
    assert start % 40 == 0 and abs(start - 500) <= 40 and end - start == before[0][1] - before[0][0]


def test_zooming_keeps_the_playhead_in_its_place(desk, press):
    desk.seek(4000)
    place, span = desk.timeline.x_of(4000), desk.timeline.span
    press("Ctrl+=", "Ctrl+=")
    assert desk.timeline.span < span / 2 and desk.timeline.x_of(4000) == pytest.approx(place, abs=1)


def test_a_selection_is_shifted_as_far_as_there_is_room(pane, desk, press, exported):
    before = [start for start, *_ in exported()]
    press("Down", "Shift+Down", "Ctrl+Shift+A")
    dialog = pane.findChild(ShiftDialog)
    dialog.seconds.setValue(60)
    dialog.accept()
    assert "room for only" in dialog.problem.text()
    dialog.seconds.setValue(1.5)
    dialog.accept()
    assert [cue[0] - start for cue, start in zip(exported(), before, strict=True)] == [0, 1500, 1500, 0]


def test_one_cue_is_put_at_the_playhead_with_all_that_follow(desk, press, exported):
    before = [start for start, *_ in exported()]
    desk.choose(2, seek=False)
    desk.seek(before[2] + 2000)
    press("Shift+F11")
    assert [cue[0] - start for cue, start in zip(exported(), before, strict=True)] == [0, 0, 2000, 2000]
