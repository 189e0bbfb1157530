"""How a family describes a model for the catalogue."""

from dataclasses import dataclass

from stillvoice_models.family.abilities import Abilities


@dataclass(frozen=True)
class Measured:
    """What a model costs and gains with the default preset. An error rate is None if it was not measured."""

    #: For an hour of speech, on the machine that docs/models.md names under "Choosing a model".
    seconds: float
    #: Word error rates in percent: on read English, and on the set of other languages.
    wer_english: float | None = None
    wer_other_languages: float | None = None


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
class Listing:
    name: str
    repository: str
    download_bytes: int
    abilities: Abilities
    advice: str
    aliases: tuple[str, ...] = ()
    measured: Measured | None = None
    #: The files to download. Without any, the repository's main branch is taken.
    pinned: tuple[PinnedFile, ...] = ()
    #: Recognises the model's own weights in any float checkpoint. `store.weights.write` returns it.
    signature: str | None = None
    #: Recognises a checkpoint that is one file: the first half of its SHA-256.
    file_digest: str | None = None
