"""Measuring calls and commands, each in a new process on one thread."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, NamedTuple

from topicloom.benchmark.meter import passes
from topicloom.benchmark.scores import Comparison, Cost, Interface, Results, Run, Timing
from topicloom.errors import UserError
from topicloom.provenance import provenance, write_scores

SEED = 0
FILE = "FILE"  # among a command's arguments, stands for each input in turn
TOPICLOOM = [sys.executable, "-c", "from topicloom.cli.main import main; main()"]
_THREAD_POOLS = ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON")

Argument = str | Path


@dataclass(frozen=True)
class Inputs:
    unit: str
    least: Path | None  # for the cold start
    files: list[tuple[int, Path]]  # with their sizes, from small to large

    @property
    def small(self) -> Inputs:
        return replace(self, files=self.files[:1])

    @property
    def large(self) -> Inputs:
        return replace(self, files=self.files[-1:])

    @property
    def without_start(self) -> Inputs:
        return replace(self, least=None)


class Measured(NamedTuple):
    timing: Timing
    answers: list[Any]  # for each input, if they were asked for


def json_lines(records: Sequence[Any]) -> str:
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def release(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError as error:
        raise UserError(f"the benchmark needs {package}: pip install '.[benchmark]'") from error


def measure_group(path: str, given: Mapping[str, Path], cores: int, target: Path) -> None:
    """Run the function of `groups/` that `path` names, on the files that it is `given`."""
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder), cores)
        resolve_name(path)(bench, **{name: file.resolve() for name, file in given.items()})
    write_scores(bench.results, target)


class Bench:
    """Collects one group's results. Its processes share a scratch folder and an index cache."""

    def __init__(self, folder: Path, cores: int) -> None:
        self.folder = folder
        self.results = Results(provenance=provenance("benchmark", SEED), cores=cores)

    def scratch(self) -> Path:
        return Path(mkdtemp(dir=self.folder))

    def file(self, name: str, content: str | bytes) -> Path:
        path = self.scratch() / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def inputs[Item](
        self,
        name: str,
        unit: str,
        items: Sequence[Item],
        write: Callable[[Sequence[Item]], str | bytes] = json_lines,
        size: Callable[[Item], int] = lambda _: 1,
        least: int = 1,
    ) -> Inputs:
        """Files of the first `least` items, of every tenth item, and of all."""
        parts = items[::10], items
        return Inputs(
            unit,
            self.file(name, write(items[:least])),
            [(sum(map(size, part)), self.file(name, write(part))) for part in parts],
        )

    def call(
        self,
        feature: str,
        subject: Callable[..., Any],
        inputs: Inputs,
        *,
        answers: bool = False,
        **options: Any,
    ) -> Measured:
        """Time a function of `calls.py` or `peers.py`."""
        reply = self.scratch() / "reply.json"
        request = {
            "subject": f"{subject.__module__}:{subject.__name__}",
            "options": options,
            "least": inputs.least,
            "files": inputs.files,
            "answers": answers,
            "reply": reply,
            "since": time.time(),
        }
        probe = [sys.executable, "-m", "topicloom.benchmark.probe"]
        self.cost(feature, [*probe, json.dumps(request, default=str)])
        found = json.loads(reply.read_bytes())
        interface: Interface = "peer" if subject.__module__.endswith(".peers") else "Python"
        timing = self.record(feature, interface, inputs.unit, found["start"], found["runs"])
        return Measured(timing, found["answers"])

    def command(self, feature: str, inputs: Inputs, *arguments: Argument) -> None:
        """Time `topicloom ARGUMENTS`, from the start of its process to the end."""

        def best(file: Path) -> Cost:
            command = [*TOPICLOOM, *(file if each == FILE else each for each in arguments)]
            return min((self.cost(feature, command) for _ in passes()), key=lambda cost: cost.cpu)

        start = best(inputs.least) if inputs.least else None
        runs = [Run(size=size, **dict(best(file))) for size, file in inputs.files]
        self.record(feature, "command", inputs.unit, start, runs)

    def cost(self, feature: str, command: Sequence[Argument], folder: Path | None = None) -> Cost:
        """Of one run of `command` and its children, in `folder` or else an empty one."""
        environment = {f"{pool}_NUM_THREADS": "1" for pool in _THREAD_POOLS}
        environment["TOPICLOOM_CACHE"] = str(self.folder / "cache")
        done = subprocess.run(
            [sys.executable, "-m", "topicloom.benchmark.meter", *command],
            cwd=folder or self.scratch(),
            env=os.environ | environment,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise UserError(f"'{feature}' failed:\n{done.stderr[-4000:]}")
        return Cost.model_validate_json(done.stdout)

    def record(
        self,
        feature: str,
        interface: Interface,
        unit: str = "",
        start: Cost | None = None,
        runs: Sequence[Run] = (),
    ) -> Timing:
        timing = Timing(feature=feature, interface=interface, unit=unit, start=start, runs=[*runs])
        self.results.timings.append(timing)
        return timing

    def compare(
        self, ours: Measured, peer: Measured, target: float, answers: str, agree: bool = True
    ) -> None:
        own, other = ours.timing.runs[-1], peer.timing.runs[-1]
        self.results.comparisons.append(
            Comparison(
                ours=ours.timing.feature,
                peer=peer.timing.feature,
                cpu_ratio=own.size / own.cpu / (other.size / other.cpu),
                wall_ratio=own.size / own.wall / (other.size / other.wall),
                target=target,
                answers=answers,
                agree=agree,
            )
        )
