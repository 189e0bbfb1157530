"""A document's own words, in its language."""

from collections.abc import Sequence
from functools import reduce

from stillvoice.errors import OptionError
from stillvoice.locales import ENGLISH, Locale, installed
from stillvoice.transcript.speaker_names import speaker_label
from stillvoice_models.base.phrases import phrase


def require_locale(name: str) -> None:
    if name != ENGLISH and name not in installed():
        raise OptionError(
            phrase(
                "Documents can't be written in {locale}; choose one of {choices}.",
                locale=repr(name),
                choices=installed(),
            )
        )


def speaker_in(locale: Locale, name: str) -> str:
    return locale.shown(speaker_label(name))


def with_commas(locale: Locale, items: Sequence[str]) -> str:
    return reduce(lambda a, b: locale.tr("{first}, {second}", first=a, second=b), items or [""])
