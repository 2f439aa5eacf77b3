"""The one exception that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral


class UserError(Exception):
    """A problem that the user can fix. It is shown as its message, without a traceback."""


def check_count(name: str, count: object) -> None:
    """Refuse anything but None and a whole number above 0."""
    if count is not None and not (isinstance(count, Integral) and int(count) > 0):
        raise UserError(f"{name} must be a whole number above 0, not {count!r}")


def unknown_name(kind: str, name: object, known: Iterable[str]) -> str:
    """Say that `name` is no `kind`, and offer the nearest right name."""
    choices = sorted(known)
    nearest = get_close_matches(str(name).lower(), choices, n=1, cutoff=0.5)
    advice = f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(choices)}."
    return f"unknown {kind} '{name}'. {advice}"
