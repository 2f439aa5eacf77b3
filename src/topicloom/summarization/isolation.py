"""Keeping one dialogue's failure from the others in its batch."""

import logging
from collections.abc import Callable, Sequence

log = logging.getLogger(__name__)


def isolated[Item, Result](
    work: Callable[[Sequence[Item]], Sequence[Result]], items: Sequence[Item]
) -> list[Result | Exception]:
    """`work` on the whole batch. If that fails, on its halves, until the error has one owner."""
    try:
        return list(work(items)) if items else []
    except Exception as error:
        if len(items) == 1:
            log.info("a dialogue failed", exc_info=True)
            return [error]
    half = len(items) // 2
    return isolated(work, items[:half]) + isolated(work, items[half:])
