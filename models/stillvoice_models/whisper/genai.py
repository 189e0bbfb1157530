"""An optimum export run by Intel's own Whisper pipeline, OpenVINO GenAI. The window never uses it."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stillvoice_models.base.arrays import Floats
from stillvoice_models.base.errors import DeviceError, ModelError, Unusable, describe_os_error
from stillvoice_models.checkpoints.files import read_object
from stillvoice_models.family.abilities import Abilities
from stillvoice_models.runtime.openvino import core
from stillvoice_models.runtime.profiles import thread_limit

_GRAPHS = ("encoder_model", "decoder_model", "tokenizer", "detokenizer")
_FILES = (
    *(f"openvino_{graph}.{suffix}" for graph in _GRAPHS for suffix in ("xml", "bin")),
    *("config.json", "generation_config.json", "preprocessor_config.json"),
)
_REMEDY = "make one with `optimum-cli export openvino --model openai/whisper-small FOLDER`"


@dataclass(frozen=True)
class Export:
    folder: Path
    abilities: Abilities
    fingerprint: str
    #: The version of transformers that made it, or nothing.
    made_with: str
    encoder_layers: int


@dataclass(frozen=True)
class Generated:
    language: str
    #: Each word with its leading space, and its start and end in the audio.
    words: list[tuple[str, float, float]]


def read_export(path: str | Path) -> Export:  # untranslated
    folder = Path(path).expanduser().absolute()
    try:
        if not folder.is_dir():
            raise ModelError(
                f"The genai engine needs the folder of an OpenVINO export, not {path}; {_REMEDY}."
            )
        if missing := [name for name in _FILES if not (folder / name).is_file()]:
            raise ModelError(f"{path} is not a whole OpenVINO export, as it has no {missing[0]}; {_REMEDY}.")
        stamps = [
            (name, (folder / name).stat().st_size, (folder / name).stat().st_mtime_ns) for name in _FILES
        ]
        config, generation = (
            read_object(folder / name) for name in ("config.json", "generation_config.json")
        )
    except Unusable as error:
        raise ModelError(f"Can't use {path}. {error} Export the model again.") from error
    except OSError as error:
        raise ModelError(describe_os_error(f"Can't read {path}.", error)) from None
    if config.get("model_type") != "whisper":
        raise ModelError(f"{path} is not an export of a Whisper model; {_REMEDY}.")
    if (folder / "openvino_decoder_with_past_model.xml").exists():
        raise ModelError(f"{path} is a stateless export, which the genai engine can't run; {_REMEDY}.")
    if not generation.get("alignment_heads"):
        raise ModelError(
            f"{path} names no alignment heads, which the genai engine needs; use the static engine."
        )
    tokens = generation.get("lang_to_id") if generation.get("is_multilingual", True) else None
    languages = tuple(token.strip("<|>") for token in tokens) if isinstance(tokens, dict) else ()
    # Turbo and the distilled models, known by their shortened decoder, were not trained to translate.
    translates = bool(languages) and config.get("decoder_layers") == config.get("encoder_layers")
    abilities = Abilities(
        languages or ("en",), translates, takes_prompts=True, detects_language=bool(languages)
    )
    digest = hashlib.sha256(ascii((str(folder), stamps)).encode()).hexdigest()
    made_with = str(config.get("transformers_version", ""))
    layers = stated if isinstance(stated := config.get("encoder_layers"), int) else 0
    return Export(folder, abilities, f"genai-{digest[:16]}", made_with, layers)


def has_device(device: str) -> bool:
    return any(name.partition(".")[0] == device.upper() for name in core().available_devices)


class Pipeline:
    def __init__(self, export: Export, device: str, cache: Path, threads: int | None = None) -> None:
        self._genai = _import_genai()
        self._export = export
        self.device = device
        if device != "cpu" and not has_device(device):
            raise DeviceError(  # untranslated
                f"No {device.upper()} was found; run `stillvoice doctor`, or use the CPU."
            )
        # An accelerator takes minutes to compile what the CPU compiles in a second.
        settings = thread_limit(threads) if device == "cpu" else {"CACHE_DIR": str(cache)}
        try:
            self._pipeline = self._genai.WhisperPipeline(
                export.folder, device.upper(), word_timestamps=True, **settings
            )
        except (RuntimeError, ValueError) as error:
            raise self._failure("load", error) from error

    def count_tokens(self, text: str) -> int:
        tokens = self._pipeline.get_tokenizer().encode(f" {text}", add_special_tokens=False)
        return int(tokens.input_ids.size)

    def generate(
        self,
        samples: Floats,
        *,
        language: str | None,
        translate: bool,
        prompt: str,
        most_tokens: int,
        stop: Callable[[], bool],
    ) -> Generated:
        """Up to 30 s. No language means detection. `stop` is asked after each token."""
        settings: dict[str, Any] = {"word_timestamps": True, "max_new_tokens": most_tokens}
        # Without timestamps Whisper tends to stop at a window's first change of speaker.
        settings["return_timestamps"] = True
        if self._export.abilities.detects_language:
            settings["task"] = "translate" if translate else "transcribe"
            if language:
                settings["language"] = f"<|{language}|>"
        if prompt:
            settings["hotwords"] = prompt
        status = self._genai.StreamingStatus
        try:
            result = self._pipeline.generate(
                samples.tolist(), streamer=lambda _: status.CANCEL if stop() else status.RUNNING, **settings
            )
            words = [(word.word, word.start_ts, word.end_ts) for word in result.words or ()]
        except (RuntimeError, ValueError) as error:
            raise self._failure("run", error) from error
        return Generated(language or result.language or "en", words)

    def _failure(self, action: str, error: Exception) -> ModelError | DeviceError:  # untranslated
        # OpenVINO's messages start with source locations and end with the reason.
        reason = (str(error).strip().splitlines() or ["no reason given"])[-1].strip(" .")[:200]
        what = f"OpenVINO GenAI could not {action} {self._export.folder}"
        if self.device == "cpu":
            return ModelError(f"{what} ({reason}); export the model again, or use the static engine.")
        remedy = "use the CPU, or the static engine"
        if self.device == "npu" and self._export.made_with.startswith("4."):
            remedy = f"export the model again with transformers 5.4 or later, {remedy}"
        return DeviceError(f"{what} on the {self.device.upper()} ({reason}); {remedy}.")


def _import_genai() -> Any:  # untranslated
    """Late, since it is an extra, and so after `runtime` has switched OpenVINO's telemetry off."""
    try:
        import openvino_genai
    except ImportError as error:
        state = (
            "is not installed" if isinstance(error, ModuleNotFoundError) else "does not match this OpenVINO"
        )
        raise ModelError(f"OpenVINO GenAI {state}; run `pip install --upgrade openvino-genai`.") from error
    return openvino_genai
