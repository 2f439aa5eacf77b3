"""A project whose one corpus, in Wiki-727K's form, comes from a loopback server."""

import io
import os
import shutil
import signal
import subprocess
import sys
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import planted
import pytest
import yaml

from topicloom.config import WORKFLOW

RUN = [sys.executable, "-c", "from topicloom.cli.main import main; main()", "run"]


def archive(documents):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:bz2") as members:
        for document in documents:
            lines = [
                line
                for section, (start, end) in zip(document.sections, document.spans, strict=True)
                for line in (f"========,2,{section.title}.", *document.units[start:end])
            ]
            text, member = "\n".join(lines).encode(), tarfile.TarInfo(document.id)
            member.size = len(text)
            members.addfile(member, io.BytesIO(text))
    return content.getvalue()


class Site:
    """Its presets differ in their shards alone."""

    def __init__(self, folder, url):
        self.source, self.work = folder / "project", folder / "my 文件 folder"
        self.work.mkdir()
        for name in ("src", "rules", "scripts", "envs"):
            shutil.copytree(WORKFLOW / name, self.source / name, copy_function=os.symlink)
        for name in ("Snakefile", "config.yaml"):
            shutil.copy(WORKFLOW / name, self.source)
        sources = self.source / "src/topicloom/corpora/sources.yaml"
        table = sources.read_text("utf-8")
        sources.unlink()
        sources.write_text(f"{table}\nplanted: {{licence: MIT, credit: Tests, url: '{url}'}}\n")

        table = {"models": ["textseg"], "train": ["planted"], "test": ["planted"]}
        training = {"max_steps": 40, "batch_tokens": 500, "checkpoint_seconds": 0}
        corpus = {"format": "wiki727k_archive", "source": "planted", "split": [8, 1, 1]}
        config = {
            "tracks": ["segmentation"],
            "corpora": {"planted": corpus},
            "segmentation": {
                "run": ["transfer"],
                "only": ["textseg"],
                "tables": {"transfer": table},
                "networks": {"hidden": 64, "dropout": 0.1, "training": training},
            },
            "presets": {
                "whole": {"like": "demo"},
                "divided": {"like": "demo", "corpora": {"planted": {"shards": 2}}},
                "queued": {"like": "demo"},
            },
        }
        (self.work / "site.yaml").write_text(yaml.safe_dump(config))
        self.answers, self.process = [], None

    def file(self, preset, name):
        return self.work / "results" / preset / name

    def scores(self, preset):
        return self.file(preset, "scores/segmentation/runs/textseg.planted.0.json")

    def model(self, preset):
        return self.file(preset, "segmentation/models/textseg.planted.0")

    def run(self, preset, *arguments, targets=(), trap=None, within=(), status=0):
        """`trap` is a part of a path, a count and a command: see traps/sitecustomize.py."""
        paths = [self.source / "src", *[Path(__file__).parent / "traps"] * bool(trap)]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))}
        environment |= {"no_proxy": "127.0.0.1"}
        environment |= zip(
            ("TRAP_FILE", "TRAP_COUNT", "TRAP_COMMAND"), map(str, trap or ()), strict=False
        )
        (self.work / "sprung").unlink(missing_ok=True)
        targets = [file.relative_to(self.work) for file in targets or [self.scores(preset)]]
        config = ["--configfile", "site.yaml", "--config", f"preset={preset}"]
        self.process = subprocess.Popen(
            [*within, *RUN, *targets, *config, *arguments],
            cwd=self.work,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )
        try:
            output = self.process.communicate(timeout=900)[0]
        except subprocess.TimeoutExpired:
            self.kill()
            raise
        assert self.process.returncode == status, output
        return output

    def kill(self):
        os.killpg(self.process.pid, signal.SIGKILL)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The server first works through `site.answers`, where "killed" is half the archive."""
    content = archive(planted.documents(150, 0))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            answer = site.answers.pop(0) if site.answers else "whole"
            self.send_response(503 if answer == "busy" else 200)
            self.send_header("Content-Length", len(content))
            self.end_headers()
            self.wfile.write(content if answer == "whole" else content[: len(content) // 2])
            if answer == "killed":
                site.kill()

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/planted.tar.bz2"
        site = Site(tmp_path_factory.mktemp("site"), url)
        yield site
        server.shutdown()


@pytest.fixture(scope="session")
def unbroken(site):
    """The site, once the preset `whole` has run: but for its download, with no mishap."""
    site.answers = ["killed", "busy", "cut"]
    site.run("whole", status=-signal.SIGKILL)
    site.after_killed_download = [path.name for path in site.work.glob("results/downloads/[!.]*")]
    site.run("whole")
    return site
