"""The report's rules, run by Snakemake on made-up scores."""

import shutil
import subprocess
import sys

import pytest
from report.synthetic import table, write_scores

from topicloom.config import WORKFLOW, load_config
from topicloom.workflow.planning import Planner


def snakemake(folder, *arguments, status=0):
    command = [sys.executable, "-m", "snakemake", "-s", WORKFLOW / "Snakefile", "-c1", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def test_the_reference_is_redrawn_from_scores_alone(tmp_path):
    reference = tmp_path / "results/reference"
    for preset in ("cpu", "gpu"):
        tables = {"transfer": table(f"On {preset}", ["random"], [("a", "b")], ["f1"])}
        write_scores(reference / f"scores/{preset}/segmentation", tables, preset=preset)
        shutil.rmtree(reference / f"scores/{preset}/segmentation/timings")
    config = ["--config", "preset=reference"]

    printed = snakemake(tmp_path, "figures", *config)
    assert "On cpu" in printed and "On gpu" in printed
    assert "Report: results/reference/report.html" in printed
    page = (reference / "report.html").read_text(encoding="utf-8")
    assert "Topic segmentation (cpu)" in page and "Topic segmentation (gpu)" in page
    assert (reference / "tables/gpu/segmentation/transfer.tex").is_file()
    assert "## Topic segmentation (gpu)" in (reference / "tables/report.findings.md").read_text(
        "utf-8"
    )
    assert "Nothing to be done" in snakemake(tmp_path, *config)

    snakemake(tmp_path, "--report", "snakemake.html", *config)
    assert "Toy CPU" in (tmp_path / "snakemake.html").read_text(encoding="utf-8")


def test_publish_copies_the_scores_each_time(tmp_path):
    settings = {"preset": "cpu", "segmentation": {"run": ["ablation_coherence"]}}
    tables = Planner(load_config(settings)).plan.tables
    scores = write_scores(tmp_path / "results/cpu/scores/segmentation", tables)
    run = "runs/random.none.0.json"
    config = ["preset=cpu", "tracks=[segmentation]", f"segmentation={settings['segmentation']}"]
    for hardware in ("Toy CPU", "Another CPU"):
        (scores / run).write_text((scores / run).read_text().replace("Toy CPU", hardware))
        snakemake(tmp_path, "publish", "--allowed-rules", "publish", "--config", *config)
        assert (
            hardware in (tmp_path / "results/reference/scores/cpu/segmentation" / run).read_text()
        )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["publish"], "preset demo has no results to publish"),
        (["publish", "--config", "preset=reference"], "preset reference has no results"),
        (["linking", "--config", "tracks=[segmentation]"], "linking is not among"),
    ],
)
def test_impossible_targets_are_refused_at_once(tmp_path, arguments, message):
    printed = snakemake(tmp_path, "--dry-run", *arguments, status=2)
    assert message in printed
    assert "Traceback" not in printed
