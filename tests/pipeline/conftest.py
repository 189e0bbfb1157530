from pathlib import Path

import numpy as np
import pytest

import stillvoice
from stillvoice.speakers.blocks import ACTIVITY_SHAPE, CHUNK, FRAME_SECONDS, HOP, PIECE, BlockResult


@pytest.fixture(scope="session")
def references():
    return dict(np.load(Path(__file__).with_name("references.npz")))


@pytest.fixture(scope="session")
def base_engine(install_model, tmp_path_factory):
    """For cases that tiny is too weak for."""
    with stillvoice.Engine("base", "cpu") as base:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("STILLVOICE_HOME", str(tmp_path_factory.mktemp("base")))
            install_model("base")
            base.load()
        yield base


@pytest.fixture
def run(engine):
    return lambda source, **options: engine.transcribe(source, stillvoice.Options(**options)).result()


@pytest.fixture(scope="session")
def analysed():
    """What faultless models would say of turns, each a start, an end and a speaker's number.

    `alike` is the cosine between any two voices. An embedding is the noisier the shorter its piece.
    """

    def analyse(turns, alike=0.1, narrow=False):
        random = np.random.default_rng(0)
        voices = np.sqrt(1 - alike) * np.eye(256)[1:] + np.sqrt(alike) * np.eye(256)[0]
        frames = [
            (round(start / FRAME_SECONDS), round(end / FRAME_SECONDS), who) for start, end, who in turns
        ]
        activity = np.zeros((max(stop for _, stop, _ in frames) // HOP + 1, *ACTIVITY_SHAPE), np.uint8)
        local, pieces = [{} for _ in activity], []
        for start, end, who in frames:
            for chunk in range(max(0, start // HOP - 1), (end - 1) // HOP + 1):
                first, stop = max(start, chunk * HOP), min(end, chunk * HOP + CHUNK)
                voice = local[chunk].setdefault(who, len(local[chunk]) % 3)
                activity[chunk, first - chunk * HOP : stop - chunk * HOP, voice] = 255
                seconds = (stop - first) * FRAME_SECONDS
                vector = voices[who] + random.standard_normal(256) / 16 * np.sqrt(0.1 + 1 / seconds)
                pieces.append((first, stop, chunk, voice, seconds, narrow, vector / np.linalg.norm(vector)))
        return [BlockResult(0, "", activity, np.array(sorted(pieces, key=lambda piece: piece[2]), PIECE))]

    return analyse
