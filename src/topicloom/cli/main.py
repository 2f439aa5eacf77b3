"""The `topicloom` command. A command's file imports its track only when the command runs."""

from typing import Any

import click

from topicloom import __version__
from topicloom.cli import linker, segmenter, summarizer
from topicloom.cli.graph import graph
from topicloom.cli.inspect import inspect
from topicloom.cli.link import link
from topicloom.cli.run import run
from topicloom.cli.segment import segment
from topicloom.cli.summarize import summarize
from topicloom.errors import UserError
from topicloom.terminal import guard_warnings, printable


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except UserError as error:
            raise click.ClickException(printable(str(error))) from error


@click.group(cls=_Commands)
@click.version_option(__version__)
def main() -> None:
    """Find the topical structure of text."""
    guard_warnings()


@main.group()
def train() -> None:
    """Train a model on your own labelled data."""


@main.group()
def evaluate() -> None:
    """Score a model on your own labelled data."""


for command in (run, segment, link, graph, summarize, inspect):
    main.add_command(command)
for name, track in (("segmenter", segmenter), ("linker", linker), ("summarizer", summarizer)):
    train.add_command(track.train, name)
    evaluate.add_command(track.evaluate, name)
