import sys

import pytest

from topicloom.benchmark import calls
from topicloom.benchmark.bench import FILE, Bench, Measured, release
from topicloom.benchmark.groups import linking, segmenting
from topicloom.benchmark.scores import Run
from topicloom.errors import UserError


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path, 1)


def test_peak_memory_is_the_commands_own(bench):
    ballast = b"x" * 300_000_000
    idle, busy = (
        bench.cost("", [sys.executable, "-c", f"b'x' * {size}"]).megabytes for size in (1, 10**8)
    )
    assert idle < 50 < len(ballast) and busy == pytest.approx(100, abs=30)


def test_a_failure_is_not_recorded_as_a_time(bench):
    inputs = bench.inputs("a.pdf", "lines", ["%PDF-1.4\n"], "".join)
    with pytest.raises(UserError, match=r"(?s)'inspect' failed.*PDF"):
        bench.command("inspect", inputs, "inspect", FILE)
    assert not bench.results.timings


def test_a_missing_peer_is_named():
    with pytest.raises(UserError, match=r"needs no-such-peer: pip install"):
        release("no-such-peer")


def test_a_call_is_timed_on_a_tenth_and_on_all(bench):
    texts = [{"text": f"Text {number}."} for number in range(20)]
    inputs = bench.inputs("a.jsonl", "texts", texts)
    timing, answers = bench.call("read", calls.read_document, inputs, answers=True)
    assert [run.size for run in timing.runs] == [2, 20] and timing.start.cpu > 0
    assert [document["text"] for document in answers[0]] == ["Text 0.", "Text 10."]


def test_a_ratio_is_of_throughputs(bench):
    def measured(size, cpu, wall):
        runs = [Run(size=size, cpu=cpu, wall=wall, megabytes=1)]
        return Measured(bench.record("", "Python", runs=runs), [])

    bench.compare(measured(100, 2, 4), measured(10, 3, 3), 10, "")
    (found,) = bench.results.comparisons
    assert (found.cpu_ratio, found.wall_ratio) == pytest.approx((15, 7.5))


def test_the_graph_search_answers_as_algorithm_1_does(bench, monkeypatch):
    monkeypatch.setattr(linking, "_GRAPHS", {5: 20})
    monkeypatch.setattr(linking, "_LONG_GRAPH", 2)
    linking.graph_search(bench)
    (found,) = bench.results.comparisons
    assert found.agree and "30 of 30" in found.answers


def test_the_window_metrics_have_the_peers_values(bench, monkeypatch):
    monkeypatch.setattr(segmenting, "_SCORED_DOCUMENTS", 50)
    segmenting.window_metrics(bench)
    assert [found.agree for found in bench.results.comparisons] == [True, True]
