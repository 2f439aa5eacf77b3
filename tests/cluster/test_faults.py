"""One run meets every mishap in turn, and must end like one that met none."""

import json
import os
import re
import shutil
import signal

import pytest

KILL = "kill -9 0"  # the whole process group, Snakemake too
KILLED = -signal.SIGKILL
SMALL_FILES = ["bash", "-c", 'ulimit -f 200 && exec "$@"', "-"]


def flip_a_bit(file):
    content = bytearray(file.read_bytes())
    content[-9] ^= 1
    file.write_bytes(content)


def without_preset(scores):
    return re.sub(rb'"preset":"\w+"', b"", scores.read_bytes())


@pytest.fixture(scope="module")
def troubled(unbroken):
    site = unbroken
    site.run("divided", trap=("0.partial/dev-00000.units", 1, KILL), status=KILLED)
    site.run("divided", trap=(".pt.partial", 16, KILL), status=KILLED)
    checkpoint = site.file("divided", "segmentation/checkpoints/textseg.planted.0.pt")
    saved = checkpoint.read_bytes()
    site.on_a_full_disk = site.run("divided", within=SMALL_FILES, status=1)
    assert checkpoint.read_bytes() == saved
    site.run("divided")
    return site


def test_a_killed_download_leaves_nothing_and_a_failing_server_is_asked_again(unbroken):
    assert unbroken.after_killed_download == []
    assert unbroken.answers == []
    assert unbroken.file("whole", "logs/fetch/planted.log").read_text().count("Retrying") == 2


def test_a_full_disk_is_named(troubled):
    assert re.search(r"Error: cannot write .*\.pt: .*File too large", troubled.on_a_full_disk)


def test_training_resumes_and_ends_with_the_weights_of_an_unbroken_run(troubled):
    log = troubled.file("divided", "logs/train/textseg.planted.0.log").read_text()
    assert "resuming from step 15" in log
    whole, divided = (troubled.model(p) / "weights.safetensors" for p in ("whole", "divided"))
    assert whole.read_bytes() == divided.read_bytes()


def test_one_seed_gives_identical_scores_however_the_work_is_divided(troubled):
    assert without_preset(troubled.scores("divided")) == without_preset(troubled.scores("whole"))
    hits = json.loads(troubled.scores("whole").read_bytes())["tests"]["planted"]["boundaries"]
    assert sum(hits["hits"]) > 0
    for stage, jobs in {"read": 2, "overlap": 3, "encode/*": 4, "predict/*": 2}.items():
        assert len([*troubled.file("divided", "logs").glob(f"{stage}/*.log")]) == jobs
    assert not [*troubled.work.rglob("*.partial")]


def test_a_second_preset_leaves_the_first_as_it_was(troubled):
    assert "Nothing to be done" in troubled.run("whole")


def test_downloads_older_than_the_checkout_are_kept(unbroken):
    download = unbroken.work / "results/downloads/planted"
    for path in (download, *download.iterdir()):
        os.utime(path, (1e9, 1e9))
    assert "Nothing to be done" in unbroken.run("whole", targets=[download])


def test_a_damaged_model_and_cache_are_set_aside_and_made_again(troubled):
    site, features = troubled, troubled.file("whole", "features/words.planted/planted.test.0")
    expected = site.scores("whole").read_bytes()
    flip_a_bit(site.model("whole") / "weights.safetensors")
    flip_a_bit(features / "test-00000.rows.npy")
    shutil.rmtree(site.file("whole", "segmentation/predictions"))
    site.scores("whole").unlink()
    for damaged in (site.model("whole"), features):
        assert f"It is now {damaged.name}.damaged: run again" in site.run("whole", status=1)
    site.run("whole")
    assert site.scores("whole").read_bytes() == expected
