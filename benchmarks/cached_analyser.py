"""The speaker models, which hear each block of sound only once."""

import hashlib
import pickle

from benchmarks.cache import building, cache_folder
from stillvoice.speakers.analysis import NetworkAnalyser
from stillvoice.speakers.blocks import Block, BlockResult
from stillvoice_models.base.progress import Monitor
from stillvoice_models.runtime.inference import Check
from stillvoice_models.speakers.network import SpeakerNetwork, cpu_compiler
from stillvoice_models.store.speaker_models import open_speaker_models


class CachedAnalyser(NetworkAnalyser):
    def __init__(self) -> None:
        self.models = open_speaker_models(download=False, monitor=Monitor())
        super().__init__(SpeakerNetwork(self.models, cpu_compiler()))

    def analyse(self, block: Block, check: Check) -> BlockResult:
        key = block.samples.tobytes() + f"{block.index} {self.fingerprint}".encode()
        path = cache_folder("voices") / hashlib.sha256(key).hexdigest()[:24]
        if not path.exists():
            with building(path) as partial:
                partial.write_bytes(pickle.dumps(super().analyse(block, check)))
        return pickle.loads(path.read_bytes())
