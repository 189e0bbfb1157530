"""Tracks that take turns as one sound, for a known text, whose words can't be sorted by track."""

from collections.abc import Callable, Generator
from contextlib import ExitStack, closing

from stillvoice.audio import SAMPLE_RATE
from stillvoice.audio.mixing import together
from stillvoice.audio.reading import Audio
from stillvoice.audio.resampling import Sound
from stillvoice.runs import survey
from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.progress import Monitor


class _Blend(Audio):
    def __init__(self, audio: Audio, tracks: list[Audio]) -> None:
        super().__init__(audio._track, audio._name, audio._start, audio._end, audio.channel)
        self._blended = tracks

    def blocks(self, unmixed: Callable[[Sound], None] | None = None) -> Generator[Floats]:
        with ExitStack() as stack:
            streams = [stack.enter_context(closing(own.blocks())) for own in self._blended]
            yield from together(streams, SAMPLE_RATE)
        self.take_in(self._blended)


def with_other_turns(audio: Audio, monitor: Monitor) -> Audio:
    """Itself, unless other tracks take turns with it."""
    tracks = survey.possible_turns(audio)
    if not (heard := tracks and survey.tracks_in_turn(tracks, monitor)):
        return audio
    blend = _Blend(audio, [tracks[number] for number in heard])
    blend.notices.append(survey.turns_notice(list(heard), audio))
    return blend
