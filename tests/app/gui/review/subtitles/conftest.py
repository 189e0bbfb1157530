import pytest


@pytest.fixture
def open_cues(qtbot, pane, show, press):
    """Opens a transcript in the Subtitles view, with the focus in the list."""

    def open_one(transcript):
        show(transcript)
        qtbot.waitUntil(lambda: pane.current.draft.editable)
        if not pane.stage.shows_cues:
            press("Ctrl+Tab")
        qtbot.waitUntil(lambda: pane.stage.live.ready is not None)
        return pane.stage.desk

    return open_one


@pytest.fixture
def desk(open_cues):
    from tests.support.cue_desk import WALK

    return open_cues(WALK)


@pytest.fixture
def exported(pane):
    """Each cue's start, end and text, as another program reads them in the SRT. The list must agree."""
    from tests.support.cue_desk import srt_cues

    def read():
        sheet = pane.stage.desk.list.sheet
        cues = srt_cues(pane.current.transcript(), sheet.style)
        assert [cue[:2] for cue in cues] == [(cue.start, cue.end) for cue in sheet.cues if cue.text]
        return cues

    return read
