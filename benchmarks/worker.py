"""One system with its model loaded. Runs in that system's Python, so it imports no other system.

`python -m benchmarks.worker SYSTEM MODEL THREADS` reads a JSON request a line and writes a JSON reply a line.
"""

import argparse
import dataclasses
import json
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from benchmarks.audio import SAMPLE_RATE, read_samples

_PIECE_SECONDS = 30
Reply = dict[str, Any]
#: Takes a path or samples, the language (None detects it), and whether only the language is wanted.
Transcribe = Callable[[Any, str | None, bool], Reply]


def open_stillvoice(variant: str, model: str, threads: int) -> Transcribe:
    from stillvoice import Engine, Options
    from stillvoice.recognizers.whisper.decoding.plan import BALANCED_SHORTCUTS

    if variant == "exact":
        BALANCED_SHORTCUTS.clear()

    engine = Engine(model, "cpu")
    engine.load()
    preset = "balanced" if variant in ("exact", "verbatim") else variant
    if (variant, model) == ("exact", "parakeet"):
        preset = "accurate"

    def transcribe(source: Any, language: str | None, detect_only: bool) -> Reply:
        options = Options(language=language, preset=preset, verbatim=variant == "verbatim")
        return dataclasses.asdict(engine.transcribe(source, options).result())

    return transcribe


def open_faster_whisper(variant: str, model: str, threads: int) -> Transcribe:
    from faster_whisper import BatchedInferencePipeline, WhisperModel

    whisper = WhisperModel(model, device="cpu", compute_type="int8", cpu_threads=threads)
    runner, settings = {
        "beam5": (whisper, {"beam_size": 5, "vad_filter": True, "word_timestamps": True}),
        "batched": (BatchedInferencePipeline(whisper), {"beam_size": 1, "batch_size": 8}),
        "timed": (
            BatchedInferencePipeline(whisper),
            {"beam_size": 1, "batch_size": 8, "word_timestamps": True},
        ),
    }[variant]

    def transcribe(source: Any, language: str | None, detect_only: bool) -> Reply:
        segments, info = runner.transcribe(source, language=language, **settings)
        # The segments are decoded only as they are read.
        found = [] if detect_only else [dataclasses.asdict(segment) for segment in segments]
        return {"language": info.language, "segments": found}

    return transcribe


def open_onnx_asr(variant: str, model: str, threads: int, silero: str) -> Transcribe:
    import onnx_asr
    from onnxruntime import SessionOptions

    def using(count: int) -> SessionOptions:
        options = SessionOptions()
        options.intra_op_num_threads = count
        return options

    quantization = None if variant == "float32" else variant
    parakeet = onnx_asr.load_model(
        "nemo-conformer-tdt", model, quantization=quantization, sess_options=using(threads)
    )

    @cache
    def in_pieces() -> Any:
        # Short pieces lose accuracy, and a batch is padded to its longest piece.
        settings = {"max_speech_duration_s": _PIECE_SECONDS, "min_silence_duration_ms": 2000, "batch_size": 1}
        detector = onnx_asr.load_vad("silero", silero, sess_options=using(1))
        return parakeet.with_vad(detector, speech_pad_ms=100, **settings).with_timestamps()

    def transcribe(source: Any, language: str | None, detect_only: bool) -> Reply:
        samples = read_samples(source) if isinstance(source, str) else source
        if (seconds := len(samples) / SAMPLE_RATE) <= _PIECE_SECONDS:
            pieces = [(0.0, seconds, parakeet.with_timestamps().recognize(samples).text)]
        else:
            pieces = [(piece.start, piece.end, piece.text) for piece in in_pieces().recognize(samples)]
        segments = [{"start": start, "end": end, "text": f" {text}"} for start, end, text in pieces]
        return {"language": language, "segments": segments}

    return transcribe


def open_genai(variant: str, model: str, threads: int) -> Transcribe:
    from openvino_genai import WhisperPipeline

    compiled = Path(model).with_name(f"{Path(model).name}.compiled")
    pipeline = WhisperPipeline(model, "CPU", CACHE_DIR=str(compiled), INFERENCE_NUM_THREADS=threads)

    def transcribe(source: Any, language: str | None, detect_only: bool) -> Reply:
        samples = read_samples(source) if isinstance(source, str) else source
        settings = {"language": f"<|{language}|>", "task": "transcribe"} if language else {}
        # A memoryview converts faster than an array, without the memory of a list.
        text = pipeline.generate(memoryview(samples), **settings).texts[0]
        return {"language": language, "segments": [{"start": 0.0, "end": 0.0, "text": text}]}

    return transcribe


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system")
    parser.add_argument("model")
    parser.add_argument("threads", type=int)
    parser.add_argument("--request", help="answer this request alone")
    parser.add_argument("--silero", help="the folder of onnx-asr's speech detector")
    args = parser.parse_args()
    # Only the converters need these. A peer would import them if it found them, and be charged for it.
    for name in ("torch", "transformers", "openvino_telemetry"):
        sys.modules[name] = None  # type: ignore[assignment]
    family, _, variant = args.system.partition(":")
    opener: dict[str, Callable[[str, str, int], Transcribe]] = {
        "stillvoice": open_stillvoice,
        "faster-whisper": open_faster_whisper,
        "genai": open_genai,
        "onnx-asr": partial(open_onnx_asr, silero=args.silero),
    }
    transcribe = opener[family](variant, args.model, args.threads)
    for request in map(json.loads, [args.request] if args.request else sys.stdin):
        source = read_samples(request["path"]) if request.get("preload") else request["path"]
        began = time.perf_counter()
        reply = transcribe(source, request["language"], request.get("detect_only", False))
        print(json.dumps(reply | {"seconds": time.perf_counter() - began}, default=float), flush=True)


if __name__ == "__main__":
    main()
