"""The NPU's profile on hardware that every computer has."""

from dataclasses import replace

from stillvoice_models.runtime.profiles import NPU, REFERENCE_CPU

PROFILES = {
    "cpu": replace(
        NPU,
        plugin="CPU",
        properties=REFERENCE_CPU.properties,
        decoder_properties=REFERENCE_CPU.decoder_properties,
    ),
    "npuw": replace(
        NPU, properties={"NPU_USE_NPUW": "YES", "NPUW_DEVICES": "CPU", "NPUW_ONLINE_PIPELINE": "NONE"}
    ),
}
