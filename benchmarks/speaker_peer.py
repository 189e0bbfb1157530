"""sherpa-onnx on the same two models, in an environment of its own. Run as a script, this is its side.

Nothing of Stillvoice may be imported at the top of this file, since that environment does not have it.
"""

import json
import subprocess
import sys
import time
import venv
from pathlib import Path

#: The release behind the published figures, and what preparing its models and reading audio take.
REQUIREMENTS = ("sherpa-onnx==2.0.4", "onnx==1.24.0", "av==18.1.1", "numpy")
#: What sherpa-onnx's own exports of these models say about themselves.
_METADATA = {
    "model.onnx": {
        "model_type": "pyannote-segmentation-3.0",
        "sample_rate": 16000,
        "window_size": 160000,
        "receptive_field_size": 991,
        "receptive_field_shift": 270,
        "num_speakers": 3,
        "powerset_max_classes": 2,
        "num_classes": 7,
    },
    "voxceleb_resnet34.onnx": {
        "framework": "wespeaker",
        "language": "English",
        "sample_rate": 16000,
        "output_dim": 256,
        "normalize_samples": 0,
        # The model was trained so, and sherpa-onnx does it only when told.
        "feature_normalize_type": "global-mean",
    },
}


def install(folder: Path) -> Path:
    """Returns its Python."""
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    record = folder / "installed.txt"
    if not record.exists() or tuple(record.read_text().split()) != REQUIREMENTS:
        venv.create(folder, with_pip=True)
        subprocess.run([python, "-m", "pip", "-q", "install", *REQUIREMENTS], stdout=sys.stderr, check=True)
        record.write_text("\n".join(REQUIREMENTS))
    return python


def _with_metadata(source: Path) -> str:
    target = Path(sys.prefix, source.name)
    if not target.exists():
        import onnx

        model = onnx.load(source)
        onnx.helper.set_model_props(model, {k: str(value) for k, value in _METADATA[source.name].items()})
        onnx.save(model, target)
    return str(target)


def main(models: str, recording: str, threshold: str, threads: str) -> None:
    import sherpa_onnx as sherpa

    from benchmarks.audio import read_samples

    segmentation, embedding = (_with_metadata(Path(models, name)) for name in _METADATA)
    began = time.perf_counter(), time.process_time()
    config = sherpa.OfflineSpeakerDiarizationConfig(
        segmentation=sherpa.OfflineSpeakerSegmentationModelConfig(
            pyannote=sherpa.OfflineSpeakerSegmentationPyannoteModelConfig(segmentation),
            num_threads=int(threads),
        ),
        embedding=sherpa.SpeakerEmbeddingExtractorConfig(embedding, num_threads=int(threads)),
        clustering=sherpa.FastClusteringConfig(threshold=float(threshold)),
    )
    found = sherpa.OfflineSpeakerDiarization(config).process(read_samples(recording)).sort_by_start_time()
    seconds = time.perf_counter() - began[0], time.process_time() - began[1]
    print(json.dumps({"turns": [(turn.start, turn.end, turn.speaker) for turn in found], "seconds": seconds}))


if __name__ == "__main__":
    main(*sys.argv[1:])
