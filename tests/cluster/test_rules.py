"""What the rules ask of a cluster, read from a dry run of `paper`."""

import os
import re
import subprocess
import sys
from collections import defaultdict

import pytest

from topicloom.config import WORKFLOW

LOCAL = re.compile(r"fetch_\w+|plan_\w+|write_plan|write_report|all|speed")
ON_A_GPU = {"train_segmenter", "train_matcher", "match_candidates", "train_summariser", "summarise"}


def snakemake(folder, *arguments, **environment):
    command = [sys.executable, "-c", "from topicloom.cli.main import main; main()", "run"]
    done = subprocess.run(
        [*command, *arguments],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def jobs_in(output):
    """Each job's rule, and the lines under it."""
    return [
        (rule[1], dict(re.findall(r"^ +(\w+): (.*)", block, re.MULTILINE)))
        for block in output.split("\n[")
        if (rule := re.search(r"^(?:local)?rule (\w+):", block, re.MULTILINE))
    ]


def resource(job, name):
    found = re.search(rf"\b{name}=(\d+)", job["resources"])
    return int(found[1]) if found else 0


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    folder, ccks = tmp_path_factory.mktemp("paper"), "linking={corpora: {ccks2020: {path: .}}}"
    return jobs_in(snakemake(folder, "all", "speed", "--dry-run", "--config", "preset=paper", ccks))


def test_every_job_that_is_submitted_says_what_it_needs_and_keeps_records(jobs):
    lacking = {
        rule
        for rule, job in jobs
        if not LOCAL.fullmatch(rule)
        and not (resource(job, "mem_mb") and resource(job, "runtime") and job.get("benchmark"))
    }
    assert len(jobs) > 1000 and not lacking
    assert not any("slurm_" in job.get("resources", "") for _, job in jobs)


def test_networks_ask_for_one_gpu_and_baselines_for_none(jobs):
    for rule, job in jobs:
        if rule in ON_A_GPU or rule.startswith("race_"):
            assert resource(job, "gpu") == 1
        elif rule == "encode":
            assert resource(job, "gpu") == bool(re.search("sentences|contextual", job["wildcards"]))
        elif rule == "predict_segments":
            assert resource(job, "gpu") == ("/models/" in job["input"])


def test_each_stage_of_wiki727k_and_ccks2020_is_shared_among_jobs(jobs):
    for stage, wildcards in {
        "read_shard": "corpus=wiki727k,",
        "find_shard_overlap": "corpus=wiki727k,",
        "encode": "encoder=sentences, corpus=wiki727k, part=fit",
        "predict_segments": "run=textseg.wiki727k, seed=0, tests=wiki727k",
        "read_entities": "linked=ccks2020,",
        "extract_keywords": "linked=ccks2020,",
        "tokenize_descriptions": "linked=ccks2020,",
        "match_candidates": "linked=ccks2020, matcher=bert, seed=0,",
        "link_texts": "linked=ccks2020, seed=0,",
        "sweep_linking": "linked=ccks2020,",
    }.items():
        assert sum(rule == stage and wildcards in job["wildcards"] for rule, job in jobs) == 8


def test_the_demo_fits_a_queue_of_one_hour(tmp_path):
    rules = "".join(file.read_text() for file in (WORKFLOW / "rules").glob("*.smk"))
    bundled = re.findall(r'bundle\(\s*"(\w+)"', rules)
    minutes = defaultdict(list)
    for rule, job in jobs_in(snakemake(tmp_path, "--dry-run")):
        minutes[rule].append(resource(job, "runtime"))
    asked = {
        rule: sum(sorted(own)[-12 if rule in bundled else -1 :]) for rule, own in minutes.items()
    }
    assert len(minutes["match_candidates"]) > 1 and "match_candidates" in bundled
    assert {rule: total for rule, total in asked.items() if total > 60} == {}


def test_needs_grow_with_the_input_and_the_attempt(tmp_path):
    def minutes(gigabytes, attempt):
        with (tmp_path / "mine.jsonl").open("wb") as file:
            file.truncate(gigabytes * 10**9)  # sparse
        mine = "corpora={mine: {format: jsonl, path: mine.jsonl}}"
        arguments = ["results/demo/corpora/mine", "-n", "--attempt", attempt, "--config", mine]
        ((_, job),) = jobs_in(snakemake(tmp_path, *arguments))
        return resource(job, "runtime"), resource(job, "mem_mb")

    assert minutes(1, "1") == (17, 600)
    assert minutes(2, "3") == (3 * 32, 3 * 700)


def test_the_workstation_profile_has_a_seat_for_each_gpu(tmp_path):
    arguments = ["write_plan", "--profile", "envs/profiles/gpu", "--config", "device=cuda"]
    output = snakemake(tmp_path, *arguments, CUDA_VISIBLE_DEVICES="4,5,6")
    assert re.search(r"Provided resources: .*gpu=\D*3\b", output)
