"""Speech through PulseAudio, the hotkey through X, and the text in another program's field."""

import time

import pytest

from stillvoice_app.settings import Settings, SettingsFile
from tests.support.clips import clip_text, word_error_rate
from tests.support.command_line import COMMAND
from tests.support.desktop import HOTKEY, Desktop, wait_for
from tests.support.sound_server import SoundServer


@pytest.mark.slow
def test_dictating_into_another_program(home):
    SettingsFile().save(Settings(dictates=True, detect_language=False, device="cpu"))
    with SoundServer() as sound, Desktop(sound.environment) as desktop:
        sound.plug_in("Desk")
        window = desktop.start(*COMMAND, "dictate")
        wait_for(lambda: not desktop.run(*COMMAND, "dictate", "--cancel").returncode, pause=1)
        field = desktop.open_field()
        field.ask("copy_things")
        clipboard = field.ask("clipboard")

        def speak(clip):
            wait_for(lambda: sound.is_recorded("Desk") and desktop.indicator())
            if clip:
                sound.play(clip)

        def wait_until_over():
            wait_for(lambda: not sound.is_recorded("Desk") and not desktop.indicator(), pause=0.2)

        assert not sound.is_recorded("Desk")
        desktop.do("keydown", HOTKEY)
        speak("check_b")
        assert desktop.do("getwindowfocus", "-f") == field.window
        desktop.do("keyup", HOTKEY)
        text = wait_for(field.text)
        assert word_error_rate(clip_text("check_b"), text) < 0.15 and text.endswith(". ")
        wait_for(lambda: field.ask("clipboard") == clipboard, 30)
        wait_until_over()
        field.ask("clear")

        desktop.do("key", HOTKEY)
        speak("check_a")
        desktop.do("key", "Escape")
        wait_until_over()

        desktop.do("key", HOTKEY)
        speak(None)
        time.sleep(0.6)
        desktop.do("key", HOTKEY)
        wait_until_over()

        assert desktop.run(*COMMAND, "dictate", "--toggle", "--print").stdout == ""
        speak("check_a")
        printed = desktop.run(*COMMAND, "dictate", "--toggle", "--print").stdout
        assert word_error_rate(clip_text("check_a"), printed) < 0.15

        state = field.ask("state")
        assert (state["text"], state["modifiers"]) == ("", 0)
        window.terminate()
        assert window.wait(120) == 0
    stored = (path for path in home.rglob("*") if path.is_file() and "models" not in path.parts)
    assert not [path for path in stored if path.suffix == ".wav" or b"water" in path.read_bytes()]
