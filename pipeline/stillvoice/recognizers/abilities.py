"""What both engines make of a job's options."""

from collections.abc import Collection

from stillvoice.errors import OptionError
from stillvoice.options import Options
from stillvoice.text.languages import LANGUAGES


def require_abilities(options: Options, model: str, languages: Collection[str], *, translates: bool) -> None:
    if options.translate and not translates:
        why = "was not trained to translate" if len(languages) > 1 else "knows only English"
        raise OptionError(f"The model {model} {why}; translate with small, medium or large-v3.")
    for code in filter(None, (options.language, *options.candidates)):
        if code not in languages:
            raise OptionError(
                f"The model {model} does not know {LANGUAGES[code]}; choose another, such as large-v3."
            )


def previous_text(options: Options) -> str:
    """The glossary and the prompt, as the text that came before each window."""
    glossary = f"{', '.join(options.glossary)}." if options.glossary else ""
    return f"{glossary} {options.prompt.strip()}".strip()


def prompt_too_long(limit: int) -> OptionError:
    return OptionError(
        f"The glossary and prompt are longer than the {limit} tokens (about 60 names) that Whisper "
        "can take; keep only what this recording needs."
    )
