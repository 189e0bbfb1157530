from tests.app.gui.driving import warning


def test_the_language_shows_its_confidence_and_can_be_redone(qtbot, pane, show, choose):
    entry_id = show("hallo", language="nl", language_probability=0.42)
    assert pane.header.language.text() == "Dutch (42% sure)" and warning(pane)
    with qtbot.waitSignal(pane.redo_language_requested) as request:
        choose(pane.header.language.menu(), "German")
    assert request.args == [entry_id, "de"]
