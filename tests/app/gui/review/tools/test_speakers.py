from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton

from stillvoice.transcript import Transcript
from tests.app.gui.driving import type_name
from tests.support.transcripts_to_edit import spoken

ONE, TWO, THREE = (f"Speaker {number}" for number in (1, 2, 3))


def found(text, start, speaker, sureness=0.95, **fields):
    return spoken(text, start, speaker=speaker, speaker_probability=sureness, **fields)


TALK = Transcript(
    (
        found("Good morning to you.", 0, ONE),
        found("Fine thanks.", 10, TWO),
        found("Where were you born?", 22, ONE),
        found("In the north.", 26, THREE),
        found("By the sea.", 28, THREE),
    ),
    duration=40,
)


def who(segments):
    return [segment.speaker for segment in segments]


def test_selected_words_go_to_another_speaker_in_one_step(pane, show, saved, press):
    show(TALK)
    pane.editor.select(2, 7, 14)
    press("Ctrl+2")
    assert pane.editor.toPlainText().split("\n")[2:5] == ["Where", "were you", "born?"]
    assert who(saved())[2:5] == [ONE, TWO, ONE]
    press("Ctrl+Z")
    assert saved() == TALK.segments


def test_a_renamed_speaker_keeps_its_key_and_colour(pane, show, saved, press, choose):
    show(TALK)
    colours = [pane.editor.roster.colour(name).name() for name in (ONE, TWO, THREE)]
    press("Ctrl+End", "Ctrl+T")
    choose(QApplication.activePopupWidget(), "Rename Speaker 3")
    type_name(" Ann  Lee ")
    pane.editor.select(0, 0)
    press("Ctrl+3")
    assert who(saved()) == ["Ann Lee", TWO, ONE, "Ann Lee", "Ann Lee"]
    assert [pane.editor.roster.colour(name).name() for name in (ONE, TWO, "Ann Lee")] == colours
    assert len(set(colours)) == 3


def chips(pane):
    return [b for b in pane.speaker_bar.findChildren(QToolButton) if b.isVisible() and b.menu()]


def test_the_bar_gives_each_speakers_share_and_merges_two(qtbot, pane, show, saved, press, choose):
    show(TALK)
    assert [chip.text() for chip in chips(pane)] == [f"{ONE} · 51%", f"{TWO} · 12%", f"{THREE} · 37%"]
    (menu := chips(pane)[2].menu()).aboutToShow.emit()
    choose(menu.actions()[-1].menu(), TWO)
    assert who(saved()) == [ONE, TWO, ONE, TWO, TWO]
    qtbot.waitUntil(lambda: [chip.text() for chip in chips(pane)] == [f"{ONE} · 51%", f"{TWO} · 49%"])
    press("Ctrl+Z")
    assert saved() == TALK.segments
    show("nobody is named")
    assert not chips(pane)


def test_fifty_speakers_do_not_widen_the_window(qtbot, pane, show):
    show(Transcript(tuple(found("yes", n, f"<b>R&D {n}") for n in range(50))))
    qtbot.waitUntil(lambda: len(chips(pane)) > 2)
    (menu := pane.speaker_bar.more.menu()).aboutToShow.emit()
    assert len(chips(pane)) - 1 + len(menu.actions()) == 50 and pane.width() == 900
    assert menu.actions()[-1].text() == "<b>R&&D 49 · 2%"


def test_a_doubtful_turn_and_overlap_are_places_that_a_key_settles(qtbot, pane, show, saved, press):
    doubtful = found("Me?", 5, ONE, 0.4), found("No, me.", 7, TWO, flags=("overlap",))
    show(Transcript((TALK.segments[0], *doubtful), duration=10))
    qtbot.waitUntil(lambda: pane.checks.summary.text() == "2 to check")
    press("F8")
    assert pane.checks.reason.text() == "Unsure who speaks"
    press("Ctrl+2", "F8")
    assert pane.checks.reason.text() == "People talk at once"
    press("F7")
    assert (who(saved()), pane.checks.summary.text()) == ([ONE, TWO, TWO], "Nothing to check")


def test_a_click_beside_a_paragraph_without_a_speaker_names_all_of_it(pane, show, saved, choose):
    show(Transcript((spoken("One."), spoken("Two.", 1), spoken("Three.", 20))))
    assert pane.editor.toPlainText() == "One. Two.\nThree."
    pane.gutter.speaker_clicked.emit(0, pane.pos())
    choose(QApplication.activePopupWidget(), "New speaker")
    type_name("Ann")
    assert who(saved()) == ["Ann", "Ann", None]


def test_a_name_that_is_being_typed_is_kept_by_a_click_on_a_button(qtbot, pane, show, saved):
    show(TALK)
    pane.speakers.ask_and_rename(ONE)
    qtbot.keyClicks(QApplication.focusWidget(), "Ann")
    place = pane.header.copy_button.mapTo(pane, QPoint(5, 5))
    QTest.mouseClick(pane.windowHandle(), Qt.MouseButton.LeftButton, pos=place)
    assert who(saved())[0] == "Ann" and pane.editor.hasFocus()
