"""Writes a checkpoint of large-v3-turbo's dimensions with random weights (1.6 GB), for the NPU compiler.

python -m tests.models.make_random_turbo FOLDER
"""

import sys
from pathlib import Path

from stillvoice_models.store.opening import open_model
from stillvoice_models.whisper.checkpoints.architecture import Architecture
from stillvoice_models.whisper.model import Dimensions
from tests.support.random_checkpoints import write_folder

TURBO = Architecture(Dimensions(128, 1280, 51866, 32, 20, 4, 20), 5120, 5120)

if __name__ == "__main__":
    tokenizer = open_model("tiny").tokenizer_file.read_bytes()
    write_folder(Path(sys.argv[1]), TURBO, kind="F16", tokenizer=tokenizer)
