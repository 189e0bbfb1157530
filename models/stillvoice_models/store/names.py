"""What a user's model name refers to, and which folder of the store holds it."""

import difflib
import hashlib
import os
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from stillvoice_models.base.errors import ModelError
from stillvoice_models.base.phrases import phrase
from stillvoice_models.base.storage import home
from stillvoice_models.checkpoints import folders
from stillvoice_models.store import catalogue, hub_cache

MAX_NAME_LENGTH = 60

_HUB_ID = re.compile(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}(?<!\.)", re.ASCII)
# Two hyphens are kept for the store's own folders. Windows drops a final dot and reserves device names.
_PLAIN_NAME = re.compile(r"(?!.*--)(?!(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(\.|$))\w[\w.-]*(?<!\.)")
_FILE_SUFFIXES = (".pt", ".pth", ".bin", ".zip", ".safetensors")


@dataclass(frozen=True)
class Reference:
    """A model with neither `repository` nor `path` exists only if it was imported."""

    name: str
    folder_name: str
    repository: str | None = None
    path: Path | None = None
    catalogue_name: str | None = None

    @property
    def folder(self) -> Path:
        return store_folder() / self.folder_name

    @property
    def download_folder(self) -> Path:
        """Outlives a failure, so that the download can resume."""
        return store_folder() / ".downloads" / self.folder_name

    @property
    def label(self) -> str:
        return str(self.path or self.name)


def store_folder() -> Path:
    return home() / "models"


def resolve(name_or_path: str | Path) -> Reference:
    """Short names come before paths, so a stray folder called `small` changes nothing; write `./small`."""
    text = str(name_or_path)
    if not text.strip() or "\0" in text:
        raise ModelError(phrase("The model's name is empty or not text; see `stillvoice models list`."))
    named = _by_name(text)
    is_short = named and "/" not in text and (named.repository or _exists(named.folder))
    if named and is_short and not (isinstance(name_or_path, Path) and _exists(name_or_path)):
        return named
    located = of_path(name_or_path)
    if _exists(located.path) or _exists(located.folder):
        return located
    if named and named.repository:
        known = named.catalogue_name or _exists(named.folder) or hub_cache.snapshots(named.repository)
        # A mistyped path must not become a request to the hub.
        if known or not (isinstance(name_or_path, Path) or _exists(Path(text).parent)):
            return named
    if named and "/" not in text:
        raise unknown(text)
    raise no_such_path(text)


def no_such_path(path: str | Path) -> ModelError:
    return ModelError(phrase("There is no model file or folder {path}; check the path.", path=path))


def unknown(name: str) -> ModelError:
    if name.lower() == catalogue.AUTO:
        return ModelError(
            phrase("{name} is a choice among models; name one from `stillvoice models list`.", name=name)
        )
    close = difflib.get_close_matches(name.lower().removeprefix("whisper-"), catalogue.CATALOGUE, n=1)
    if close:
        return ModelError(
            phrase("There is no model called {name}; did you mean {model}?", name=name, model=close[0])
        )
    return ModelError(phrase("There is no model called {name}; see `stillvoice models list`.", name=name))


def of_path(given: str | Path) -> Reference:
    path = Path(os.path.abspath(os.path.expanduser(given)))  # noqa: PTH100, PTH111 (these never raise)
    if path.name in (*folders.WEIGHT_FILES, "config.json") and _exists(path.parent / "config.json"):
        path = path.parent
    name = path.stem if path.suffix.lower() in _FILE_SUFFIXES else path.name
    name = name.encode(errors="replace").decode()
    return Reference(name, f"path--{_digest(os.path.normcase(path))}", path=path)


def for_import(name: str) -> Reference:
    if name.lower() == catalogue.AUTO:
        raise ModelError(
            phrase("{name} stands for the automatic choice; import the model under another name.", name=name)
        )
    if reference := _by_name(name):
        return reference
    raise ModelError(
        phrase(
            "{name} can't name a model; use up to {limit} letters, digits, dots and single hyphens, "
            "and no name that Windows reserves.",
            name=repr(name),
            limit=MAX_NAME_LENGTH,
        )
    )


def suggest(text: str, catalogue_name: str | None) -> str:
    """A valid name for an import. Only a catalogue model's own weights take its name unasked."""
    if catalogue_name:
        return catalogue_name
    if "/" in text and _by_name(text) and not catalogue.find(text):
        return text
    slug = re.sub(r"(?:[^\w.]|-)+", "-", _folded(text))[: MAX_NAME_LENGTH - 9].strip(".-")
    for name in (slug, f"{slug.replace('.', '-')}-imported"):
        if _by_name(name) and not catalogue.find(name) and name != catalogue.AUTO:
            return name
    return "imported"


def _by_name(text: str) -> Reference | None:
    if listing := catalogue.find(text):
        return Reference(listing.name, listing.name, listing.repository, catalogue_name=listing.name)
    if text.lower().endswith(_FILE_SUFFIXES):
        return None
    if _HUB_ID.fullmatch(text):
        return Reference(text, f"hub--{text.lower().split('/')[1][:30]}-{_digest(text.lower())}", text)
    name = _folded(text)
    return Reference(name, name) if len(name) <= MAX_NAME_LENGTH and _PLAIN_NAME.fullmatch(name) else None


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.lower())


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:12]


def _exists(path: Path | None) -> bool:
    return path is not None and os.path.exists(path)  # noqa: PTH110 (Path.exists raises on over-long names)
