"""Real keys and a real clipboard, between two programs."""

import json
import sys
import threading

import pytest

from stillvoice_app.desktop import pasting
from tests.support.desktop import Desktop, Program, wait_for

pytestmark = pytest.mark.thorough
TEXT = "Žluťoučký kůň, Größe, привет, 田中さん, שלום 🙂 "


@pytest.fixture(scope="module")
def scene():
    with Desktop() as desktop:
        paster = Program(desktop.start(sys.executable, "-m", "tests.app.desktop.pasting_program"))
        yield desktop, desktop.open_field(), lambda *order: paster.ask(json.dumps(order))


@pytest.mark.parametrize("layout", ["ru", "fr", "us"])
def test_any_script_arrives_on_any_layout_and_the_clipboard_comes_back(scene, layout):
    desktop, field, paste = scene
    assert desktop.run("setxkbmap", layout).returncode == 0
    field.ask("clear")
    field.ask("copy_things")
    before = field.ask("clipboard")
    assert paste(TEXT, field.window) == "inserted"
    wait_for(lambda: field.text() == TEXT)
    wait_for(lambda: field.ask("clipboard") == before, 30)
    assert all(before) and field.ask("state")["modifiers"] == 0


def test_it_waits_for_a_held_modifier(scene):
    desktop, field, paste = scene
    field.ask("clear")
    desktop.do("keydown", "ctrl")
    threading.Timer(0.3, desktop.do, ["keyup", "ctrl"]).start()
    assert paste("later", field.window) == "inserted"
    wait_for(lambda: field.text() == "later")


def test_nothing_is_pasted_into_another_window(scene):
    _, field, paste = scene
    field.ask("clear")
    assert paste("secret", "12345") == pasting.FOCUS_MOVED
    assert field.text() == ""


def test_a_key_that_is_taken_is_named(scene):
    *_, try_key = scene
    assert "already uses Ctrl+F8; choose another" in try_key("Ctrl+F8", None)
    assert try_key("Ctrl+F7", None) == try_key("Ctrl+F7", None) == "free"


def test_a_key_can_be_taken_once_it_is_free(scene):
    *_, ask = scene
    assert ask("take over", None) == [False, False, True, False]


def test_a_program_that_takes_no_text_is_noticed(scene):
    _, field, paste = scene
    field.ask("refuse")
    assert paste("unwanted", field.window) == pasting.NOT_TAKEN
