from functools import partial

import numpy as np
import pytest

from stillvoice import Segment, Transcript, TranscriptLibrary
from stillvoice_app.jobs.job import Job
from tests.app.gui.driving import click, click_row, transcript_of, wait, wait_until_idle
from tests.app.gui.menus import choose
from tests.support.clips import clip_path, clip_samples
from tests.support.media import write_media


@pytest.mark.thorough
def test_translating_gives_a_second_transcript_that_is_linked_to_the_first(qtbot, window):
    german = Transcript((Segment(0, 60, " Mein Text.", speaker="Uta"),), language="de", duration=60)
    TranscriptLibrary().add(german, clip_path("german"), title="Talk", folder="Köln")
    parts, panel = window.parts, window.parts.library_panel
    panel.refresh()
    click_row(panel.entries, 0)
    header = parts.area.pane.header
    assert header.counterpart.isHidden()
    choose(header.language.menu(), "Translate into English")
    wait_until_idle(qtbot, window)
    wait(qtbot, lambda: parts.area.entry_id == 2)
    entry, english = parts.library.entry(2), parts.library.load(2)
    assert (entry.title, entry.folder, entry.translated_from) == ("Talk (English)", "Köln", "de")
    assert " the " in english.text and {segment.speaker for segment in english.segments} == {"Uta"}
    click(header, "Open the original")
    assert parts.area.entry_id == 1 and parts.library.load(1) == german
    assert header.counterpart.text() == "Open the translation"
    choose(panel.entries, "Translate into English")
    assert parts.area.entry_id == 2 and not parts.queue.jobs


def asked_for(window, request):
    """The recipe of the job that a request adds. The job is not run."""
    request()
    (job,) = window.parts.queue.jobs
    window.parts.queue.remove(job, keep_text=False)
    return job.recipe


@pytest.mark.thorough
def test_a_translation_and_another_language_hear_what_the_original_did(window):
    parts = window.parts
    for today, made, expected in [
        ("off", {"speakers_by": "tracks"}, ("tracks", None, None)),
        ("tracks", {"speakers_by": "channels", "track": 2}, ("channels", 2, None)),
        ("channels", {"channel": 2}, ("off", None, 2)),
        ("tracks", {"track": 2}, ("off", 2, None)),
        ("channels", {}, ("off", None, None)),
    ]:
        parts.preferences.update(speakers=today)
        entry_id = parts.library.add(transcript_of("Text.", language="de", **made), clip_path("german"))
        for request in (
            partial(parts.library_panel.translation_wanted.emit, entry_id),
            partial(parts.area.pane.redo_language_requested.emit, entry_id, "nl"),
        ):
            options = asked_for(window, request).options
            assert (options.speakers, options.track, options.channel) == expected


@pytest.mark.thorough
def test_a_transcript_remembers_which_sound_it_was_made_from(qtbot, window, tmp_path):
    parts, german = window.parts, clip_samples("german")[: 5 * 16000]
    media = write_media(tmp_path / "two.wav", np.stack([np.zeros_like(german), german]))
    for choice in {"channel": 2}, {"speakers": "channels"}:
        recipe = parts.preferences.now.recipe().with_options(language="de", **choice)
        parts.queue.add([Job(media, recipe, "Talk")])
        wait_until_idle(qtbot, window)
    parts.library_panel.translation_wanted.emit(1)
    wait_until_idle(qtbot, window)
    made = map(parts.library.details, (1, 2, 3))
    assert [(each.channel, each.speakers_by, each.translated_from) for each in made] == [
        (2, None, None),
        (None, "channels", None),
        (2, None, "de"),
    ]
