"""Which graphs serve a job: the presets' shortcuts, and shapes that fit the recording."""

import os
from dataclasses import dataclass

from stillvoice.decoding.search import MOST_TOKENS
from stillvoice_models.graphs import EncoderGraph
from stillvoice_models.model import Model
from stillvoice_models.network import StepShape
from stillvoice_models.profiles import Profile

BEAMS = 5
_BEAM_SLOTS = 640
_SHORT_SLOTS = 256
_TASK_TOKENS = 4
_BATCHED_FROM_SECONDS = 60.0


@dataclass(frozen=True)
class Plan:
    encoder: EncoderGraph
    step: StepShape


def plan(model: Model, profile: Profile, preset: str, seconds: float | None, prompt_length: int) -> Plan:
    size = model.dimensions
    batched = seconds is None or seconds > _BATCHED_FROM_SECONDS
    if preset == "accurate":
        return Plan(
            EncoderGraph(size.audio_positions),
            StepShape(min(2, profile.rows) if batched else 1, BEAMS, _BEAM_SLOTS),
        )
    short_text = profile.compiles_quickly and prompt_length + _TASK_TOKENS + MOST_TOKENS <= _SHORT_SLOTS
    step = StepShape(
        int(os.environ.get("ROWS", profile.rows)) if batched else 1,
        1,
        _SHORT_SLOTS if short_text else size.text_positions,
    )
    return Plan(EncoderGraph(int(os.environ.get("CTX", 1500)), eval(os.environ.get("MERGE", "()"))), step)
