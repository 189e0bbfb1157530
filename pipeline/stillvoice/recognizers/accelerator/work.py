"""What an accelerator can be made ready for: a model, and which of its graphs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from stillvoice.options import Options
from stillvoice.recognizers.recognizer import ModelRecognizer
from stillvoice_models.devices.discovery import Device
from stillvoice_models.devices.faults import FaultRecord
from stillvoice_models.speakers.model import SpeakerModels
from stillvoice_models.store.catalogue import SPEAKERS


@dataclass(frozen=True)
class ModelWork:
    name: str
    folder: Path
    fingerprint: str
    #: The recognizer's `trial_options`, which decide the graphs.
    options: Options

    @classmethod
    def of(cls, recognizer: ModelRecognizer, options: Options) -> Self:
        model = recognizer.model
        return cls(
            model.name, model.tokenizer_file.parent, model.fingerprint, recognizer.trial_options(options)
        )

    def record(self, device: Device) -> FaultRecord:
        return FaultRecord(device, self.name, self.fingerprint, beams=self.options.preset == "accurate")


@dataclass(frozen=True)
class SpeakerWork:
    models: SpeakerModels

    def record(self, device: Device) -> FaultRecord:
        return FaultRecord(device, SPEAKERS, self.models.fingerprint, beams=False)


Work = ModelWork | SpeakerWork
