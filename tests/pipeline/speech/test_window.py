import numpy as np
import pytest

from stillvoice.speech.window import Window

#: Two pieces of 5 s, with a minute cut out between them.
WINDOW = Window(np.zeros(160_000, np.float32), ((0.0, 100.0), (5.0, 165.0)), ((1.0, 4.0), (6.0, 9.0)))


@pytest.mark.parametrize(
    ("asked", "found"), [((102, 103), (102, 103)), ((0, 150), (101, 104)), ((103, 167), (103, 167))]
)
def test_the_speech_at_a_time_of_the_recording(asked, found):
    part = WINDOW.speech_at(*asked)
    assert (part.start, part.end) == pytest.approx(found)


def test_a_pause_that_was_cut_out_has_no_speech():
    assert WINDOW.speech_at(110, 160) is None
