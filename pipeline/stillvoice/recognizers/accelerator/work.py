"""What an accelerator can be made ready for: a model, and which of its graphs."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

from stillvoice.recognizers.accelerator.required_graphs import RequiredGraphs
from stillvoice_models.devices.discovery import Device
from stillvoice_models.devices.faults import FaultRecord
from stillvoice_models.speakers.model import SpeakerModels
from stillvoice_models.store.catalogue import SPEAKERS
from stillvoice_models.whisper.model import Model


@dataclass(frozen=True)
class WhisperWork:
    subject: ClassVar = "The model is"

    name: str
    folder: Path
    fingerprint: str
    required: RequiredGraphs

    @classmethod
    def of(cls, model: Model, required: RequiredGraphs) -> Self:
        return cls(model.name, model.tokenizer_file.parent, model.fingerprint, required)

    def record(self, device: Device) -> FaultRecord:
        return FaultRecord(device, self.name, self.fingerprint, beams=self.required.beams)


@dataclass(frozen=True)
class SpeakerWork:
    subject: ClassVar = "The speaker models are"

    models: SpeakerModels

    def record(self, device: Device) -> FaultRecord:
        return FaultRecord(device, SPEAKERS, self.models.fingerprint, beams=False)


Work = WhisperWork | SpeakerWork
