"""The shipped profile on a real one-node Slurm, whose jobs have no network."""

import shutil
import subprocess
from pathlib import Path

import pytest

WITH_SLURM = Path(__file__).parent / "slurm/with-slurm.sh"
THEN_LIST_JOBS = '"$@" && squeue --states=all --noheader --format="JOB %P %T %l %m %C %k"'


def slurm_can_start():
    if not all(map(shutil.which, ("slurmctld", "slurmd", "sbatch", "munged", "unshare", "ip"))):
        return False
    return not subprocess.run(
        ["unshare", "--net", "--mount", "true"], capture_output=True
    ).returncode


@pytest.fixture(scope="module")
def queued(unbroken):
    if not slurm_can_start():
        pytest.skip("needs root, and Slurm's daemons")
    site = unbroken
    for folder in ("corpora", "overlap", "vectors"):  # each stage would wait ten seconds more
        shutil.copytree(site.file("whole", folder), site.file("queued", folder))
    output = site.run(
        "queued",
        "segmentation={networks: {max_units: 48}}",  # as it was: this must survive the quoting
        *("--profile", "envs/profiles/slurm", "--slurm-init-seconds-before-status-checks", "2"),
        *("--set-resources", "train_segmenter:gpu=1"),  # the node's GPU is a stand-in
        targets=[
            site.model("queued"),
            site.file("queued", "features/words.planted/planted.test.0"),
        ],
        trap=(".pt.partial", 16, "scontrol requeue $SLURM_JOB_ID"),
        within=[WITH_SLURM, "bash", "-c", THEN_LIST_JOBS, "-"],
    )
    site.jobs = [line.split()[1:] for line in output.splitlines() if line.startswith("JOB ")]
    return site


def test_small_jobs_queue_as_one_and_gpu_jobs_go_to_their_partition(queued):
    encoding, training = sorted(queued.jobs)
    assert encoding[:2] == ["cpu", "COMPLETED"] and "encode" in encoding[-1]
    assert training[:2] == ["gpu", "COMPLETED"]
    assert len([*queued.file("queued", "features").glob("*/*")]) == 2
    assert encoding[2:5] == ["6:00", "1001M", "1"]  # the sum of two times, the space of one job


def test_a_preempted_job_resumes_and_ends_with_the_same_weights(queued):
    log = queued.file("queued", "logs/train/textseg.planted.0.log").read_text()
    assert "resuming from step 15" in log
    whole, resumed = (queued.model(p) / "weights.safetensors" for p in ("whole", "queued"))
    assert whole.read_bytes() == resumed.read_bytes()
