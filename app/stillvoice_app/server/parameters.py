"""What the fields of a request mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from stillvoice import OptionError, Options
from stillvoice.text.languages import language_code
from stillvoice_app.server.form import Form
from stillvoice_app.server.refusals import Refusal

FORMATS = ("json", "text", "srt", "vtt", "verbose_json", "diarized_json")
_OPENAI_MODEL = re.compile(r"whisper-1|gpt-(4o-(mini-)?)?transcribe(-diarize)?(-\d{4}-\d\d-\d\d)?")


@dataclass(frozen=True)
class Parameters:
    options: Options
    format: str
    stream: bool
    #: "word", "segment" or both.
    granularities: Sequence[str]
    logprobs: bool


def require_model(name: str, served: str) -> None:
    if name.lower() != served.lower() and not _OPENAI_MODEL.fullmatch(name.lower()):
        message = f"The model {name[:80]!r} is not served here; ask for {served} or whisper-1."
        raise Refusal(404, message, "model", "model_not_found")


def parameters_of(form: Form, served: str, translate: bool) -> Parameters:
    require_model(form.last("model", served), served)
    _check_temperature(form.last("temperature", "0"))
    format = _choices(form, "response_format", FORMATS, "json")[-1]
    stream = _choices(form, "stream", ("true", "false", "1", "0"), "false")[-1] in ("true", "1")
    granularities = _choices(form, "timestamp_granularities", ("word", "segment"), "segment")
    if stream and format in ("srt", "vtt"):
        raise Refusal(400, "Subtitles can't be streamed; leave out stream, or ask for json.", "stream")
    if "word" in granularities and format != "verbose_json":
        message = "Only verbose_json has the times of words; set response_format to it."
        raise Refusal(400, message, "timestamp_granularities")
    options = Options(
        language=(_languages(form, "language") or ["auto"])[-1],
        candidates=_languages(form, "languages"),
        translate=translate,
        prompt=form.last("prompt"),
        glossary=form.fields["keywords"],
        speakers="auto" if format == "diarized_json" else "off",
        known_voices=False,
    )
    return Parameters(options, format, stream, granularities, "logprobs" in form.fields["include"])


def _choices(form: Form, name: str, allowed: Sequence[str], default: str) -> list[str]:
    values = [value.lower() for value in form.fields[name]]
    for value in values:
        if value not in allowed:
            raise Refusal(400, f"Unknown {name} {value[:40]!r}; choose one of {', '.join(allowed)}.", name)
    return values or [default]


def _languages(form: Form, name: str) -> list[str]:
    try:
        return [language_code(value) for value in form.fields[name] if value.lower() != "auto"]
    except OptionError as error:
        raise Refusal(400, str(error), name) from None


def _check_temperature(text: str) -> None:
    """It has no effect: the engine raises the temperature itself where a window needs it."""
    try:
        is_valid = 0 <= float(text) <= 1
    except ValueError:
        is_valid = False
    if not is_valid:
        raise Refusal(400, f"The temperature can't be {text[:40]!r}; give one from 0 to 1.", "temperature")
