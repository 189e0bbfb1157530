"""Checks a job's options against what a model can do."""

from stillvoice.errors import OptionError
from stillvoice.options import Options
from stillvoice.text.languages import language_name
from stillvoice_models.base.phrases import phrase, sentences
from stillvoice_models.family.abilities import Abilities


def is_able(options: Options, abilities: Abilities) -> bool:
    try:
        require_abilities(options, "", abilities)
    except OptionError:
        return False
    return True


def require_abilities(options: Options, model: str, abilities: Abilities) -> None:
    if options.translate and not abilities.translates:
        why = (
            phrase("The model {model} knows only English.", model=model)
            if abilities.english_only
            else phrase("The model {model} was not trained to translate.", model=model)
        )
        # Translators: small, medium and large-v3 are names of models.
        raise OptionError(sentences(why, phrase("Translate with small, medium or large-v3.")))
    if options.prompt.strip() and not abilities.takes_prompts:
        raise OptionError(
            # Translators: small is the name of a model.
            phrase(
                "The model {model} takes no prompt; put names in the glossary, or choose small.", model=model
            )
        )
    if code := abilities.missing_language((options.language, *options.candidates)):
        raise OptionError(
            phrase(
                "The model {model} does not know {language}; choose another, such as large-v3.",
                model=model,
                language=language_name(code),
            )
        )
