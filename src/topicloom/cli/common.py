"""What the commands share: their FILE arguments, their output, and going on after a bad file."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import Any, TextIO

import click

from topicloom.errors import UserError
from topicloom.outputs import staged
from topicloom.readers.source import files_in
from topicloom.terminal import printable


def _known_encoding(_context: click.Context, _option: object, name: str | None) -> str | None:
    try:
        "".encode(name or "utf-8")
    except LookupError as error:
        raise click.BadParameter(f"unknown text encoding '{name}'") from error
    return name


files_argument = click.argument("files", metavar="FILE...", nargs=-1, required=True)
DATA = click.Path(exists=True, path_type=Path)
data_argument = click.argument("data", type=DATA)
output_option = click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path),
    help="Write to this file, not to standard output.",
)
encoding_option = click.option(
    "--encoding",
    callback=_known_encoding,
    help="The input's encoding, such as big5. Without it, the encoding is detected.",
)
device_option = click.option(
    "--device", type=click.Choice(["auto", "cpu", "cuda", "mps"]), default="auto", show_default=True
)
seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True
)
epochs_option = click.option(
    "--epochs", type=click.IntRange(1), metavar="N", help="Passes over the data, at most."
)
out_option = click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder to save the model in.",
)


def format_option(*names: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """`--format`, passed to the command as `form`. The first name is the default."""
    choice = click.Choice(names, case_sensitive=False)
    return click.option("--format", "form", type=choice, default=names[0], show_default=True)


@contextmanager
def training(out: Path) -> Iterator[None]:
    """Around a command that trains a model and saves it in `out`, which is checked first."""
    from topicloom.training.folders import check_target

    check_target(out)
    yield
    click.echo(printable(f"Saved the model in {out}. Pass that folder as --model."), err=True)


def score_table(title: str, columns: Sequence[str], rows: Sequence[tuple[str, Any]]) -> str:
    """Each row is a system's name, and a dataclass with a number for each column."""
    width = max(len(name) for name, _ in rows)
    lines = [title, " " * width + "".join(f"{column:>12}" for column in columns)]
    for name, scores in rows:
        lines.append(f"{name:{width}}" + "".join(f"{value:12.1f}" for value in astuple(scores)))
    return printable("\n".join(lines) + "\n")


class Batch:
    """A command's FILE arguments. A file that fails is reported, and the rest go on."""

    def __init__(self, files: Sequence[str]) -> None:
        self.failures = 0
        self._listed: list[UserError] = []
        self.paths = list(self.each(files, files_in))  # "-" stands for standard input

    def read[Result](self, reader: Callable[[str], Iterable[Result]]) -> Iterator[Result]:
        """Everything that `reader` finds in the files."""
        return self.each(self.paths, reader)

    def each[Item, Result](
        self, items: Iterable[Item], work: Callable[[Item], Iterable[Result]]
    ) -> Iterator[Result]:
        """The results of `work` on each item. A `UserError` ends only the item that raised it."""
        for item in items:
            try:
                yield from work(item)
            except UserError as error:
                self.failures += 1
                _report(error)

    def failed(self, error: UserError) -> None:
        """For long runs, where a message would scroll away: it is listed after the results."""
        self.failures += 1
        self._listed.append(error)

    @contextmanager
    def writing(self, output: Path | None, *inputs: Path | None) -> Iterator[TextIO]:
        """Yield the stream for results; afterwards, exit with status 1 if anything failed.

        `output` appears only once it is whole, and may be none of the files or further `inputs`.
        """
        try:
            if output is None or str(output) == "-":
                with _standard_output() as stream:
                    yield stream
            else:
                _refuse_input(output, [*self.paths, *filter(None, inputs)])
                with _output_file(output) as stream:
                    yield stream
                    if self.failures and stream.seekable() and not stream.tell():
                        raise click.exceptions.Exit(1)  # an earlier result is not lost for nothing
        finally:
            for error in self._listed:
                _report(error)
        if self.failures:
            raise click.exceptions.Exit(1)


def _report(error: UserError) -> None:
    click.echo(f"Error: {printable(str(error))}", err=True)


def _refuse_input(output: Path, inputs: Iterable[str | Path]) -> None:
    for source in inputs:
        try:
            found = os.fstat(0) if source == "-" else Path(source).stat()
            same = output.is_file() and os.path.samestat(found, output.stat())
        except OSError:
            continue
        if same:
            raise UserError(f"{output} is an input too: choose another --output")


@contextmanager
def _standard_output() -> Iterator[TextIO]:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    with _reporting("standard output"):
        yield sys.stdout
        sys.stdout.flush()


@contextmanager
def _output_file(output: Path) -> Iterator[TextIO]:
    def opened(path: Path) -> TextIO:
        return path.open("w", encoding="utf-8", errors="backslashreplace", newline="")

    with _reporting(str(output)):
        if output.exists() and not output.is_file():  # a device or a pipe can't be replaced
            with opened(output) as stream:
                yield stream
            return
        with staged(output.resolve()) as draft, opened(draft) as stream:
            if output.exists():
                draft.chmod(output.stat().st_mode)
            yield stream


@contextmanager
def _reporting(target: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # click ends quietly, as `| head` expects
    except OSError as error:
        raise UserError(f"can't write {target}: {error.strerror or error}") from error
