"""The work of the two models on one block: who speaks when in each chunk, and what each voice is like."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from stillvoice.audio import SAMPLE_RATE
from stillvoice.speakers import filter_bank
from stillvoice.speakers.blocks import (
    BLOCK_CHUNKS,
    CHUNK,
    FRAME,
    HOP,
    PIECE,
    Block,
    BlockResult,
    Pieces,
    reliability,
)
from stillvoice.speech.levelling import audible
from stillvoice.transcript import Notice
from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.lanes import Item, Result, in_lanes
from stillvoice_models.base.progress import Monitor
from stillvoice_models.runtime.inference import Check
from stillvoice_models.speakers.model import (
    CHUNK_FRAMES,
    CHUNK_SAMPLES,
    CHUNK_VOICES,
    FRAME_STEP,
    FRAME_WIDTH,
    TRUNK_FRAMES,
    TRUNK_STRIDE,
    TRUNK_WIDTH,
    SpeakerModels,
)
from stillvoice_models.speakers.network import SpeakerNetwork, cpu_compiler

#: Raise it when blocks or pieces are cut or laid out differently.
_METHOD = 1
#: The voices that speak in each of the segmentation model's classes.
_VOICES = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], np.float32)
#: The model's frame that is nearest to each of ours.
_NEAREST = np.rint(((np.arange(CHUNK) + 0.5) * FRAME - FRAME_WIDTH / 2) / FRAME_STEP).astype(np.intp)
_NEAREST = _NEAREST.clip(0, CHUNK_FRAMES - 1)
_SPEAKS = 0.5

_ROW_SECONDS = 0.08
#: In rows of features. A voice with less to itself is described by its overlapped speech too.
_FEWEST_ALONE = 4
#: The fewest rows that a cut leaves on each side.
_SHORTEST_SIDE = 8
#: A cut is tried after each pause, and every so many rows.
_CUT_STEP = 3
#: Sides that are less alike are cut, and more readily in a pause. A needless cut costs little.
_SPLIT, _PAUSE_BONUS = 0.9, 0.1
#: In frames, from one row to the next.
_PAUSE = 8
#: A telephone leaves less than this much power over 4.4 kHz, beside that from 1 to 3.4 kHz.
_TREBLE = 1e-3


class Analyser(Protocol):
    """All that runs a model. What goes in and what comes out can be pickled."""

    #: Changes whenever results would, so that no journal mixes two kinds.
    fingerprint: str
    device: str

    def working(self, monitor: Monitor) -> AbstractContextManager[list[Notice]]:
        """Surrounds the blocks of one recording. Afterwards the list tells what happened to the device."""

    def analyse(self, block: Block, check: Check) -> BlockResult:
        """Calls `check` between inferences."""

    def close(self) -> None: ...


def fingerprint_of(weights: str) -> str:
    """The same on every device, so that one can continue the work of another."""
    return f"{_METHOD}-{weights}"


def cpu_analyser(models: SpeakerModels, threads: int | None = None) -> Analyser:
    return NetworkAnalyser(SpeakerNetwork(models, cpu_compiler(threads)))


@dataclass(frozen=True)
class _Features:
    #: The trunk's output, a row for each 80 ms of speech.
    rows: Floats
    #: The frame of the block at which each row lies.
    frames: NDArray[np.intp]


class NetworkAnalyser:
    def __init__(self, network: SpeakerNetwork) -> None:
        self.fingerprint = fingerprint_of(network.fingerprint)
        self.device = network.device
        self._network = network

    def working(self, monitor: Monitor) -> AbstractContextManager[list[Notice]]:
        return nullcontext([])

    def close(self) -> None:
        """Its graphs go with it."""

    def analyse(self, block: Block, check: Check) -> BlockResult:
        starts = range(0, max(1, len(block.samples) - (CHUNK - HOP) * FRAME), HOP * FRAME)
        chunks = [block.samples[start : start + CHUNK_SAMPLES] for start in starts]
        activity = np.array(self._in_lanes(self._activity, chunks, check))
        speaks = activity > _SPEAKS
        features = self._features(block.samples, speaks, check)

        def pieces_of(number: int) -> Pieces:
            chunk, narrow = block.index * BLOCK_CHUNKS + number, _is_narrow(chunks[number])
            low, high = np.searchsorted(features.frames, [number * HOP, number * HOP + CHUNK])
            within = _Features(features.rows[low:high], features.frames[low:high] - number * HOP)
            pieces = [
                (chunk * HOP + first, chunk * HOP + stop, chunk, voice, seconds, narrow, embedding)
                for voice in range(CHUNK_VOICES)
                for first, stop, seconds, embedding in self._pieces(within, speaks[number], voice)
            ]
            return np.array(pieces, PIECE)

        pieces = np.concatenate(self._in_lanes(pieces_of, range(len(chunks)), check))
        return BlockResult(block.index, self.fingerprint, np.rint(activity * 255).astype(np.uint8), pieces)

    def _in_lanes(self, work: Callable[[Item], Result], items: Iterable[Item], check: Check) -> list[Result]:
        return list(in_lanes(lambda item, _: work(item), items, self._network.lanes, check))

    def _activity(self, samples: Floats) -> Floats:
        chunk, voices = audible(samples), np.zeros((CHUNK, CHUNK_VOICES), np.float32)
        if chunk.any():
            classes = self._network.classes(np.pad(chunk, (0, CHUNK_SAMPLES - len(chunk))))
            voices[: len(chunk) // FRAME] = (classes @ _VOICES)[_NEAREST[: len(chunk) // FRAME]]
        return voices

    def _features(self, samples: Floats, speaks: NDArray[np.bool_], check: Check) -> _Features:
        """The trunk runs over the speech alone, and only once, though two chunks share each frame."""
        speech = np.zeros(len(speaks) * HOP + CHUNK, bool)
        for number, voices in enumerate(speaks):
            speech[number * HOP :][:CHUNK] |= voices.any(axis=1)
        finer = FRAME // filter_bank.HOP
        chosen = np.flatnonzero(speech.repeat(finer))
        chosen = chosen[chosen * filter_bank.HOP + filter_bank.WIDTH <= len(samples)]
        chosen = chosen[: len(chosen) // TRUNK_STRIDE * TRUNK_STRIDE]

        def rows_from(start: int) -> Floats:
            energies = filter_bank.log_energies(samples, np.resize(chosen[start:], TRUNK_FRAMES))
            return self._network.features(energies - energies.mean(axis=0))

        # The last run reaches back to be full. Where even that is too little, the speech is repeated.
        starts = [max(0, min(at, len(chosen) - TRUNK_FRAMES)) for at in range(0, len(chosen), TRUNK_FRAMES)]
        rows = np.empty((len(chosen) // TRUNK_STRIDE, TRUNK_WIDTH), np.float32)
        for start, found in zip(starts, self._in_lanes(rows_from, starts, check), strict=True):
            target = rows[start // TRUNK_STRIDE :][: TRUNK_FRAMES // TRUNK_STRIDE]
            target[:] = found[: len(target)]
        return _Features(rows, chosen[::TRUNK_STRIDE] // finer)

    def _pieces(
        self, features: _Features, speaks: NDArray[np.bool_], voice: int
    ) -> Iterator[tuple[int, int, float, Floats]]:
        """The first frame, the stop, the seconds alone and the embedding of each of a voice's pieces."""
        own = speaks[features.frames, voice]
        alone = own & (speaks[features.frames].sum(axis=1) == 1)
        is_clean = alone.sum() >= _FEWEST_ALONE
        chosen = alone if is_clean else own
        if chosen.sum() < 2:
            return
        rows, frames = features.rows[chosen], features.frames[chosen]
        pooling = _Pooling(self._network, rows)
        edges = np.array([0, *pooling.changes(0, len(rows), np.diff(frames, prepend=0) > _PAUSE), len(rows)])
        spoken = np.flatnonzero(speaks[:, voice])
        bounds = [spoken[0], *((frames[edges[1:-1] - 1] + frames[edges[1:-1]]) // 2), spoken[-1] + 1]
        seconds = np.diff(edges) * _ROW_SECONDS * is_clean
        yield from zip(bounds, bounds[1:], seconds, pooling.embeddings(edges[:-1], edges[1:]), strict=False)


def _is_narrow(chunk: Floats) -> bool:
    power = np.abs(np.fft.rfft(chunk, CHUNK_SAMPLES, norm="forward")) ** 2
    hertz = CHUNK_SAMPLES // SAMPLE_RATE  # bins to each
    return bool(power[4400 * hertz :].sum() < _TREBLE * power[1000 * hertz : 3400 * hertz].sum())


class _Pooling:
    """Embeddings of any ranges of one voice's rows."""

    def __init__(self, network: SpeakerNetwork, rows: Floats) -> None:
        self._network = network
        padded = np.pad(rows, ((1, 0), (0, 0)))
        self._sums, self._squares = padded.cumsum(axis=0), np.square(padded).cumsum(axis=0)

    def embeddings(self, firsts: NDArray[np.intp], stops: NDArray[np.intp]) -> Floats:
        counts = (stops - firsts).astype(np.float32)[:, None]
        means = (self._sums[stops] - self._sums[firsts]) / counts
        variances = (self._squares[stops] - self._squares[firsts]) / counts - np.square(means)
        return self._network.embeddings(means, np.sqrt(np.maximum(variances, 0) * counts / (counts - 1)))

    def changes(self, first: int, stop: int, after_pause: NDArray[np.bool_]) -> list[int]:
        """The rows at which somebody else takes over. The segmentation model misses many clean changes."""
        places = np.arange(first + _SHORTEST_SIDE, stop - _SHORTEST_SIDE + 1)
        places = places[after_pause[places] | (places % _CUT_STEP == 0)]
        if not len(places):
            return []
        before = self.embeddings(np.full_like(places, first), places)
        after = self.embeddings(places, np.full_like(places, stop))
        expected = reliability((places - first) * _ROW_SECONDS) * reliability((stop - places) * _ROW_SECONDS)
        alike = (before * after).sum(axis=1) / expected - _PAUSE_BONUS * after_pause[places]
        if alike.min() > _SPLIT:
            return []
        cut = int(places[alike.argmin()])
        return [*self.changes(first, cut, after_pause), cut, *self.changes(cut, stop, after_pause)]
