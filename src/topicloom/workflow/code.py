"""Digests of the code that a job runs. In a rule's params, they rerun just the jobs affected.

Snakemake watches a rule's script but not the library behind it. A digest covers the top-level
definitions that the script reaches through imports, and ignores comments and docstrings.
"""

import ast
import hashlib
import json
import sys
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

_SOURCE = Path(__file__).parents[2]
_EVERYTHING = "*"
# What these hold reaches a job as params, or never changes its result. A digest covers them only
# when they are among its targets.
_DECLARATIVE = {"topicloom", "settings", "registry", "sources", "scores", "errors", "jobs"}

Name = tuple[str, str]  # a module, and a definition in it


class Digests:
    """Kept in a file until any source file changes, since parsing them all takes a second."""

    def __init__(self, file: Path, scripts: Path) -> None:
        self.file, self.scripts = file, scripts
        sources = sorted([*(_SOURCE / "topicloom").rglob("*.py"), *scripts.glob("*.py")])
        stamps = [(str(own), (stat := own.stat()).st_mtime_ns, stat.st_size) for own in sources]
        self.stamp = hashlib.sha256(repr([sys.version, stamps]).encode()).hexdigest()
        self.known: dict[str, str] = {}
        with suppress(OSError, ValueError, KeyError, TypeError):
            self.known = dict(json.loads(file.read_bytes())[self.stamp])

    def of(self, script: str, *targets: str) -> str:
        if (key := " ".join([script, *targets])) not in self.known:
            self.known[key] = code_digest(self.scripts / script, *targets)
        return self.known[key]

    def save(self) -> None:
        with suppress(OSError):
            self.file.write_text(json.dumps({self.stamp: self.known}))


def code_digest(script: str | Path, *targets: str) -> str:
    """Of what `script` uses, and of `targets` ("module" or "module:name") that it looks up."""
    named = [
        (module, name or _EVERYTHING) for module, _, name in (t.partition(":") for t in targets)
    ]
    pending, seen, texts = [(str(script), _EVERYTHING), *named], set(), set()
    while pending:
        module, name = current = pending.pop()
        if current not in seen:
            seen.add(current)
            for statement in _module(module).statements(name):
                texts.add(statement.digest)
                pending += [u for u in statement.uses if u[0] == module or _counts(u[0])]
    return hashlib.sha256("".join(sorted(texts)).encode()).hexdigest()[:16]


def _counts(module: str) -> bool:
    return module.startswith("topicloom") and module.rpartition(".")[2] not in _DECLARATIVE


@dataclass
class _Statement:
    digest: str
    uses: list[Name]


@dataclass
class _Module:
    # Under "" are statements that define nothing: any use of the module runs them.
    defined: dict[str, list[_Statement]] = field(default_factory=lambda: defaultdict(list))

    def statements(self, name: str) -> list[_Statement]:
        names = list(self.defined) if name == _EVERYTHING else ["", name]
        return [statement for own in names for statement in self.defined.get(own, ())]


def _file(module: str) -> Path | None:
    if module.endswith(".py"):
        return Path(module)
    stem = _SOURCE.joinpath(*module.split("."))
    return next((f for f in (stem.with_suffix(".py"), stem / "__init__.py") if f.is_file()), None)


@cache
def _module(module: str) -> _Module:
    result, file = _Module(), _file(module)
    tree = ast.parse(file.read_bytes(), file) if file else ast.Module([], [])
    for node in _without_docstring(tree.body):
        if isinstance(node, ast.If) and "TYPE_CHECKING" in ast.dump(node.test):
            continue
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias, target in _imports(node):
                result.defined[alias].append(_Statement(f"{alias}={target}", [target]))
            continue
        uses = []
        for inner in ast.walk(node):
            if isinstance(inner, ast.Name):
                uses.append((module, inner.id))
            elif isinstance(inner, ast.Import | ast.ImportFrom):
                uses += [target for _, target in _imports(inner)]
            elif isinstance(inner, ast.FunctionDef | ast.ClassDef):
                inner.body = _without_docstring(inner.body)
        statement = _Statement(hashlib.sha256(ast.dump(node).encode()).hexdigest(), [*{*uses}])
        for name in _defines(node) or [""]:
            result.defined[name].append(statement)
    return result


def _without_docstring(body: list[ast.stmt]) -> list[ast.stmt]:
    return [n for n in body if not (isinstance(n, ast.Expr) and isinstance(n.value, ast.Constant))]


def _imports(node: ast.Import | ast.ImportFrom) -> list[tuple[str, Name]]:
    if isinstance(node, ast.Import):
        return [(alias.asname or alias.name, (alias.name, _EVERYTHING)) for alias in node.names]
    imports = []
    for alias in node.names:
        whole = f"{node.module}.{alias.name}"
        is_module = whole.startswith("topicloom") and _file(whole)
        target = (whole, _EVERYTHING) if is_module else (node.module or "", alias.name)
        imports.append((alias.asname or alias.name, target))
    return imports


def _defines(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    stored = (n for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
    return [name.id for name in stored] if isinstance(node, ast.Assign | ast.AnnAssign) else []
