"""The models that can be asked for by a short name, and how any model is listed. Quick to import."""

from dataclasses import dataclass

Heads = tuple[tuple[int, int], ...]
#: The `languages` of a model that knows no other.
ENGLISH = "English"
#: The v3 vocabulary added Cantonese.
_BEFORE_V3, _V3 = "99 languages", "100 languages"


@dataclass(frozen=True)
class Listing:
    name: str
    repository: str
    download_bytes: int
    languages: str
    translates: bool
    advice: str
    #: OpenAI's alignment heads, as "layer.head" pairs, for checkpoints that state no usable ones.
    heads: str = ""
    #: The longest audio that it was trained on.
    window_seconds: float = 30.0

    @property
    def alignment_heads(self) -> Heads:
        pairs = (pair.split(".") for pair in self.heads.split())
        return tuple((int(layer), int(head)) for layer, head in pairs)


@dataclass(frozen=True)
class Measured:
    """What a model costs and gains with the default preset. An error rate is None if it was not measured."""

    #: For an hour of speech, on the machine that docs/models.md names under "Choosing a model".
    seconds: float
    #: Word error rates in percent: on read English, and on the set of other languages.
    wer_english: float | None = None
    wer_other_languages: float | None = None


#: All that recommendations go by. From `benchmarks.speed` and `benchmarks.accuracy`.
MEASURED = {
    "tiny": Measured(78, 6.7),
    "base": Measured(99, 4.5, 22.0),
    "small": Measured(288, 3.0, 12.4),
    "large-v3-turbo": Measured(850, 2.0, 7.0),
}


@dataclass(frozen=True)
class PinnedFile:
    """A file on the hub of which only this one content will do."""

    repository: str
    revision: str
    path: str
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


@dataclass(frozen=True)
class ModelEntry:
    name: str
    #: Prepared in the store. One in the Hugging Face cache or in the bundle is not, yet needs no download.
    installed: bool
    #: Taken in the store; 0 unless installed.
    size_bytes: int
    #: Still to be downloaded, approximately; 0 if the model is on this computer.
    download_bytes: int
    languages: str
    translates: bool
    advice: str
    measured: Measured | None = None

    @property
    def english_only(self) -> bool:
        return self.languages == ENGLISH

    @property
    def available(self) -> bool:
        """Usable with no network."""
        return not self.download_bytes

    def lacks_language(self, code: str) -> bool:
        """As far as can be told without opening the model."""
        return code != "en" if self.english_only else code == "yue" and self.languages == _BEFORE_V3


def _openai(name: str, megabytes: int, advice: str, heads: str) -> Listing:
    english = name.endswith(".en")
    languages = ENGLISH if english else _V3 if "v3" in name else _BEFORE_V3
    repository = "openai/whisper-" + name.removesuffix("-v1")
    translates = not english and "turbo" not in name
    return Listing(name, repository, megabytes * 10**6, languages, translates, advice, heads)


def _distil(name: str, megabytes: int, advice: str) -> Listing:
    seconds = 30.0 if "v3" in name else 15.0
    return Listing(name, f"distil-whisper/{name}", megabytes * 10**6, ENGLISH, False, advice, "", seconds)


