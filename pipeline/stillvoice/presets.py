"""Which graphs serve a job: each preset's shortcuts, and shapes that fit the recording."""

import os
from dataclasses import dataclass, replace
from typing import NamedTuple

from stillvoice.decoding.search import MOST_TOKENS
from stillvoice_models.graphs import EncoderGraph
from stillvoice_models.model import Model
from stillvoice_models.network import StepShape
from stillvoice_models.profiles import Profile

_BEAMS, _BEAM_SLOTS = 5, 640
_SHORT_SLOTS = 256
_TASK_TOKENS = 4
_BATCHED_FROM_SECONDS = 60.0
#: The short context is 10 s. Speech that runs up to its very end makes the decoder loop.
_SHORT_CONTEXT, _SHORT_CLIP_SECONDS = 500, 8.0
#: Keys and values of all rows together, beyond which more rows cost more memory than they are worth.
_CACHE_BYTES = 400e6


@dataclass(frozen=True)
class Shortcuts:
    int8: bool = False
    #: Frames are merged in pairs at this share of the encoder's depth.
    merge_depth: float | None = None
    short_context: bool = False


#: Only shortcuts that were measured on that very model; see docs/performance.md.
_BALANCED = {
    "base": Shortcuts(int8=True, short_context=True),
    "small": Shortcuts(int8=True, short_context=True),
}


class ShortContext(NamedTuple):
    encoder: EncoderGraph
    #: The longest window that it may take.
    seconds: float


@dataclass(frozen=True)
class Plan:
    encoder: EncoderGraph
    step: StepShape
    #: Tried first when the whole recording is one short window.
    shortened: ShortContext | None = None


def plan(model: Model, profile: Profile, preset: str, seconds: float | None, prompt_length: int) -> Plan:
    size = model.dimensions
    shortcuts = _shortcuts(model, preset) if profile.compiles_quickly else Shortcuts()
    encoder = EncoderGraph(size.audio_positions, int8=shortcuts.int8)
    shortened = None
    if shortcuts.short_context and seconds is not None and seconds <= _BATCHED_FROM_SECONDS:
        shortened = ShortContext(replace(encoder, context=_SHORT_CONTEXT), _SHORT_CLIP_SECONDS)
    if shortcuts.merge_depth is not None:
        encoder = replace(encoder, merges=((round(shortcuts.merge_depth * size.encoder_layers) - 1, 2),))
    if "MERGE" in os.environ:
        encoder = replace(encoder, merges=eval(os.environ["MERGE"]))

    if preset == "accurate":
        step = StepShape(1, _BEAMS, _BEAM_SLOTS)
    elif profile.compiles_quickly and prompt_length + _TASK_TOKENS + MOST_TOKENS <= _SHORT_SLOTS:
        step = StepShape(slots=_SHORT_SLOTS)
    else:
        step = StepShape(slots=size.text_positions)
    if seconds is None or seconds > _BATCHED_FROM_SECONDS:
        step = replace(step, rows=_rows(model, profile, encoder, step, seconds))
    return Plan(encoder, step, shortened)


def _shortcuts(model: Model, preset: str) -> Shortcuts:
    # The benchmarks set this to measure the shortcuts against the same decoding without them.
    if preset == "accurate" or os.environ.get("STILLVOICE_EXACT"):
        return Shortcuts()
    if preset == "fast":
        # Shallow encoders need more of their layers at full rate.
        depth = 0.25 if model.dimensions.encoder_layers >= 12 else 2 / 3
        return Shortcuts(int8=True, merge_depth=depth, short_context=True)
    return _BALANCED.get(model.catalogue_name or "", Shortcuts())


def _rows(
    model: Model, profile: Profile, encoder: EncoderGraph, step: StepShape, seconds: float | None
) -> int:
    size = model.dimensions
    element_bytes = 4 if profile.cache_type == "f32" else 2
    row_bytes = 2 * size.decoder_layers * size.width * (encoder.frames + step.slots) * element_bytes
    # Idle rows cost as much as busy ones, so a recording of few windows gets few.
    few = step.beams > 1 or (seconds is not None and seconds < 8 * _BATCHED_FROM_SECONDS)
    most = min(profile.rows, 3) if few else profile.rows
    return int(os.environ.get("ROWS", max(1, min(most, int(_CACHE_BYTES / row_bytes)))))
