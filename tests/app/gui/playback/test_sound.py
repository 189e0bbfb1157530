"""Qt's real player, against a PulseAudio null sink."""

import pytest


@pytest.mark.thorough
@pytest.mark.parametrize(
    "scene",
    [
        "switch_seek_and_change_speed",
        "unplug",
        "name_the_turn_that_is_heard",
        "help_a_typist",
        "hear_each_track",
    ],
)
def test_the_right_sound_comes_out(run_scene, scene):
    run_scene("tests.app.gui.playback.scenes", scene)