_LISTINGS = (
    _openai("tiny", 154, "Fastest and least accurate; for rough drafts.", "2.2 3.0 3.2 3.3 3.4 3.5"),
    _openai("tiny.en", 154, "Like tiny, a little better on English.", "1.0 2.0 2.5 3.0 3.1 3.2 3.3 3.4"),
    _openai("base", 293, "Quick on old laptops; fine for clear speech.", "3.1 4.2 4.3 4.7 5.1 5.2 5.4 5.6"),
    _openai("base.en", 293, "Like base, a little better on English.", "3.3 4.7 5.1 5.5 5.7"),
    _openai(
        "small",
        969,
        "The default: a good balance of speed and accuracy.",
        "5.3 5.9 8.0 8.4 8.7 8.8 9.0 9.7 9.9 10.5",
    ),
    _openai(
        "small.en",
        969,
        "Like small, for English alone.",
        "6.6 7.0 7.3 7.8 8.2 8.5 8.7 9.0 9.4 9.8 9.10 10.0 10.1 10.2 10.3 10.6 10.11 11.2 11.4",
    ),
    _openai("medium", 3058, "Slow; a good choice for translating.", "13.15 15.4 15.15 16.1 20.0 23.4"),
    _openai(
        "medium.en",
        3058,
        "Like medium, for English alone.",
        "11.4 14.1 14.12 14.14 15.4 16.0 16.4 16.9 17.12 17.14 18.7 18.10 18.15 20.0 20.3 20.9 20.14 21.12",
    ),
    _openai(
        "large-v1",
        6176,
        "The first large model; later ones are better.",
        "9.19 11.2 11.4 11.17 22.7 22.11 22.17 23.2 23.15",
    ),
    _openai(
        "large-v2",
        6176,
        "Very slow; worth trying where large-v3 invents text.",
        "10.12 13.17 16.11 16.12 16.13 17.15 17.16 18.4 18.11 18.19 19.11 21.2 21.3 22.3 22.9 22.12 "
        "23.5 23.7 23.13 25.5 26.1 26.12 27.15",
    ),
    _openai(
        "large-v3",
        3090,
        "The most accurate, and the slowest.",
        "7.0 10.17 12.18 13.12 16.1 17.14 19.11 21.4 24.1 25.6",
    ),
    _openai(
        "large-v3-turbo",
        1621,
        "Nearly as accurate as large-v3, and faster.",
        "2.4 2.11 3.3 3.6 3.11 3.14",
    ),
    _distil("distil-small.en", 335, "Close to small.en with a third of its decoder."),
    _distil("distil-medium.en", 791, "Close to medium.en with a far smaller decoder."),
    _distil("distil-large-v2", 1515, "Superseded by distil-large-v3.5."),
    _distil("distil-large-v3", 1516, "Close to large-v3 on English, and faster."),
    _distil("distil-large-v3.5", 3029, "The newest and most accurate distilled model."),
)

CATALOGUE = {listing.name: listing for listing in _LISTINGS}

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

_ALIASES = {
    "large": "large-v3",
    "turbo": "large-v3-turbo",
    **{listing.repository.lower(): listing.name for listing in _LISTINGS},
}

#: Signatures (see `store.weights.write`) that identify a model's own weights in any float checkpoint.
SIGNATURES = {
    "184f409b87added9ea01f19559dde909": "tiny",
    "53f89d77fb81a77fc2d11bc7cc315654": "base",
    "d5c9de0ab3f8010ac6cbb2395d449c65": "small",
}

#: The first half of the SHA-256 that OpenAI publishes for each of its .pt files.
OPENAI_FILES = {
    "65147644a518d12f04e32d6f3b26facc": "tiny",
    "d3dd57d32accea0b295c96e26691aa14": "tiny.en",
    "ed3a0b6b1c0edf879ad9b11b1af5a0e6": "base",
    "25a8566e1d0c1e2231d1c762132cd20e": "base.en",
    "9ecf779972d90ba49c06d968637d720d": "small",
    "f953ad0fd29cacd07d5a9eda5624af0f": "small.en",
    "345ae4da62f9b3d59415adc60127b97c": "medium",
    "d7440d1dc186f76616474e0ff0b3b6b8": "medium.en",
    "e4b87e7e0bf463eb8e6956e646f1e277": "large-v1",
    "81f7c96c852ee8fc832187b0132e569d": "large-v2",
    "e5b1a55b89c1367dacf97e3e19bfd829": "large-v3",
    "aff26ae408abcba5fbf8813c21e62b09": "large-v3-turbo",
}


def find(name: str) -> Listing | None:
    """The listing for a short name, an alias or a hub id, in any letter case."""
    return CATALOGUE.get(_ALIASES.get(name.lower(), name.lower()))
