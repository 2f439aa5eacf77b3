"""The one exception that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(Exception):
    """A problem that the user can fix. It is shown as its message, without a traceback."""


def unknown_name(kind: str, name: object, known: Iterable[str]) -> str:
    """Say that `name` is no `kind`, and offer the nearest right name."""
    choices = sorted(known)
    nearest = get_close_matches(str(name).lower(), choices, n=1, cutoff=0.5)
    advice = f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(choices)}."
    return f"unknown {kind} '{name}'. {advice}"
