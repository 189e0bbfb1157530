"""Which graphs serve a job: each preset's shortcuts, and shapes that fit the recording."""

from dataclasses import dataclass, replace

from stillvoice.decoding.search import MOST_TOKENS
from stillvoice_models.runtime.profiles import Profile
from stillvoice_models.whisper.graphs.encoder import EncoderGraph
from stillvoice_models.whisper.model import Model
from stillvoice_models.whisper.stepper import StepShape

_BEAMS, _BEAM_SLOTS, _BEAM_ROWS = 5, 640, 2
_SHORT_SLOTS = 256
_TASK_TOKENS = 4
_BATCHED_FROM_SECONDS = 60.0
#: The short context is 10 s. Speech that runs up to its very end makes the decoder loop.
_SHORT_CONTEXT, SHORT_CLIP_SECONDS = 500, 8.0
#: Keys and values of all rows together, beyond which more rows cost more memory than they are worth.
_CACHE_BYTES = 400e6


@dataclass(frozen=True)
class Shortcuts:
    int8: bool = False
    #: The encoder layer, from 0, after whose attention frames are merged in pairs.
    merge_layer: int | None = None
    short_context: bool = False


#: Only shortcuts that were measured on that very model; see docs/performance.md.
BALANCED_SHORTCUTS = {
    "base": Shortcuts(int8=True, merge_layer=5, short_context=True),
    "small": Shortcuts(int8=True, merge_layer=11, short_context=True),
}
#: By the encoder's depth. Shallow encoders need more of their layers at the full rate.
_FAST_MERGE_LAYERS = {4: 3, 6: 2, 12: 1}


@dataclass(frozen=True)
class Plan:
    encoder: EncoderGraph
    step: StepShape
    #: Tried first when the whole recording is one window of at most SHORT_CLIP_SECONDS.
    short_encoder: EncoderGraph | None = None


def plan(model: Model, profile: Profile, preset: str, seconds: float | None, prompt_length: int) -> Plan:
    size = model.dimensions
    shortcuts = _shortcuts(model, preset) if profile.takes_shortcuts else Shortcuts()
    encoder = EncoderGraph(model, size.audio_positions, shortcuts.merge_layer, shortcuts.int8)
    short = EncoderGraph(model, _SHORT_CONTEXT, int8=shortcuts.int8) if shortcuts.short_context else None

    if preset == "accurate":
        step = StepShape(1, _BEAMS, _BEAM_SLOTS)
    elif (
        profile.compiles_quickly
        and prompt_length + bool(prompt_length) + _TASK_TOKENS + MOST_TOKENS <= _SHORT_SLOTS
    ):
        step = StepShape(slots=_SHORT_SLOTS)
    else:
        step = StepShape(slots=size.text_positions)
    # Idle rows cost as much as busy ones, so a recording of a window or two gets one.
    if seconds is None or seconds > _BATCHED_FROM_SECONDS:
        step = replace(step, rows=_rows(model, profile, encoder, step))
        short = None
    return Plan(encoder, step, short)


def _shortcuts(model: Model, preset: str) -> Shortcuts:
    if preset == "accurate":
        return Shortcuts()
    if preset == "fast":
        depth = model.dimensions.encoder_layers
        return Shortcuts(int8=True, merge_layer=_FAST_MERGE_LAYERS.get(depth, depth // 2), short_context=True)
    return BALANCED_SHORTCUTS.get(model.catalogue_name or "", Shortcuts())


def _rows(model: Model, profile: Profile, encoder: EncoderGraph, step: StepShape) -> int:
    size = model.dimensions
    element_bytes = 4 if profile.cache_type == "f32" else 2
    row_bytes = 2 * size.decoder_layers * size.width * (encoder.frames + step.slots) * element_bytes
    most = min(profile.rows, _BEAM_ROWS) if step.beams > 1 else profile.rows
    return max(1, min(most, int(_CACHE_BYTES / row_bytes)))
