"""Checks a job's options against what a model can do."""

from stillvoice.errors import OptionError
from stillvoice.options import Options
from stillvoice.text.languages import LANGUAGES
from stillvoice_models.family.abilities import Abilities


def is_able(options: Options, abilities: Abilities) -> bool:
    try:
        require_abilities(options, "", abilities)
    except OptionError:
        return False
    return True


def require_abilities(options: Options, model: str, abilities: Abilities) -> None:
    if options.translate and not abilities.translates:
        why = "knows only English" if abilities.english_only else "was not trained to translate"
        raise OptionError(f"The model {model} {why}; translate with small, medium or large-v3.")
    if options.prompt.strip() and not abilities.takes_prompts:
        raise OptionError(f"The model {model} takes no prompt; put names in the glossary, or choose small.")
    if code := abilities.missing_language((options.language, *options.candidates)):
        raise OptionError(
            f"The model {model} does not know {LANGUAGES[code]}; choose another, such as large-v3."
        )
