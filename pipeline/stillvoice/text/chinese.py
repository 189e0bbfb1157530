"""Converting between Simplified and Traditional Chinese."""

from functools import cache
from typing import Any


def converted(text: str, conversion: str) -> str:
    """`conversion` is one of OpenCC's, such as "t2s"."""
    return str(_converter(conversion).convert(text))


@cache
def _converter(conversion: str) -> Any:
    import opencc

    return opencc.OpenCC(conversion)
