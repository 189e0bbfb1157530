"""Nobody waits for a compile that their OpenVINO is not known to finish."""

from dataclasses import replace
from unittest.mock import Mock

import pytest

from stillvoice.recognizers.accelerator.failures import Declined, failure_of
from stillvoice.recognizers.accelerator.preparation import Preparation
from stillvoice_models.devices import discovery, old_compiler
from stillvoice_models.devices.faults import FaultRecord
from stillvoice_models.store.opening import open_model
from stillvoice_models.whisper.graphs.encoder import EncoderGraph
from tests.support.npu import PROFILES

OLD, NEW = "2026.4.1-22980-0123abcd-releases/2026/4", "2026.5.1-23450-0123abcd-releases/2026/5"


def encoder(layers):
    tiny = open_model("tiny")
    return EncoderGraph(replace(tiny, dimensions=replace(tiny.dimensions, encoder_layers=layers)))


@pytest.mark.parametrize(
    ("version", "device", "layers", "starts"),
    [
        (OLD, "npu", 32, False),
        (OLD, "npu", 12, True),
        (OLD, "gpu", 32, True),
        (NEW, "npu", 32, True),
        ("2027.0.0", "npu", 32, True),
    ],
)
def test_only_a_large_encoder_needs_the_newer_compiler(monkeypatch, version, device, layers, starts):
    monkeypatch.setattr(discovery, "openvino_version", lambda: version)
    assert (old_compiler.objection(device, [encoder(layers)]) is None) == starts


def test_it_is_declined_at_once_even_by_name_and_counts_as_no_fault(monkeypatch):
    monkeypatch.setattr(discovery, "openvino_version", lambda: OLD)
    device = discovery.Device(PROFILES["cpu"], "Stand-in")
    record = FaultRecord(device, "turbo", "f1", beams=False)
    with pytest.raises(Declined, match="upgrade openvino") as raised:
        Preparation(Mock(), device).make_ready([encoder(32)], None, record, insist=True)
    assert not failure_of(raised.value, "npu").new
