import pickle
import zipfile

import numpy as np
import pytest

from stillvoice_models.base.errors import ModelError
from stillvoice_models.checkpoints import torch_file
from stillvoice_models.store import managing
from tests.support.paths import ROOT
from tests.support.random_checkpoints import random_tensors, write_pt

DATA = ROOT / "tests/models/data"


@pytest.mark.parametrize("name", ["torch-zip.dat", "torch-legacy.dat"])
def test_files_saved_by_torch_are_read(name):
    saved = torch_file.load(DATA / name)
    assert (saved["dims"], saved["rate"], saved["notes"]) == ({"n_mels": 80}, 0.5, [None, True])
    grid = np.arange(12).reshape(3, 4)
    expected = dict.fromkeys(["plain", "half", "brain", "parameter"], grid)
    expected |= {"transposed": grid.T, "part": grid[1:, 1:3]}
    read = {name: tensor.read().tolist() for name, tensor in torch_file.tensors_in(saved).items()}
    assert read == {name: values.tolist() for name, values in expected.items()}


@pytest.mark.parametrize("protocol", [2, 4])
@pytest.mark.parametrize("zipped", [False, True])
def test_code_in_a_file_is_not_run(models, tmp_path, protocol, zipped):
    marker, path = tmp_path / "ran", tmp_path / "bad.pt"

    class Payload:
        def __reduce__(self):
            return open, (str(marker), "w")

    content = pickle.dumps({"model_state_dict": Payload()}, protocol)
    path.write_bytes(content)
    if zipped:
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("archive/data.pkl", content)
    with pytest.raises(ModelError, match="holds Python objects"):
        managing.import_model(path)
    assert not marker.exists()


def test_a_flipped_bit_or_a_cut_is_noticed(models, toy):
    tensors = random_tensors()
    path = write_pt(toy / "toy.pt", tensors)
    content = bytearray(path.read_bytes())
    content[content.index(tensors["encoder.conv1.weight"].tobytes())] ^= 1
    for damaged, message in (
        (content, "checksum"),
        (content[:50_000], "cut short"),
        (b"RIFF", "not a model"),
    ):
        path.write_bytes(damaged)
        with pytest.raises(ModelError, match=message):
            managing.import_model(path)


def test_another_kind_of_network_is_refused(models):
    with pytest.raises(ModelError, match="not a Whisper model"):
        managing.import_model(DATA / "torch-zip.dat")
