"""The times that chats and transcripts show beside a name. No locale has to be guessed."""

import re
from collections.abc import Sequence
from itertools import pairwise

Stamp = re.Match[str]  # of a pattern that holds TIME and DATE or STAMP

_LONG_PAUSE_MINUTES = 60

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_WEEKDAY = r"(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs?)?|Fri|Sat(?:ur)?|Sun)(?:day)?"
_NUMBERS = r"\d{1,4}[./年-] ?\d{1,2}(?:[./月-] ?\d{1,4})?[.日]?"
_WORDS = (
    rf"(?:{_WEEKDAY},?\s)?(?:{_MONTH}\s\d\d?(?:st|nd|rd|th)?|\d\d?\.?\s{_MONTH})(?:,?\s\d{{4}})?"
    rf"|{_WEEKDAY}|[Tt]oday|[Yy]esterday|[Hh]eute|[Gg]estern|今天|昨天"
)
DATE = rf"(?P<date>{_NUMBERS})"
TIME = (
    r"(?P<time>(?:[^\W\d]{2}\s?)?(?P<hour>\d{1,2})[:.](?P<minute>\d\d)(?:[:.]\d\d)?"
    r"(?:\s?(?:[AaPp]\.?\s?[Mm]\.?|Uhr|(?:vor|nach)m\.|\w+[st]s(?=\]| - )))?)"
)
STAMP = rf"(?:{DATE},?\s+)?{TIME}"
WORDED_STAMP = rf"(?:(?P<date>{_NUMBERS}|{_WORDS}),?\s+)?{TIME}"

_ELAPSED = re.compile(r"(?:(\d+):)?(\d+):(\d\d)")


def long_pause(before: Stamp | None, after: Stamp | None) -> bool:
    """Dates are only compared, and hours are taken modulo 12."""
    if not (before and after and before["date"]):
        return False
    first, second = (int(stamp["hour"]) * 60 + int(stamp["minute"]) for stamp in (before, after))
    if _LONG_PAUSE_MINUTES <= (second - first) % 720 < 720 - 5:  # clocks differ by minutes
        return True
    return before["date"] != after["date"] and first % 720 < 660


def elapsed(stamps: Sequence[Stamp], first_before_s: int) -> list[int] | None:
    """The stamps as seconds into a recording, or None if they may be times of day."""
    seconds = []
    for stamp in stamps:
        if stamp["date"] or not (parts := _ELAPSED.fullmatch(stamp["time"])):
            return None
        seconds.append(int(parts[1] or 0) * 3600 + int(parts[2]) * 60 + int(parts[3]))
    # People who speak at once are a few seconds out of order.
    ordered = all(after > before - 30 for before, after in pairwise(seconds))
    return seconds if seconds and seconds[0] < first_before_s and ordered else None
