from dataclasses import replace

import numpy as np
import pytest

from stillvoice_models.parakeet.network import Network
from stillvoice_models.runtime.compiler import Compiler
from stillvoice_models.runtime.profiles import REFERENCE_CPU
from stillvoice_models.store.opening import open_model
from tests.support.compiling import NotingCompiler
from tests.support.npu import PROFILES
from tests.support.random_parakeet import parakeet_tensors, write_parakeet

MEL = np.random.RandomState(0).randn(3000, 128).astype(np.float32)


@pytest.fixture
def network_for(random_parakeet):
    def make(profile):
        compiler = NotingCompiler(profile)
        return Network(compiler, open_model(random_parakeet), int8=False), compiler.history

    return make


@pytest.mark.thorough
def test_each_length_compiles_once_and_only_when_it_is_needed(network_for):
    network, compiled = network_for(REFERENCE_CPU)
    assert not compiled
    network.encode(MEL[:100])
    count = len(compiled)
    assert len(network.encode(MEL[:179])) == 23 and len(compiled) == count
    assert len(network.encode(MEL)) == 375 and len(compiled) > count
    assert len(set(compiled)) == len(compiled)
    with pytest.raises(ValueError, match="1 to 375 frames"):
        network.encode(np.concatenate([MEL, MEL[:9]]))


@pytest.mark.thorough
def test_an_npu_serves_every_length_with_two_graphs_and_the_same_result(network_for):
    (cpu, _), (npu, compiled) = network_for(REFERENCE_CPU), network_for(PROFILES["cpu"])
    for frames in (2, 377, 3000):
        assert np.allclose(npu.encode(MEL[:frames]), cpu.encode(MEL[:frames]), atol=0.03)
    assert compiled == npu.encoder_graphs(1) and len(compiled) == 2


@pytest.mark.thorough
@pytest.mark.parametrize("products", ["convolution", "matmul"])
def test_int8_products_stay_close_to_float32(tmp_path, products):
    tensors = parakeet_tensors()
    for name, values in tensors.items():
        if name.startswith("encoder.layers") and values.ndim > 1 and "depthwise" not in name:
            # Most of a trained row is far below its peak. Without VNNI, sums of even weights would clip.
            values[:, 0], values[:, 1] = 2 * np.abs(values).max(), 0
    model = open_model(write_parakeet(tmp_path / "bird", tensors))
    compiler = Compiler(replace(REFERENCE_CPU, int8_products=products))
    exact, quick = (Network(compiler, model, int8=int8) for int8 in (False, True))
    expected = exact.encode(MEL[:2500])
    assert 1e-4 < np.abs(quick.encode(MEL[:2500]) - expected).mean() < 0.05 * np.abs(expected).mean()
