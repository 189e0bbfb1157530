from stillvoice import Notice, Transcript
from tests.app.gui.driving import answer, warning
from tests.support.transcripts_to_edit import spoken


def test_the_warnings_button_goes_to_the_missed_speech_past_other_doubts(qtbot, pane, show):
    segments = spoken("hardly heard at all", probability=0.1), spoken("clear", 10), spoken("clear too", 40)
    notices = tuple(Notice("missed_speech", "Listen.", start, start + 4) for start in (50, 20))
    show(Transcript(segments, duration=60, notices=notices))
    qtbot.waitUntil(lambda: len(pane.checks.spots) > 2)
    for index, seconds in ((1, 20), (2, 50), (1, 20)):
        answer(pane, "Go to the next")
        assert (pane.editor.caret()[0], pane.transport.player.position) == (index, seconds)
    assert pane.checks.reason.text() == "Speech without text" and "F8" not in warning(pane)


def test_it_also_goes_to_skipped_sound_which_is_no_place_to_check(pane, show):
    show("one", "two", "three", notices=(Notice("skipped_sound", "Music.", 12, 19),))
    answer(pane, "Go there")
    assert (pane.editor.caret(), pane.transport.player.position) == ((1, 3), 12)
