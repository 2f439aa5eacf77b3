"""What surrounds every job: its GPU, a killed run's lock, damaged inputs and a full disk."""

import json
import logging
import os
import resource
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

import planted
import pytest
import torch
from safetensors.torch import save_file

from topicloom.corpora.store import Corpus, write_corpus
from topicloom.encoders.base import open_encoder
from topicloom.encoders.cache import Features, write_features
from topicloom.encoders.pretrained import load_transformer
from topicloom.errors import UserError
from topicloom.integrity import DamagedError
from topicloom.training.checkpoints import Checkpoint
from topicloom.training.folders import read_model, writing_model
from topicloom.workflow import jobs, presence
from topicloom.workflow.code import Digests
from topicloom.workflow.gpus import own_gpu

DOCUMENTS = planted.documents(40, 0)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging, "raiseExceptions", True)
    yield
    logging.captureWarnings(False)


def save_model(folder, size=1):
    with writing_model(folder, "segmentation", {}) as draft:
        save_file({"weights": torch.ones(100 * size)}, draft / "weights.safetensors")


def save_corpus(folder, size=1):
    write_corpus(folder, [("train", document) for document in DOCUMENTS[:size]])


def save_features(folder, size=1):
    write_features(folder, open_encoder({"kind": "bloom"}), {"train": DOCUMENTS[:size]})


def save_checkpoint(file, size=1):
    Checkpoint(file, "run").save({"weights": torch.ones(100 * size)})


def contents(path):
    return {file: file.read_bytes() for file in path.rglob("*") if file.is_file()}


@contextmanager
def files_of_at_most(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("save", [save_model, save_corpus, save_features, save_checkpoint])
def test_a_full_disk_is_an_os_error_and_keeps_what_was_there(save, tmp_path):
    save(tmp_path / "output")
    before = contents(tmp_path)
    with pytest.raises(OSError), files_of_at_most(4000):
        save(tmp_path / "output", 40)
    assert contents(tmp_path) == before
    save(tmp_path / "output", 40)
    assert contents(tmp_path) != before


@pytest.mark.parametrize(
    ("save", "read"),
    [
        (save_model, lambda folder: read_model(folder, "segmentation")),
        (save_corpus, lambda folder: Corpus(folder).split("train")),
        (save_features, lambda folder: Features([folder], "train")),
    ],
)
def test_any_file_that_is_cut_altered_or_gone_is_noticed(save, read, tmp_path):
    save(tmp_path / "output", 5)
    for file, whole in contents(tmp_path).items():
        altered = whole[:-2] + bytes([whole[-2] ^ 1]) + whole[-1:]
        for content in (whole[: len(whole) // 2], altered, None):
            file.unlink() if content is None else file.write_bytes(content)
            with pytest.raises(DamagedError):
                read(tmp_path / "output")
        file.write_bytes(whole)
    read(tmp_path / "output")


def test_an_altered_checkpoint_is_not_resumed_from(tmp_path):
    save_checkpoint(file := tmp_path / "checkpoint.pt")
    assert Checkpoint(file, "run").load()
    file.write_bytes(file.read_bytes().replace(b"\x00\x00\x80\x3f", b"\x00\x00\x80\x3e", 1))
    assert Checkpoint(file, "run").load() is None


def test_a_damaged_pretrained_model_is_named(tiny_bert, tmp_path):
    for file in tiny_bert.iterdir():
        (tmp_path / file.name).write_bytes(file.read_bytes()[: 10**5])
    with pytest.raises(UserError, match=r"is damaged.*fetch it again"):
        load_transformer(str(tmp_path))


@pytest.mark.parametrize(
    ("place", "version", "message", "kept"),
    [
        ("results/cpu/model", 1, "run again to remake it", "results/cpu/model.damaged"),
        ("results/cpu/model", 2, "upgrade topicloom", "results/cpu/model"),
        ("results/mine", 1, "train the model again", "results/mine"),
    ],
)
def test_only_our_own_damaged_output_is_set_aside(place, version, message, kept):
    save_model(folder := Path(place))
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"format": version}))
    (folder / "weights.safetensors").write_text("changed")
    Path("results/cpu").mkdir(exist_ok=True)
    snakemake = SimpleNamespace(
        rule="predict",
        threads=1,
        log=["results/cpu/log"],
        input=[place],
        wildcards={},
        resources={},
    )
    with pytest.raises(SystemExit, match=message), jobs.job(snakemake):
        read_model(folder, "segmentation")
    assert Path(kept, "weights.safetensors").read_text() == "changed"


def test_each_job_takes_the_first_free_gpu_and_extra_ones_share():
    def begin():
        os.environ["CUDA_VISIBLE_DEVICES"] = "3,5"
        job = ExitStack()
        job.enter_context(own_gpu())
        return job, os.environ["CUDA_VISIBLE_DEVICES"]

    running, gpus = zip(*(begin() for _ in range(3)), strict=True)
    assert gpus == ("3", "5", "3")
    running[1].close()
    assert begin()[1] == "5"


@pytest.mark.parametrize("cluster", [False, True])
def test_a_lock_is_lifted_only_once_its_run_and_all_its_jobs_are_known_to_be_dead(cluster):
    code = f"import {presence.__name__} as p; p.announce({cluster}); print(flush=True); input()"
    lock = Path(".snakemake/locks/0.output.lock")
    lock.parent.mkdir(parents=True)
    lock.touch()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes = [subprocess.Popen([sys.executable, "-c", code], **pipes) for _ in range(2)]
    assert all(process.stdout.readline() for process in processes)
    for process in processes:
        presence.clear_up_after_killed_run()
        assert lock.exists()
        process.kill()
        process.communicate()
    presence.clear_up_after_killed_run()
    assert lock.exists() == cluster


def test_remembered_digests_follow_the_code(tmp_path):
    def digest(code):
        if code:
            (tmp_path / "job.py").write_text(code)
        digests = Digests(tmp_path / "digests.json", tmp_path)
        known = dict(digests.known)
        digests.of("job.py")
        digests.save()
        return known

    assert digest("print(1)") == {}
    assert list(digest(None)) == ["job.py"]
    assert digest("print(12)") == {}
