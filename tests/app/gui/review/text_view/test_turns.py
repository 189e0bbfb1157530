import random

import pytest

from stillvoice.editing.text import line_of
from stillvoice.transcript import Transcript
from tests.support.transcripts_to_edit import spoken, timings


def talk(*said):
    return Transcript(tuple(spoken(text, 5 * n, speaker=who) for n, (who, text) in enumerate(said)))


def test_a_turn_is_one_paragraph_whose_segments_keep_their_times(qtbot, pane, show, saved):
    show(original := talk(("A", "😀 Hello."), ("A", "Ask shivon."), ("B", "Why?")))
    assert pane.editor.toPlainText() == "😀 Hello. Ask shivon.\nWhy?"
    pane.editor.select(1, 4, 10)
    qtbot.keyClicks(pane.editor, "Siobhan")
    assert timings(*saved())[3] == ("Siobhan.", 5.5, 5.9) and saved()[::2] == original.segments[::2]


def test_enter_between_sentences_is_one_undo_step_and_lasts(pane, show, saved, press):
    entry_id = show(original := talk(("A", "One."), ("A", "Two."), ("A", "Three.")))
    pane.editor.select(1, 0)
    press("Return", "Ctrl+Z")
    assert (pane.editor.toPlainText(), saved()) == ("One. Two. Three.", original.segments)
    press("Ctrl+Y")
    show("another")
    pane.show_entry(entry_id)
    assert pane.editor.toPlainText() == "One.\nTwo. Three."


def test_a_match_at_the_end_of_an_unspaced_segment_is_replaced(pane, show):
    show(talk(("A", "東京|です"), ("A", "はい|。")))
    pane.find_bar.open()
    pane.find_bar.wanted.setText("です")
    pane.find_bar.replacement.setText("だ")
    pane.find_bar.replace_one()
    assert pane.editor.toPlainText() == "東京だはい。"


@pytest.mark.parametrize("speaker", ["A", None])
def test_a_name_that_two_segments_share_is_found_and_replaced(pane, show, saved, speaker):
    show(talk(*((speaker, text) for text in ("Ask Laura", "Smith, yes, Laura", "Smith."))))
    bar = pane.find_bar
    bar.open()
    bar.wanted.setText("laura smith")
    assert bar.tally.text() == "1 of 2" and pane.editor.selection() == ((0, 4), (1, 5))
    bar.replacement.setText("Jo Doe")
    bar.replace_one()
    assert bar.tally.text() == "1 of 1"
    bar.replace_all()
    assert list(map(line_of, saved())) == ["Ask Jo", "Doe, yes, Jo", "Doe."]


def test_merging_speakers_leaves_the_caret_and_the_page_on_their_words(pane, show):
    show(talk(*(("ABC"[n % 3], f"Sentence {n}.") for n in range(150))))
    pane.editor.select(92, 9, 11)
    pane.editor.scroll_to_top(90)
    pane.speakers.rename("B", "A")
    assert pane.editor.blockCount() == 100
    assert (pane.editor.textCursor().selectedText(), pane.editor.top_segment()) == ("92", 90)


@pytest.mark.parametrize("seed", range(2))
def test_random_keys_keep_turns_and_segments_alike(pane, show, saved, press, seed):
    show(
        original := talk(
            ("A", "one 😀"), ("A", "two"), ("B", "東京|です"), ("B", "はい|。"), ("A", "last line")
        )
    )
    editor, chance = pane.editor, random.Random(seed)
    keys = [
        "A", "Space", "Return", "Backspace", "Del", "Ctrl+Backspace", "Right", "Right", "Left", "Up", "Down",
        "Home", "End", "Shift+Down", "Shift+Right", "Ctrl+X", "Ctrl+V", "Ctrl+Z", "Ctrl+Y", "Ctrl+1",
        "Ctrl+2",
    ]  # fmt: skip
    for _ in range(200):
        press(chance.choice(keys))
        lines = list(map(line_of, editor.draft.segments))
        assert [editor.cursor_at(n, 0, len(line)).selectedText() for n, line in enumerate(lines)] == lines
        assert "".join(editor.toPlainText().split()) == "".join("".join(lines).split())
    while editor.draft.current.history.done:
        editor.draft.undo()
    assert (saved(), editor.toPlainText()) == (original.segments, "one 😀 two\n東京ですはい。\nlast line")
