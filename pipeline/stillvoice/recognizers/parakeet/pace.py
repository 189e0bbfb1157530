"""Where in a window its mel frames are taken. Fewer frames make less work, and sound like a quick speaker."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stillvoice.audio import SAMPLE_RATE
from stillvoice.speech.window import Window

#: The samples from one mel frame to the next, as the model was trained.
HOP = 160
#: This much on either side of detected speech counts as speech, because it may hold a soft sound.
_MARGIN_SECONDS = 0.06

Places = NDArray[np.intp]


class Pace(NamedTuple):
    """How many times as far apart as usual the frames lie."""

    speech: float = 1.0
    pauses: float = 1.0

    def places(self, window: Window) -> Places:
        """The sample at the middle of each frame."""
        hops = np.arange(len(window.samples) // HOP + 1)
        # Without detected speech, nothing tells the pauses apart.
        paces = np.full(len(hops) - 1, self.pauses if window.speech else self.speech)
        for span in window.speech:
            start, end = (np.add(span, (-_MARGIN_SECONDS, _MARGIN_SECONDS)) * SAMPLE_RATE / HOP).clip(0)
            paces[int(start) : int(end)] = self.speech
        frames = np.concatenate([[0], np.cumsum(1 / paces)])
        places: Places = np.interp(np.arange(int(frames[-1])), frames, hops * HOP).astype(np.intp)
        return places


NATURAL = Pace()
HURRIED = Pace(speech=1.25, pauses=4.0)
