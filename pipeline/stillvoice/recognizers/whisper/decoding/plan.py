"""Which graphs serve a job: each preset's shortcuts, and shapes that fit the recording."""

import math
from dataclasses import dataclass, replace

from stillvoice.recognizers.whisper.decoding.search import MOST_TOKENS
from stillvoice_models.runtime.profiles import Profile
from stillvoice_models.whisper.graphs.encoder import EXACT, EncoderGraph, Shortcuts, Thinning
from stillvoice_models.whisper.model import Model
from stillvoice_models.whisper.stepper import StepShape

_BEAMS = 5
_BEAM_SLOTS = 640
_BEAM_ROWS = 2
_SHORT_SLOTS = 256
_TASK_TOKENS = 4
_BATCHED_FROM_SECONDS = 60.0
#: With keys and values in int8, a further row adds less to a step.
_INT8_BATCHED_FROM_SECONDS = 40.0
#: The short context is 10 s. Speech that runs up to its very end makes the decoder loop.
_SHORT_CONTEXT = 500
SHORT_CLIP_SECONDS = 8.0

#: For passes, in encoder frames: 10 and 15 s. In less than 10 s Whisper loses accuracy fast.
PASS_CONTEXTS = (_SHORT_CONTEXT, 750)
#: A longer glossary leaves a pass too few of the short cache's slots.
_SHORT_PASS_PROMPT = 48

#: Only shortcuts that were measured on that very model; see docs/performance.md.
BALANCED_SHORTCUTS = {
    "base": Shortcuts(int8=True),
    "small": Shortcuts(int8=True, thinning=Thinning(5, one_in=3)),
    "large-v3-turbo": Shortcuts(int8=True, thinning=Thinning(5, one_in=4)),
}
#: By the encoder's depth. Shallow encoders need more of their layers at the full rate.
_FAST_THINNING_LAYERS = {4: 3, 6: 2, 12: 1, 24: 3, 32: 3}


@dataclass(frozen=True)
class Plan:
    encoder: EncoderGraph
    step: StepShape
    #: Tried first when the whole recording is one window of at most SHORT_CLIP_SECONDS.
    short_encoder: EncoderGraph | None = None


def plan(model: Model, profile: Profile, preset: str, seconds: float | None, prompt_length: int) -> Plan:
    size = model.dimensions
    shortcuts = _shortcuts(model, profile, preset)
    encoder, short = EncoderGraph(model, size.audio_positions, shortcuts), None
    takes_shortcuts = preset == "fast" or model.catalogue_name in BALANCED_SHORTCUTS
    if profile.compiles_quickly and preset != "accurate" and takes_shortcuts:
        short = EncoderGraph(model, _SHORT_CONTEXT, Shortcuts(shortcuts.int8))

    if preset == "accurate":
        step = StepShape(1, _BEAMS, _BEAM_SLOTS)
    elif (
        profile.compiles_quickly
        and prompt_length + bool(prompt_length) + _TASK_TOKENS + MOST_TOKENS <= _SHORT_SLOTS
    ):
        step = StepShape(slots=_SHORT_SLOTS)
    else:
        step = StepShape(slots=size.text_positions)
    # An idle row slows each step, so a second one waits for a second window of some length.
    batched_from = _INT8_BATCHED_FROM_SECONDS if shortcuts.int8_cache else _BATCHED_FROM_SECONDS
    if seconds is None or seconds > batched_from:
        step = replace(step, rows=_rows(model, profile, encoder, step, seconds))
        short = None
    return Plan(encoder, step, short)


def pass_plans(model: Model, profile: Profile, prompt_length: int) -> list[Plan]:
    """For live captions, the shortest context first. An accelerator uses the graphs that it has for files."""
    if not profile.compiles_quickly:
        return [plan(model, profile, "balanced", model.window_seconds, prompt_length)]
    slots = _SHORT_SLOTS if prompt_length < _SHORT_PASS_PROMPT else model.dimensions.text_positions
    encoders = (EncoderGraph(model, context, Shortcuts(int8=True)) for context in PASS_CONTEXTS)
    return [Plan(encoder, StepShape(slots=slots)) for encoder in encoders]


def _shortcuts(model: Model, profile: Profile, preset: str) -> Shortcuts:
    shortcuts = BALANCED_SHORTCUTS.get(model.catalogue_name or "", EXACT)
    if preset == "accurate":
        shortcuts = replace(shortcuts, thinning=None)
    # Where a further graph takes minutes to compile, `fast` shares that of `balanced`.
    elif preset == "fast" and profile.compiles_quickly:
        depth = model.dimensions.encoder_layers
        shortcuts = Shortcuts(int8=True, thinning=Thinning(_FAST_THINNING_LAYERS.get(depth, depth // 2)))
    int8 = shortcuts.int8 and profile.int8_products is not None
    return replace(shortcuts, int8=int8, int8_cache=int8 and profile.int8_products == "matmul")


def _rows(
    model: Model, profile: Profile, encoder: EncoderGraph, step: StepShape, seconds: float | None
) -> int:
    size = model.dimensions
    element_bytes = 4 if profile.cache_type == "f32" else 2
    frame_bytes = 1 if encoder.shortcuts.int8_cache else element_bytes
    channel_bytes = encoder.frames * frame_bytes + step.slots * element_bytes
    row_bytes = 2 * size.decoder_layers * size.width * channel_bytes
    most = min(profile.rows, _BEAM_ROWS) if step.beams > 1 else profile.rows
    if seconds is not None:
        # A power of two, so that recordings of many lengths share few graphs.
        most = min(most, max(2, 2 ** int(math.log2(seconds / model.window_seconds))))
    return max(1, min(most, int(profile.cache_bytes / row_bytes)))
