import hashlib
import io
import json
import subprocess
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from topicloom.corpora import downloads
from topicloom.corpora.fetch import fetch
from topicloom.corpora.sources import SOURCES, Origin, Source
from topicloom.errors import UserError

FILES = {"data/a.txt": b"one\r\n", "data/deep/汉 字.txt": b"two\n", "data/same.txt": b"two\n"}


def digest(files):
    listing = "".join(f"{hashlib.sha256(files[n]).hexdigest()}  {n}\n" for n in sorted(files))
    return hashlib.sha256(listing.encode()).hexdigest()


def archive(files, kind=tarfile.REGTYPE):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:xz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.type, member.linkname = len(content), kind, ".."
            tar.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def tree(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    monkeypatch.setattr(downloads, "GITHUB", (tmp_path / "hub").as_uri())
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for function in (downloads.download, downloads._git_fetch):
        monkeypatch.setattr(function.retry, "sleep", lambda seconds: None)


@pytest.fixture
def define(monkeypatch):
    def add(commit="0" * 40, **fields):
        if "url" not in fields:
            origin = Origin(repo="owner/repo", commit=commit, paths=["data/*.txt"], max_bytes=10)
            fields = dict(origins=[origin], digest=digest(FILES)) | fields
        monkeypatch.setitem(SOURCES, "toy", Source(licence="MIT", credit="Tests", **fields))

    return add


@pytest.fixture
def commit(tmp_path):
    """A commit of a local repository that has since moved on."""
    folder = tmp_path / "hub" / "owner" / "repo"
    for name, content in (FILES | {"data/big.txt": b"x" * 11, "other.txt": b"no"}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)

    def git(*arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=folder, text=True)

    git("init", "-q")
    git("config", "core.autocrlf", "false")
    git("config", "uploadpack.allowFilter", "true")
    git("config", "uploadpack.allowAnySHA1InWant", "true")
    git("add", ".")
    git("commit", "-qm", "First")
    pinned = git("rev-parse", "HEAD").strip()
    (folder / "data/a.txt").write_text("changed")
    git("commit", "-qam", "Second")
    return pinned


@pytest.fixture
def server():
    """Answers with each of `answers` in turn: (status, headers, body)."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = httpd.answers.pop(0)
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as httpd:
        httpd.url = f"http://127.0.0.1:{httpd.server_port}/toy.tar.xz?dl=1"
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        yield httpd
        httpd.shutdown()


def refused(target, mirror, cause):
    before = set(target.parent.glob("*"))
    with pytest.raises(UserError, match=rf"(?s)'toy'.*{cause}.*mirror=.*`demo`"):
        fetch("toy", target, mirror)
    assert set(target.parent.glob("*")) == before


def test_the_pinned_commit_gives_the_chosen_files(define, commit, tmp_path):
    define(commit)
    fetch("toy", tmp_path / "out", None)
    assert tree(tmp_path / "out") == FILES


def test_files_that_were_not_chosen_are_not_transferred(define, commit, tmp_path):
    define(commit)
    downloads.checkout(SOURCES["toy"].origins[0], tmp_path / "out", tmp_path / "git")
    listing = ["git", f"--git-dir={tmp_path}/git", "cat-file", "--batch-all-objects", "--batch"]
    objects = subprocess.run(listing, capture_output=True, check=True).stdout
    assert b"\ntwo\n" in objects and b"\nno\n" not in objects


def test_a_download_is_verified(define, commit, tmp_path):
    define(commit, digest="0" * 64)
    refused(tmp_path / "raw" / "toy", None, "altered")


def test_an_unreachable_repository_and_a_missing_git(define, tmp_path, monkeypatch):
    define()
    refused(tmp_path / "raw" / "toy", None, "git fetch failed")
    monkeypatch.setenv("PATH", str(tmp_path))
    refused(tmp_path / "raw" / "toy", None, "needs git")


def test_the_mirror_gives_the_same_files_after_a_killed_job(define, tmp_path):
    define()
    (tmp_path / "toy.tar.xz").write_bytes(archive(FILES))
    (tmp_path / ".out.partial" / ".scratch").mkdir(parents=True)
    (tmp_path / ".out.partial" / "half.txt").touch()
    fetch("toy", tmp_path / "out", tmp_path)
    assert tree(tmp_path / "out") == FILES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (archive(FILES)[:120], "truncated"),
        (b"", "truncated"),
        (archive(FILES | {"data/a.txt": b"1"}), "altered"),
        (archive({"../escaped": b"x"}), "outside its folder"),
        (archive({"data/../../escaped": b"x"}), "outside its folder"),
        (archive({"link": b""}, tarfile.SYMTYPE), "link"),
    ],
    ids=["truncated", "empty", "altered", "parent", "nested parent", "link"],
)
def test_a_bad_archive_leaves_nothing(define, tmp_path, content, cause):
    define()
    (tmp_path / "toy.tar.xz").write_bytes(content)
    refused(tmp_path / "raw" / "toy", tmp_path, cause)


def test_an_absolute_member_is_refused(define, tmp_path):
    define()
    (tmp_path / "toy.tar.xz").write_bytes(archive({str(tmp_path / "raw" / "escaped"): b"x"}))
    refused(tmp_path / "raw" / "toy", tmp_path, "outside its folder")


def test_a_wrong_mirror_is_named(define, tmp_path):
    define()
    refused(tmp_path / "raw" / "toy", tmp_path, "has no toy.tar.xz")
    refused(tmp_path / "raw" / "toy", tmp_path / "typo", "not a folder")


def test_a_server_that_fails_twice_and_then_answers(define, server, tmp_path):
    define(url=server.url, unpack=True)
    body = archive(FILES)
    cut_short = (200, {"Content-Length": len(body)}, body[:50])
    server.answers = [(503, {}, b""), cut_short, (200, {}, body)]
    fetch("toy", tmp_path / "toy", None)
    assert tree(tmp_path / "toy") == FILES
    recorded = (tmp_path / "toy.sha256").read_text()
    assert recorded == f"{hashlib.sha256(body).hexdigest()}  toy.tar.xz\n"


def test_a_later_download_must_match_the_first(define, server, tmp_path):
    define(url=server.url)
    server.answers = [(200, {}, b"first"), (200, {}, b"first"), (200, {}, b"other")]
    fetch("toy", tmp_path / "toy", None)
    fetch("toy", tmp_path / "toy", tmp_path)  # a mirror that lacks it
    refused(tmp_path / "toy", None, "altered")
    assert tree(tmp_path / "toy") == {"toy.tar.xz": b"first"}


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((404, {}, b""), "404"),
        ((200, {"Content-Type": "text/html"}, b"<p>Sign in"), "web page"),
        ((200, {}, archive({"../escaped": b"x"})), "outside its folder"),
    ],
)
def test_a_bad_answer_records_nothing(define, server, tmp_path, answer, cause):
    define(url=server.url, unpack=True)
    server.answers = [answer] * 4
    refused(tmp_path / "raw" / "toy", None, cause)


def test_a_file_with_an_address_may_come_from_the_mirror(define, server, tmp_path):
    define(url=server.url)
    server.answers = []
    (tmp_path / "toy.tar.xz").write_bytes(b"mirrored")
    fetch("toy", tmp_path / "toy", tmp_path)
    assert tree(tmp_path / "toy") == {"toy.tar.xz": b"mirrored"}


def test_the_table_agrees_with_the_real_mirror(mirror, tmp_path):
    manifest = json.loads((mirror / "manifest.json").read_text(encoding="utf-8"))
    for name, source in SOURCES.items():
        if source.origins:
            assert source.digest == manifest[name]["digest"]
            assert source.origins == [Origin(**each) for each in manifest[name]["origins"]]
    fetch("wiki50", tmp_path / "wiki50", mirror)
    assert len(tree(tmp_path / "wiki50")) == 50
