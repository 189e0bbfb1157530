from stillvoice.library import Library
from stillvoice_app.base.window_lock import WindowLock
from tests.support.command_line import run
from tests.support.transcripts_to_edit import transcript_of


def test_repair_leaves_a_sound_library_alone_and_names_what_a_damaged_one_lost(home):
    with Library() as library:
        library.add(transcript_of("kept"), None)
        library.add(transcript_of("first", "second"), None, "The mayor")
    assert run("library", "repair") == (0, "The library is sound, and holds 2 transcripts.\n", "")
    library.path.write_bytes(library.path.read_bytes().replace(b'"text":" second', b"?" * 15))
    summary, loss = run("library", "repair").out.splitlines()
    assert "1 transcript is whole, and 1 is not" in summary and str(next(home.glob("*damaged*"))) in summary
    assert loss == "“The mayor” has lost 1 of its 2 segments."


def test_repair_waits_for_the_window_to_close():
    window = WindowLock()
    assert window.take()
    assert "close it" in run("library", "repair").errors[0]
    window.release()
    assert run("library", "repair").status == 0
    assert run("library").status == 2
