"""Writes the two small files in data/ that show how torch itself saves. Needs torch."""

from collections import OrderedDict
from pathlib import Path

import torch

grid = torch.arange(12, dtype=torch.float32).reshape(3, 4)
state = OrderedDict(
    plain=grid,
    transposed=grid.T,
    part=grid[1:, 1:3],
    half=grid.half(),
    brain=grid.bfloat16(),
    parameter=torch.nn.Parameter(grid.double()),
    steps=torch.tensor(7),
)
state._metadata = {"": {"version": 1}}
for name, is_zip in (("torch-zip.dat", True), ("torch-legacy.dat", False)):
    saved = {"dims": {"n_mels": 80}, "rate": 0.5, "notes": [None, True], "model_state_dict": state}
    torch.save(saved, Path(__file__).with_name("data") / name, _use_new_zipfile_serialization=is_zip)
