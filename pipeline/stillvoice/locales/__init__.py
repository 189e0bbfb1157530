"""Stillvoice's own words in other languages. The build compiles each `.po` file here to a `.mo` file."""

import gettext
from collections.abc import Mapping
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from stillvoice_models.base.phrases import Phrase, Value, as_value, fill

if TYPE_CHECKING:
    from icu4py.messageformat import MessageFormat

FOLDER = Path(__file__).parent
ENGLISH = "en"
#: A translation is at most so many times as long as its English, and a file's name longer.
#: Beyond that its values came from a damaged file, and could double at each level.
_MOST_GROWTH, _LONGEST_NAME = 10, 255


def installed() -> list[str]:
    return [ENGLISH, *sorted(path.stem for path in FOLDER.glob("*.mo"))]


class _Untranslated(gettext.NullTranslations):
    def gettext(self, message: str) -> str:
        return ""

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return ""

    def pgettext(self, context: str, message: str) -> str:
        return ""


class Locale:
    """`name` is one of `installed()`. Numbers and dates are written as in `region`, such as de_CH."""

    def __init__(self, name: str = ENGLISH, region: str = "") -> None:
        self.name, self.region = name, region or name
        self._words: gettext.NullTranslations = _Untranslated()
        if name != ENGLISH:
            with (FOLDER / f"{name}.mo").open("rb") as file:
                self._words = gettext.GNUTranslations(file)
            self._words.add_fallback(_Untranslated())

    def tr(self, template: str, /, **values: object) -> str:
        return self._fill(self._words.gettext(template) or template, values)

    def trn(self, one: str, several: str, count: int, /, **values: object) -> str:
        template = self._words.ngettext(one, several, count) or (one if count == 1 else several)
        return self._fill(template, {"count": count, **values})

    def trc(self, context: str, template: str, /, **values: object) -> str:
        """For English words that other languages tell apart, such as "Record" the button and the page."""
        return self._fill(self._words.pgettext(context, template) or template, values)

    def shown(self, text: str) -> str:
        """A phrase in this language. Other text, and a phrase that is no longer known, stay as they are."""
        if not isinstance(text, Phrase) or not text.template:
            return text
        count = text.values.get("count")
        try:
            if isinstance(count, int):
                template = self._words.ngettext(text.template, "", count)
            else:
                template = self._words.gettext(text.template)
            said = template and self._fill(template, text.values)
        except (KeyError, RecursionError):  # It was stored with other values.
            said = ""
        is_sound = said.strip() and len(said) <= _MOST_GROWTH * len(text) + _LONGEST_NAME
        return said if is_sound else str.__str__(text)

    def number(self, value: float, skeleton: str = "") -> str:
        """`skeleton` is ICU's, such as ".0" for one decimal, or "unit/megabyte"."""
        style = f",::{skeleton}" if skeleton else ""
        return _format(f"{{value,number{style}}}", self.region).format({"value": value})

    def date(self, day: date | datetime, skeleton: str = "yMMMMd") -> str:
        return _format(f"{{value,date,::{skeleton}}}", self.region).format({"value": day})

    def _fill(self, template: str, values: Mapping[str, object]) -> str:
        return fill(template, {name: self._word(as_value(value)) for name, value in values.items()}, str)

    def _word(self, value: Value) -> str:
        if isinstance(value, tuple):
            between = self.tr("{first}, {second}", first="", second="")
            return between.join(map(self.shown, value))
        if isinstance(value, str):
            return self.shown(value)
        if isinstance(value, int):
            # ICU takes 15 ms to load, and small numbers need none of it.
            return str(value) if 0 <= value < 1000 else self.number(value)
        return self.number(value, ".0##")


@cache
def _format(pattern: str, region: str) -> "MessageFormat":
    from icu4py.messageformat import MessageFormat

    return MessageFormat(pattern, region)
