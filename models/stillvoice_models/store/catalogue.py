"""The models that can be asked for by a short name, and how any model is listed. Quick to import."""

from dataclasses import dataclass

from stillvoice_models import registry
from stillvoice_models.family.abilities import Abilities
from stillvoice_models.family.listing import Listing, Measured, PinnedFile

CATALOGUE = registry.listings()
#: Stands for a choice among the installed models, so no model may be called this.
AUTO = "auto"
#: What the automatic choice downloads on a computer that has no model.
FIRST_MODEL = "small"
#: Comes with each model that can't tell the language itself.
DETECTOR = "tiny"

#: The name under which the two speaker models are listed, downloaded, packed and removed.
SPEAKERS = "speakers"
#: For segmentation, and for embeddings.
SPEAKER_FILES = (
    PinnedFile(
        "onnx-community/pyannote-segmentation-3.0",
        "733a93b6473d019a773298e08cefa686894b1854",
        "onnx/model.onnx",
        5_986_908,
        "057ee564753071c0b09b5b611648b50ac188d50846bff5f01e9f7bbf1591ea25",
    ),
    PinnedFile(
        "Wespeaker/wespeaker-voxceleb-resnet34",
        "ff1ac5bca8ef11e90662b879aa923979e0bd277b",
        "voxceleb_resnet34.onnx",
        26_534_127,
        "9fea6516d7ad6bf0a76c7689f5a49b65d330fad6dde96c91bb4435ffbfe056a1",
    ),
)

_BY_ANY_NAME = {
    name.lower(): listing
    for listing in CATALOGUE.values()
    for name in (listing.name, listing.repository, *listing.aliases)
}


@dataclass(frozen=True)
class ModelEntry:
    name: str
    #: Prepared in the store. One in the Hugging Face cache or in the bundle is not, yet needs no download.
    installed: bool
    #: Taken in the store; 0 unless installed.
    size_bytes: int
    #: Still to be downloaded, approximately; 0 if the model is on this computer.
    download_bytes: int
    abilities: Abilities
    advice: str
    measured: Measured | None = None
    #: Prepared inside the program.
    bundled: bool = False

    @property
    def available(self) -> bool:
        """Usable with no network."""
        return not self.download_bytes


def find(name: str) -> Listing | None:
    """The listing for a short name, an alias or a hub id, in any letter case."""
    return _BY_ANY_NAME.get(name.lower())
