"""Subtitling a video, with Qt's real player against a PulseAudio null sink."""

import pytest


@pytest.mark.thorough
@pytest.mark.parametrize("scene", ["from_drop_to_export", "another_audio_track", "unknown_codec"])
def test_a_film_is_seen_heard_and_subtitled(run_scene, scene):
    run_scene("tests.app.gui.review.subtitles.film_scenes", scene)
