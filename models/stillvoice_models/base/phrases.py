"""English text that keeps its template and values, so that it can be shown in another language later."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from numbers import Integral, Real
from typing import Any, Self

#: Text may be a phrase itself. Several texts are shown with commas between them.
Value = str | int | float | tuple[str, ...]
PLACEHOLDER = re.compile(r"\{(\w+)\}")
#: Of stored values within values. Far deeper ones could not be pickled or copied.
_MAX_DEPTH = 50


class Phrase(str):
    """Any change to the text gives a plain string, which is shown as it is."""

    template: str
    values: Mapping[str, Value]

    def __new__(cls, text: str, template: str = "", values: Mapping[str, Value] | None = None) -> Self:
        made = super().__new__(cls, text)
        made.template, made.values = template, values or {}
        return made

    def __str__(self) -> str:
        """So that `str(error)` is still a phrase."""
        return self


def phrase(template: str, /, **values: object) -> Phrase:
    """A whole sentence or label. Numbers are grouped, so give a port or a year as text."""
    return _filled(template, template, values)


def counted(one: str, several: str, count: int, /, **values: object) -> Phrase:
    """For a sentence whose form depends on `{count}`."""
    return _filled(one if count == 1 else several, one, {"count": count, **values})


def sentences(*parts: str) -> str:
    """One after another, without those that are empty."""
    said = [part for part in parts if part] or [""]
    return reduce(lambda first, second: phrase("{first} {second}", first=first, second=second), said)


def all_of(items: Iterable[object]) -> str:
    *others, last = map(str, items)
    return phrase("{others} and {last}", others=others, last=last) if others else last


def one_of(items: Iterable[object]) -> str:
    *others, last = map(str, items)
    return phrase("{others} or {last}", others=others, last=last) if others else last


def fill(template: str, values: Mapping[str, Value], word: Callable[[Value], str]) -> str:
    """Not `str.format`, which would run whatever a stored template asks for."""
    return PLACEHOLDER.sub(lambda found: word(values[found[1]]), template)


def as_value(value: object) -> Value:
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        return float(value)
    return tuple(map(str, value)) if isinstance(value, list | tuple) else str(value)


def phrase_to_dict(text: str) -> dict[str, Any] | None:
    """What a phrase holds besides its text."""
    if not isinstance(text, Phrase):
        return None
    return {"template": text.template, "values": {name: _plain(value) for name, value in text.values.items()}}


def phrase_from_dict(text: str, stored: object) -> str:
    """The text alone, if what was stored with it is not understood."""
    try:
        return _revived(text, stored, 0)
    except TypeError:
        return text


def _filled(english: str, template: str, given: Mapping[str, object]) -> Phrase:
    values = {name: as_value(value) for name, value in given.items()}
    return Phrase(fill(english, values, _in_english), template, values)


def _in_english(value: Value) -> str:
    if isinstance(value, tuple):
        return ", ".join(value)
    return value if isinstance(value, str) else f"{value:,}"


def _plain(value: Value) -> object:
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return (
        {"text": str.__str__(value), **(phrase_to_dict(value) or {})} if isinstance(value, Phrase) else value
    )


def _revived(text: str, stored: object, depth: int) -> Phrase:
    match stored:
        case {"template": str(template), "values": dict(values)}:
            return Phrase(text, template, {name: _revived_value(v, depth + 1) for name, v in values.items()})
    raise TypeError


def _revived_value(stored: object, depth: int) -> Value:
    match stored:
        case int() | float() if abs(stored) < 2**63:
            return stored
        case str():
            return stored
        case list() if depth < _MAX_DEPTH:
            return tuple(str(_revived_value(item, depth + 1)) for item in stored)
        case {"text": str(text)} if depth < _MAX_DEPTH:
            return _revived(text, stored, depth)
    raise TypeError
