"""pyannote's segmentation model: a SincNet, four LSTM layers and a classifier."""

from dataclasses import dataclass

from stillvoice_models.runtime.graph import Graph
from stillvoice_models.runtime.openvino import ops, ov, passes
from stillvoice_models.runtime.profiles import Profile
from stillvoice_models.speakers.graphs.onnx import read_graph
from stillvoice_models.speakers.model import CHUNK_SAMPLES, SpeakerModels


@dataclass(frozen=True)
class SegmentationGraph(Graph):
    """Samples [1, 1, 160000] to log-probabilities [1, 589, 7] of who speaks in each frame.

    The classes are nobody, each of three voices alone, and each pair of them.
    """

    models: SpeakerModels
    name = "speaker-segmentation"
    weight_count = 1_500_000

    def build(self, profile: Profile) -> ov.Model:
        graph = read_graph(self.models.segmentation)
        # The export asks whether there is one channel or several. There is one.
        (choice,) = (node for node in graph.get_ordered_ops() if node.get_type_name() == "If")
        (sinc,) = (n for n in choice.get_then_body().get_ordered_ops() if n.get_type_name() == "Convolution")
        filters = ops.constant(sinc.input_value(1).get_node().get_data().copy())
        filtered = ops.convolution(choice.input_value(1), filters, sinc.get_strides(), [0], [0], [1])
        choice.output(0).replace(filtered.output(0))
        graph.reshape([1, 1, CHUNK_SAMPLES])
        # What is left of the export's arithmetic on shapes becomes constants.
        folding = passes.Manager()
        folding.register_pass(passes.ConstantFolding())
        folding.run_passes(graph)
        return graph
