"""The files in a model's folder, as transformers or optimum saves them."""

from pathlib import Path

from stillvoice_models.base.errors import Unusable
from stillvoice_models.base.phrases import phrase
from stillvoice_models.checkpoints import files, safetensors, torch_file
from stillvoice_models.checkpoints.tensors import LazyTensor

#: In order of preference.
WEIGHT_FILES = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)
OPTIMUM_FILES = [
    f"openvino_{part}_model.{kind}" for part in ("encoder", "decoder") for kind in ("xml", "bin")
]
#: What transformers saved before it had tokenizer.json.
OLDER_TOKENIZER_FILES = ("vocab.json", "merges.txt", "added_tokens.json")


def has_weights(folder: Path) -> bool:
    return any((folder / name).is_file() for name in WEIGHT_FILES)


def has_tokenizer(folder: Path) -> bool:
    return (folder / "tokenizer.json").is_file() or all(
        (folder / name).is_file() for name in OLDER_TOKENIZER_FILES
    )


def is_optimum_export(path: str | Path) -> bool:
    """Whether `path` is a folder written by `optimum-cli export openvino` for a speech model."""
    try:
        return all(Path(path, f"openvino_{part}_model.xml").is_file() for part in ("encoder", "decoder"))
    except OSError:
        return False


def read_tensors(folder: Path) -> dict[str, LazyTensor]:
    tensors: dict[str, LazyTensor] = {}
    for path in weight_files(folder):
        if path.suffix == ".safetensors":
            tensors |= safetensors.read_tensors(path)
        else:
            tensors |= torch_file.tensors_in(torch_file.load(path))
    return tensors


def no_weights() -> Unusable:
    return Unusable(phrase("The model has no model.safetensors or pytorch_model.bin."))


def weight_files(folder: Path) -> list[Path]:
    chosen = next((folder / name for name in WEIGHT_FILES if (folder / name).is_file()), None)
    if chosen is None:
        raise no_weights()
    if chosen.suffix != ".json":
        return [chosen]
    shards = [folder / name for name in shard_names(chosen)]
    for shard in shards:
        if not shard.is_file():
            raise files.missing(shard.name)
    return shards


def shard_names(index: Path) -> list[str]:
    shards = set(
        files.checked(files.read_object(index).get("weight_map"), dict[str, str], index.name).values()
    )
    if any(not name.strip(". ") or not name.isprintable() or set(name) & set("/\\:") for name in shards):
        raise files.malformed("its list of shards points outside its folder")
    return sorted(shards)
