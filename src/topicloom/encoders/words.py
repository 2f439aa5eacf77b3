"""Words, for the models and baselines that count or embed them."""

import logging
import re
import warnings
from functools import cache
from typing import Any

_WORD = re.compile(r"\w+|[^\w\s]")
_CHINESE = re.compile(r"[\u3400-\u9fff]")


@cache
def jieba() -> Any:
    # Python warns about its patterns, unless it was compiled when it was installed.
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
        import jieba

    jieba.setLogLevel(logging.WARNING)
    return jieba


def tokenize(text: str) -> list[str]:
    """Lower-cased words and punctuation marks. Chinese is cut by jieba."""
    text = text.lower()
    if _CHINESE.search(text):
        return [word for word in jieba().cut(text, HMM=False) if not word.isspace()]
    return _WORD.findall(text)
