"""Phrases that the captions of every track share."""

from collections.abc import Iterable

from topicloom.provenance import Provenance

MAX_COMMITS = 3


def listed(names: Iterable[object]) -> str:
    """Each name once, as in "a, b and c"."""
    *first, last = dict.fromkeys(map(str, names)) or [""]
    return f"{', '.join(first)} and {last}" if first else last


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def sentences(*parts: str) -> str:
    """Join the parts that aren't empty, each once and closed by a full stop."""
    stripped = dict.fromkeys(filter(None, map(str.strip, parts)))
    return " ".join(part if part[-1] in ".!?。" else f"{part}." for part in stripped)


def describe_runs(provenances: Iterable[Provenance]) -> str:
    """The preset, seeds, hardware and commits behind some scores."""
    runs = list(provenances)
    if not runs:
        return ""

    def named(noun: str, values: list[int] | list[str]) -> str:
        return f"{noun}{'s' if len(values) > 1 else ''} {listed(values)}"

    commits = sorted({run.commit for run in runs})
    if len(commits) > MAX_COMMITS:
        commits[MAX_COMMITS:] = [counted(len(commits) - MAX_COMMITS, "other")]
    return (
        f"{named('Preset', sorted({run.preset for run in runs}))}; "
        f"{named('seed', sorted({run.seed for run in runs}))}; "
        f"run on {listed(sorted({run.hardware for run in runs}))}; "
        f"{named('commit', commits)}."
    )
