"""Whisper's part of the catalogue. Quick to import."""

from dataclasses import dataclass

from stillvoice_models.base.phrases import phrase
from stillvoice_models.family.abilities import Abilities
from stillvoice_models.family.listing import Listing, Measured

#: (decoder layer, head) pairs.
Heads = tuple[tuple[int, int], ...]

_CODES = """
    en zh de es ru ko fr ja pt tr pl ca nl ar sv it id hi fi vi he uk el ms cs ro da hu ta no th ur hr bg lt
    la mi ml cy sk te fa lv bn sr az sl kn et mk br eu is hy ne mn bs kk sq sw gl mr pa si km sn yo so af oc
    ka be tg sd gu am yi lo uz fo ht ps tk nn mt sa lb my bo tl mg as tt haw ln ha ba jw su yue
"""
#: In the order of their tokens. The v3 vocabulary added the last, Cantonese.
V3_LANGUAGES = tuple(_CODES.split())
OLDER_LANGUAGES = V3_LANGUAGES[:-1]
ENGLISH = ("en",)


@dataclass(frozen=True)
class WhisperListing(Listing):
    #: OpenAI's, for checkpoints that state no usable ones.
    alignment_heads: Heads = ()
    #: The longest audio that it was trained on.
    window_seconds: float = 30.0


def whisper_abilities(languages: tuple[str, ...], translates: bool, rank: int) -> Abilities:
    detects = languages != ENGLISH
    return Abilities(
        languages, translates, takes_prompts=True, aligns=True, detects_language=detects, rank=rank
    )


#: All that recommendations go by. From docs/performance.md and docs/accuracy.md.
_MEASURED = {
    "tiny": Measured(34, 6.7),
    "base": Measured(65, 4.5, 22.0),
    "small": Measured(114, 3.0, 12.4),
    "large-v3-turbo": Measured(349, 2.0, 7.0),
}
_ALIASES = {"large-v3": ("large",), "large-v3-turbo": ("turbo",)}
_SIGNATURES = {
    "tiny": "184f409b87added9ea01f19559dde909",
    "base": "53f89d77fb81a77fc2d11bc7cc315654",
    "small": "d5c9de0ab3f8010ac6cbb2395d449c65",
}
#: OpenAI's alignment heads, as "layer.head".
_HEADS = {
    "tiny": "2.2 3.0 3.2 3.3 3.4 3.5",
    "tiny.en": "1.0 2.0 2.5 3.0 3.1 3.2 3.3 3.4",
    "base": "3.1 4.2 4.3 4.7 5.1 5.2 5.4 5.6",
    "base.en": "3.3 4.7 5.1 5.5 5.7",
    "small": "5.3 5.9 8.0 8.4 8.7 8.8 9.0 9.7 9.9 10.5",
    "small.en": "6.6 7.0 7.3 7.8 8.2 8.5 8.7 9.0 9.4 9.8 9.10 10.0 10.1 10.2 10.3 10.6 10.11 11.2 11.4",
    "medium": "13.15 15.4 15.15 16.1 20.0 23.4",
    "medium.en": "11.4 14.1 14.12 14.14 15.4 16.0 16.4 16.9 17.12 17.14 18.7 18.10 18.15 20.0 20.3 20.9 "
    "20.14 21.12",
    "large-v1": "9.19 11.2 11.4 11.17 22.7 22.11 22.17 23.2 23.15",
    "large-v2": "10.12 13.17 16.11 16.12 16.13 17.15 17.16 18.4 18.11 18.19 19.11 21.2 21.3 22.3 22.9 "
    "22.12 23.5 23.7 23.13 25.5 26.1 26.12 27.15",
    "large-v3": "7.0 10.17 12.18 13.12 16.1 17.14 19.11 21.4 24.1 25.6",
    "large-v3-turbo": "2.4 2.11 3.3 3.6 3.11 3.14",
}
#: From the checksums that OpenAI publishes for its .pt files.
_FILE_DIGESTS = {
    "tiny": "65147644a518d12f04e32d6f3b26facc",
    "tiny.en": "d3dd57d32accea0b295c96e26691aa14",
    "base": "ed3a0b6b1c0edf879ad9b11b1af5a0e6",
    "base.en": "25a8566e1d0c1e2231d1c762132cd20e",
    "small": "9ecf779972d90ba49c06d968637d720d",
    "small.en": "f953ad0fd29cacd07d5a9eda5624af0f",
    "medium": "345ae4da62f9b3d59415adc60127b97c",
    "medium.en": "d7440d1dc186f76616474e0ff0b3b6b8",
    "large-v1": "e4b87e7e0bf463eb8e6956e646f1e277",
    "large-v2": "81f7c96c852ee8fc832187b0132e569d",
    "large-v3": "e5b1a55b89c1367dacf97e3e19bfd829",
    "large-v3-turbo": "aff26ae408abcba5fbf8813c21e62b09",
}


