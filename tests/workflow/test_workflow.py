"""A small real run in a copy of the project, then dry runs to see what each change would redo."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import zipfile
from contextlib import contextmanager

import planted
import pytest
import yaml

from topicloom import Segmenter
from topicloom.config import WORKFLOW

OWN_MODEL = """
from torch import nn

from topicloom.segmentation.layers.embeddings import TokenVectors
from topicloom.segmentation.network import Network


class FirstWord(Network):
    def __init__(self, settings, encoders, labels):
        super().__init__(settings, encoders, labels)
        self.words = TokenVectors(encoders["words"], settings.tune_words)
        self.opens = nn.Linear(self.words.width, 1)

    def forward(self, batch):
        first = batch.tokens["words"].encode(lambda ids, mask: self.words(ids[:, 0]))
        return self.opens(first)[:, 0]
"""
REGISTRY_LINE = '    "first_word": Architecture("models.first_word:FirstWord"),\n'
LEAKED = 3


def write_corpus(path, documents):
    lines = [{"id": d.id, "segments": [d.units[a:b] for a, b in d.spans]} for d in documents]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))


class Project:
    def __init__(self, folder, bert):
        self.source, self.work = folder / "project", folder / "my 文件 folder"
        self.work.mkdir()
        for name in ("src", "rules", "scripts"):
            shutil.copytree(WORKFLOW / name, self.source / name)
        for name in ("Snakefile", "config.yaml"):
            shutil.copy(WORKFLOW / name, self.source)
        segmentation = self.source / "src/topicloom/segmentation"
        (segmentation / "models/first_word.py").write_text(OWN_MODEL)
        registry, opening = segmentation / "registry.py", "ARCHITECTURES = {\n"
        registry.write_text(registry.read_text().replace(opening, opening + REGISTRY_LINE))

        texts = planted.documents(150, 0)
        write_corpus(self.work / "planted.jsonl", texts)
        write_corpus(self.work / "mine.jsonl", planted.documents(10, 1) + texts[:LEAKED])
        table = {"models": ["textseg", "bert_bilstm"], "train": ["planted"], "test": ["planted"]}
        self.config = {
            "tracks": ["segmentation"],
            "corpora": {
                "planted": {"format": "jsonl", "path": "planted.jsonl", "split": [8, 1, 1]},
                "mine": {"format": "jsonl", "path": "mine.jsonl"},
            },
            "encoders": {"sentences": {"model": str(bert)}},
            "segmentation": {
                "run": ["transfer"],
                "only": ["textseg", "bert_bilstm", "first_word"],
                "tables": {"transfer": table},
                "timing": {"corpus": "planted"},
                "networks": {"training": {"max_steps": 100, "batch_tokens": 500}},
            },
            "preset": "tiny",
            "presets": {"tiny": {"like": "demo"}},
        }
        (self.work / "tiny.yaml").write_text(yaml.safe_dump(self.config))
        self.results = self.work / "results/tiny"

    def run(self, *arguments, fails=False):
        with socket.socket() as closed:  # a proxy that refuses: any use of the network fails
            closed.bind(("127.0.0.1", 0))
            proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
            environment = os.environ | {"PYTHONPATH": str(self.source / "src"), "no_proxy": ""}
            environment |= {"http_proxy": proxy, "https_proxy": proxy}
            command = [sys.executable, "-c", "from topicloom.cli.main import main; main()", "run"]
            done = subprocess.run(
                [*command, *arguments, "--configfile", "tiny.yaml"],
                cwd=self.work,
                env=environment,
                capture_output=True,
                text=True,
            )
        output = done.stdout + done.stderr
        assert bool(done.returncode) == fails, output
        return output

    def would_redo(self, *arguments):
        """Rule -> the runs, corpora or encoders that it would run for."""
        jobs = {}
        for block in self.run("--dry-run", *arguments).split("\n["):
            if rule := re.search(r"^(?:local)?rule (\w+):", block, re.MULTILINE):
                first = re.search(r"wildcards: \w+=([\w.]+)", block)
                jobs.setdefault(rule[1], set()).add(first and first[1])
        return jobs

    @contextmanager
    def edited(self, name, old, new):
        file = self.source / "src/topicloom" / name
        text = file.read_text()
        assert old in text
        file.write_text(text.replace(old, new))
        yield
        file.write_text(text)

    def scores(self, name):
        return json.loads((self.results / "scores/segmentation" / name).read_text())


@pytest.fixture(scope="module")
def project(tmp_path_factory, tiny_bert):
    project = Project(tmp_path_factory.mktemp("workflow"), tiny_bert)
    project.output = project.run()
    return project


def test_the_run_ends_with_its_table_and_report(project):
    assert "Report: results/tiny/report.html" in project.output
    assert re.search(r"^No boundaries +\d", project.output, re.MULTILINE)
    assert "Koshorek" in project.output
    assert "data:image/png" in (project.results / "report.html").read_text()


def test_ones_own_model_and_corpus_appear_in_the_table(project):
    assert re.search(r"^first_word +\d", project.output, re.MULTILINE)
    boundaries = project.scores("runs/first_word.planted.0.json")["tests"]["mine"]["boundaries"]
    assert len(boundaries["gold"]) == 10 + LEAKED
    assert sum(boundaries["hits"]) > 0.9 * sum(boundaries["gold"])
    assert "mine" in (project.results / "tables/segmentation/transfer.csv").read_text()


def test_test_documents_are_left_out_of_training(project):
    statistics = project.scores("corpora/planted.json")
    trained_on = project.scores("runs/textseg.planted.0.json")["training"]["documents"]
    assert 1 <= statistics["documents"]["train"] - trained_on <= statistics["overlapping"]


def test_a_trained_model_serves_users(project):
    (document,) = planted.documents(1, 7)
    segmenter = Segmenter.load(project.results / "segmentation/models/textseg.planted.0")
    segments = segmenter(
        "\n".join(f"{unit}." for unit in document.units), segments=len(document.starts)
    )
    assert all(segment.text.strip().startswith("w0") for segment in segments)


def test_a_second_run_does_nothing(project):
    assert "Nothing to be done" in project.run()


def test_a_models_setting_retrains_that_model_alone(project):
    jobs = project.would_redo("--config", "segmentation={models: {textseg: {hidden: 9}}}")
    assert jobs["train_segmenter"] == jobs["predict_segments"] == {"textseg.planted"}
    assert "encode" not in jobs


def test_an_encoders_setting_retrains_its_users_alone(project):
    jobs = project.would_redo("--config", "encoders={sentences: {layers: 2}}")
    assert jobs["encode"] == {"sentences"}
    assert jobs["train_segmenter"] == {"bert_bilstm.planted"}


def test_the_convention_only_rescores(project):
    jobs = project.would_redo("--config", "segmentation={convention: nltk}")
    assert set(jobs) == {"score_segments", "draw", "write_report", "all"}


def test_editing_a_plot_only_redraws(project):
    with project.edited("report/figures.py", "dpi=DPI", "dpi=2 * DPI"):
        assert set(project.would_redo()) == {"draw", "write_report", "all"}


def test_editing_a_model_retrains_that_model_alone(project):
    with project.edited("segmentation/models/textseg.py", "(self.document.width)", "(9)"):
        assert project.would_redo()["train_segmenter"] == {"textseg.planted"}


def test_editing_the_loop_retrains_all_and_encodes_nothing(project):
    with project.edited("training/loop.py", "tuned = True", "tuned = False"):
        jobs = project.would_redo()
    assert len(jobs["train_segmenter"]) == 3
    assert not {"encode", "word_vectors", "prepare"} & set(jobs)


def test_comments_and_unused_code_redo_nothing(project):
    changed = "# a remark\nUNUSED = 1\n\n\ndef max_pool"
    with project.edited("segmentation/layers/pooling.py", "def max_pool", changed):
        assert project.would_redo() == {}


def test_a_misspelt_key_is_refused_without_a_traceback(project):
    output = project.run("--config", "segmentation={networks: {hiden: 3}}", fails=True)
    assert "Did you mean 'hidden'?" in output
    assert "Traceback" not in output


def test_gpu_jobs_share_one_gpu_unless_told_otherwise(project):
    target = "results/tiny/scores/segmentation/plan.json"
    for arguments, total in (([], 1), (["--resources", "gpu=3"], 3)):
        output = project.run(target, "--force", *arguments, "--config", "device=cuda")
        assert re.search(rf"Provided resources: gpu=\D*{total}\b", output)
    project.run()


def test_snakemakes_own_report_has_the_captioned_items(project):
    project.run("--report", "report.zip")
    names = zipfile.ZipFile(project.work / "report.zip").namelist()
    assert any(name.endswith(".png") for name in names)


def test_every_job_keeps_a_log(project):
    assert (
        "step=100/100 loss=" in (project.results / "logs/train/textseg.planted.0.log").read_text()
    )
    assert (project.results / "benchmarks/train/textseg.planted.0.tsv").exists()


def test_published_scores_are_redrawn_with_no_corpus_or_model(project):
    project.run("publish")
    assert set(project.would_redo("figures", "--config", "preset=reference")) == {
        "draw",
        "write_report",
        "figures",
    }
    project.run("figures", "--config", "preset=reference")
    redrawn = project.work / "results/reference/tables/tiny/segmentation/transfer.csv"
    assert redrawn.read_text() == (project.results / "tables/segmentation/transfer.csv").read_text()
