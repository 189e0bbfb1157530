"""Writes our encoder for the NPU and Intel's own export of it, for packaging/check_npu.py to time."""

import argparse
from dataclasses import replace
from pathlib import Path

from benchmarks.peers import Peers
from stillvoice.recognizers.whisper.decoding.plan import plan
from stillvoice_models.devices.ir import write_ir
from stillvoice_models.runtime.openvino import core, ov
from stillvoice_models.runtime.profiles import NPU
from stillvoice_models.store.opening import open_model
from stillvoice_models.whisper.graphs.encoder import EXACT, EncoderGraph
from stillvoice_models.whisper.model import Dimensions


def intels_encoder(export: Path, size: Dimensions) -> ov.Model:
    """With the fixed shape that OpenVINO GenAI gives it for the NPU, and only as many layers as `size`."""
    encoder = core().read_model(export / "openvino_encoder_model.xml")
    # Each layer has two norms, and one more ends the encoder.
    norms = [node for node in encoder.get_ordered_ops() if node.get_type_name() == "MVN"]
    norms[-1].input(0).replace_source_output(norms[2 * size.encoder_layers].input_value(0))
    encoder.reshape([1, size.mel_bins, 2 * size.audio_positions])
    return encoder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="small")
    parser.add_argument("--layers", type=int, help="only so many of the first layers")
    parser.add_argument("--output", type=Path, required=True)
    args = parser.parse_args()
    model = open_model(args.model)
    ours = plan(model, NPU, "balanced", None, 0).encoder
    if args.layers:
        thinning = ours.shortcuts.thinning
        cut = replace(model, dimensions=replace(model.dimensions, encoder_layers=args.layers))
        ours = EncoderGraph(
            cut, shortcuts=ours.shortcuts if thinning and thinning.layer < args.layers else EXACT
        )
    args.output.mkdir(parents=True, exist_ok=True)
    write_ir(ours, NPU, args.output)
    intels = intels_encoder(Peers().converted(args.model, "openvino"), ours.model.dimensions)
    ov.save_model(intels, args.output / "intel.xml", compress_to_fp16=False)


if __name__ == "__main__":
    main()
