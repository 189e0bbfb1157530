"""Putting dropped subtitles back in time, with the real worker."""

import shutil

import pytest

from stillvoice.text.timecodes import timecode
from tests.app.gui.driving import answer, click, drop, message_texts, news, wait, work
from tests.support.clips import clip_path, clip_sentences

pytestmark = pytest.mark.thorough
SENTENCES = clip_sentences("talk")[:8]


@pytest.fixture
def pane(qtbot, window, tmp_path):
    """With subtitles that run 3 s late, and a retiming of them begun."""
    shutil.copyfile(clip_path("talk"), tmp_path / "film.opus")
    times = [
        " --> ".join(timecode(round(s[edge] * 1000) + 3000, ",") for edge in ("start", "end"))
        for s in SENTENCES
    ]
    cues = (f"1\n{time}\n<i>{said['text']}</i>\n\n" for time, said in zip(times, SENTENCES, strict=True))
    (tmp_path / "film.srt").write_text("".join(cues), encoding="utf-8")
    drop(window, tmp_path / "film.srt")
    made = window.parts.area.pane
    wait(qtbot, lambda: made.current.draft.editable)
    click(made, "Subtitles")
    wait(qtbot, lambda: made.stage.live.ready)
    (menu := made.stage.commands.retime.menu()).aboutToShow.emit()
    next(action for action in menu.actions() if "Retime" in action.text()).trigger()
    assert work(window).text == "Retiming the subtitles"
    return made


def test_only_the_times_change_and_one_undo_takes_them_back(qtbot, window, pane):
    before = list(pane.current.draft.segments)
    wait(qtbot, lambda: not window.parts.retimer.task)
    assert "s late" in news(pane), message_texts(window)
    after = window.parts.library.load(window.parts.area.entry_id).segments
    assert [s.start for s in after] == pytest.approx([said["start"] for said in SENTENCES], abs=0.3)
    assert [s.cue for s in after] == [s.cue for s in before]
    answer(pane, "Undo")
    assert pane.current.draft.segments == before


def test_cancelling_changes_nothing(qtbot, window, pane):
    answer(window, "Cancel")
    wait(qtbot, lambda: not window.parts.retimer.task)
    assert not pane.current.draft.current.history.done and not message_texts(window)
