"""The benchmark's results as Markdown tables."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from tabulate import tabulate

from topicloom.benchmark.scores import Comparison, Quality, Results, Timing
from topicloom.outputs import staged


def write_page(files: Sequence[Path], target: Path) -> None:
    with staged(target) as draft:
        draft.write_text(f"# Benchmark\n\n{tables(files)}", "utf-8")


def tables(files: Sequence[Path]) -> str:
    groups = [Results.model_validate_json(file.read_bytes()) for file in files]
    timings = [timing for group in groups for timing in group.timings]
    machines = {f"{group.provenance.hardware}, {group.cores} cores" for group in groups}
    commits = dict.fromkeys(group.provenance.commit for group in groups)
    sections = [
        f"Measured on {'; '.join(sorted(machines))}. Commits: {', '.join(commits)}.\n",
        _section(
            "Beside the peers",
            ["Ours", "Peer", "Times as fast", "By wall clock", "Target", "Answers"],
            (_comparison(each) for group in groups for each in group.comparisons),
        ),
        _section(
            "Quality on Wiki-50, from raw text",
            ["Tool", "Koshorek's Pk (95% interval)", "Boundary F1 (95% interval)"],
            (_quality(each) for group in groups for each in group.qualities),
        ),
        _section(
            "Whole runs",
            ["Run", "Wall s", "CPU s", "Peak MB", "Target, wall s"],
            (_whole(timing) for timing in timings if not timing.runs),
        ),
        _section(
            "Every feature",
            [
                *("Feature", "Through", "Cold start, CPU s", "Input", "CPU s", "Wall s"),
                *("Peak MB", "Per CPU s", "Growth"),
            ],
            (_timing(timing) for timing in timings if timing.runs),
        ),
    ]
    return "\n".join(filter(None, sections))


def _section(title: str, headers: list[str], rows: Iterable[list[str]]) -> str:
    table = [*rows]
    body = tabulate(table, headers, "github", disable_numparse=True)
    return f"## {title}\n\n{body}\n" if table else ""


def _comparison(row: Comparison) -> list[str]:
    met = row.agree and row.cpu_ratio >= row.target
    ratios = map(_number, (row.cpu_ratio, row.wall_ratio))
    return [row.ours, row.peer, *ratios, _verdict(row.target, met), row.answers]


def _quality(row: Quality) -> list[str]:
    return [row.tool, *("{:.1f} ({:.1f}–{:.1f})".format(*each) for each in (row.pk, row.f1))]


def _whole(row: Timing) -> list[str]:
    cost, limit = row.start, row.wall_limit
    assert cost, "a timing has a start or runs"
    verdict = _verdict(limit, cost.wall <= limit) if limit else ""
    return [row.feature, *map(_number, (cost.wall, cost.cpu)), f"{cost.megabytes:,.0f}", verdict]


def _timing(row: Timing) -> list[str]:
    small, large = row.runs[0], row.runs[-1]
    return [
        row.feature,
        row.interface,
        _number(row.start.cpu) if row.start else "",
        " / ".join(f"{run.size:,}" for run in row.runs) + f" {row.unit}",
        " / ".join(_number(run.cpu) for run in row.runs),
        " / ".join(_number(run.wall) for run in row.runs),
        " / ".join(f"{run.megabytes:,.0f}" for run in row.runs),
        _number(large.size / large.cpu),
        f"{large.cpu / large.size / (small.cpu / small.size):.2f}" if row.runs[1:] else "",
    ]


def _verdict(target: float, met: bool) -> str:
    return f"{target:g}: {'met' if met else '**missed**'}"


def _number(value: float) -> str:
    """Three figures for large numbers, and two for small ones, which vary more."""
    return f"{float(f'{value:.3g}'):,.0f}" if value >= 10 else f"{value:#.2g}".rstrip(".")
