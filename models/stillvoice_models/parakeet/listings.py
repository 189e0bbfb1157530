"""Parakeet's part of the catalogue. Quick to import."""

from stillvoice_models.base.phrases import phrase
from stillvoice_models.family.abilities import Abilities
from stillvoice_models.family.listing import Listing, Measured, PinnedFile

#: Its rank is above that of each Whisper that it comes within a point of. docs/models.md has the figures.
_RANKS = {
    1600: "bg de en es et fr it lt mt pt sk uk",
    1000: "cs hr hu ru",
    790: "da fi lv nl pl ro sl",
    500: "sv",
    150: "el",
}
_LANGUAGE_RANKS = {code: rank for rank, codes in _RANKS.items() for code in codes.split()}
MULTILINGUAL = Abilities(tuple(_LANGUAGE_RANKS), rank=809, language_ranks=tuple(_LANGUAGE_RANKS.items()))

_REPOSITORY = "nvidia/parakeet-tdt-0.6b-v3"
_REVISION = "541d1f99c6b0c3cd0b11a95167540bb8edefd82b"
_FILES = (
    ("config.json", 1153, "e747b85e1bdfd300c8b8ac63bac8dd5221f8fe9bc275b48d06c735fcd6971b6e"),
    ("tokenizer.json", 1_159_960, "bd321b096832a3f270bd3b2a88823957920f1a5c5ada71114a26ea729d0cbe91"),
    ("model.safetensors", 2_508_311_120, "3a2026366188c8c68598edbbff92f8d11590a08e0ae2e6775544e7b07d6a5e11"),
)

LISTINGS = {
    "parakeet": Listing(
        "parakeet",
        _REPOSITORY,
        sum(size for _, size, _ in _FILES),
        MULTILINGUAL,
        phrase("About as accurate as turbo and much faster; for European languages."),
        aliases=("parakeet-tdt-0.6b-v3",),
        measured=Measured(104, 2.5),
        pinned=tuple(PinnedFile(_REPOSITORY, _REVISION, *file) for file in _FILES),
        signature="a87108e4c80143bc67eafff2b16591a3",
    )
}
