"""Traditional characters as Simplified ones, which the dictionaries know."""

from functools import cache
from typing import Any


def simplified(text: str) -> str:
    return _converter().convert(text)


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")