def _openai(name: str, megabytes: int, rank: int, advice: str) -> WhisperListing:
    languages = ENGLISH if name.endswith(".en") else V3_LANGUAGES if "v3" in name else OLDER_LANGUAGES
    pairs = (pair.split(".") for pair in _HEADS[name].split())
    return WhisperListing(
        name,
        "openai/whisper-" + name.removesuffix("-v1"),
        megabytes * 10**6,
        whisper_abilities(languages, languages != ENGLISH and "turbo" not in name, rank),
        advice,
        aliases=_ALIASES.get(name, ()),
        measured=_MEASURED.get(name),
        signature=_SIGNATURES.get(name),
        file_digest=_FILE_DIGESTS.get(name),
        alignment_heads=tuple((int(layer), int(head)) for layer, head in pairs),
    )


def _distil(name: str, megabytes: int, rank: int, advice: str) -> WhisperListing:
    abilities = whisper_abilities(ENGLISH, False, rank)
    seconds = 30.0 if "v3" in name else 15.0
    return WhisperListing(
        name, f"distil-whisper/{name}", megabytes * 10**6, abilities, advice, window_seconds=seconds
    )


_LISTINGS = (
    _openai("tiny", 154, 39, phrase("Fastest and least accurate; for rough drafts.")),
    _openai("tiny.en", 154, 39, phrase("Like tiny, a little better on English.")),
    _openai("base", 293, 74, phrase("Quick on old laptops; fine for clear speech.")),
    _openai("base.en", 293, 74, phrase("Like base, a little better on English.")),
    _openai("small", 969, 244, phrase("A good balance of speed and accuracy, in any language.")),
    _openai("small.en", 969, 244, phrase("Like small, for English alone.")),
    _openai("medium", 3058, 769, phrase("Slow; a good choice for translating.")),
    _openai("medium.en", 3058, 769, phrase("Like medium, for English alone.")),
    _openai("large-v1", 6176, 1550, phrase("The first large model; later ones are better.")),
    _openai("large-v2", 6176, 1550, phrase("Very slow; worth trying where large-v3 invents text.")),
    _openai("large-v3", 3090, 1550, phrase("The most accurate, and the slowest.")),
    _openai("large-v3-turbo", 1621, 809, phrase("Nearly as accurate as large-v3, and faster.")),
    _distil("distil-small.en", 335, 122, phrase("Close to small.en with a third of its decoder.")),
    _distil("distil-medium.en", 791, 384, phrase("Close to medium.en with a far smaller decoder.")),
    _distil("distil-large-v2", 1515, 775, phrase("Superseded by distil-large-v3.5.")),
    _distil("distil-large-v3", 1516, 775, phrase("Close to large-v3 on English, and faster.")),
    _distil("distil-large-v3.5", 3029, 775, phrase("The newest and most accurate distilled model.")),
)

LISTINGS = {listing.name: listing for listing in _LISTINGS}
