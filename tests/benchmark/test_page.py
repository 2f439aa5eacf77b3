import pytest

from topicloom.benchmark.page import tables
from topicloom.benchmark.registry import GROUPS
from topicloom.benchmark.scores import Comparison, Cost, Results, Run, Timing
from topicloom.config import WORKFLOW
from topicloom.provenance import provenance, write_scores


def cells(tmp_path, **rows):
    file = tmp_path / "group.json"
    write_scores(Results(provenance=provenance("benchmark", 0), cores=1, **rows), file)
    return [cell.strip() for cell in tables([file]).splitlines()[-1].split("|")[1:-1]]


@pytest.mark.parametrize(
    ("ratio", "agree", "verdict"),
    [(2.0, True, "2: met"), (1.99, True, "2: **missed**"), (9.0, False, "2: **missed**")],
)
def test_a_target_needs_the_speed_and_the_answers(tmp_path, ratio, agree, verdict):
    row = Comparison(
        ours="a", peer="b", cpu_ratio=ratio, wall_ratio=5, target=2, answers="", agree=agree
    )
    assert cells(tmp_path, comparisons=[row])[4] == verdict


def test_a_whole_run_is_judged_by_the_wall_clock(tmp_path):
    cost = Cost(cpu=1, wall=3.5, megabytes=80)
    row = Timing(feature="idle", interface="workflow", start=cost, wall_limit=3)
    assert cells(tmp_path, timings=[row]) == ["idle", "3.5", "1.0", "80", "3: **missed**"]


def test_growth_is_of_the_time_for_each_item(tmp_path):
    runs = [Run(size=n, cpu=n * n / 1e6, wall=1, megabytes=1) for n in (100, 1000)]
    row = Timing(feature="quadratic", interface="Python", unit="items", runs=runs)
    assert cells(tmp_path, timings=[row])[-2:] == ["1,000", "10.00"]


def test_the_manual_shows_the_published_results():
    files = [WORKFLOW / f"results/reference/benchmark/{group}.json" for group in GROUPS]
    page = (WORKFLOW / "docs/speed.md").read_text("utf-8")
    assert page.endswith(tables([file for file in files if file.exists()]))
