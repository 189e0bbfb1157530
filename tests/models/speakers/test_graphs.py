import numpy as np
import pytest

from stillvoice.speakers.filter_bank import log_energies
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.openvino import core
from stillvoice_models.runtime.profiles import NPU, REFERENCE_CPU
from stillvoice_models.speakers.graphs.embedding import HeadGraph, TrunkGraph
from stillvoice_models.speakers.graphs.segmentation import SegmentationGraph
from stillvoice_models.speakers.model import SpeakerModels
from stillvoice_models.speakers.network import SpeakerNetwork, cpu_compiler
from tests.support.clips import clip_samples

pytestmark = pytest.mark.thorough


@pytest.fixture(scope="module")
def pair(speaker_model_files):
    return SpeakerModels(
        speaker_model_files / "model.onnx", speaker_model_files / "voxceleb_resnet34.onnx", "ab12"
    )


def as_published(path, values):
    graph = core().read_model(path.read_bytes())
    graph.reshape(list(values.shape))
    return core().compile_model(graph, "CPU", dict(REFERENCE_CPU.properties))(values)[0][0]


@pytest.mark.parametrize("kind", [SegmentationGraph, TrunkGraph, HeadGraph])
def test_an_npu_gets_nothing_dynamic(pair, kind):
    built = kind(pair).build(NPU)
    assert not built.is_dynamic()
    assert not {"If", "Loop", "ShapeOf"} & {node.get_type_name() for node in built.get_ops()}
    assert "ab12" in repr(kind(pair)) and "onnx" not in repr(kind(pair))


@pytest.mark.parametrize(("int8", "cosine"), [(False, 0.99999), (True, 0.985)])
def test_the_graphs_agree_with_the_published_models(pair, int8, cosine):
    network = SpeakerNetwork(pair, cpu_compiler() if int8 else Compiler(REFERENCE_CPU))
    samples = clip_samples("talk")
    expected = np.exp(as_published(pair.segmentation, samples[None, None, :160_000]))
    assert network.classes(samples[:160_000]) == pytest.approx(expected, abs=1e-3)

    energies = log_energies(samples, np.arange(1000))
    energies -= energies.mean(0)
    features, expected = network.features(energies), as_published(pair.embedding, energies[None])
    (embedding,) = network.embeddings(features.mean(0)[None], features.std(0, ddof=1)[None])
    assert embedding @ expected / np.linalg.norm(expected) > cosine
