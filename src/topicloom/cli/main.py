"""The `topicloom` command. A command's file imports its track only when the command runs."""

from typing import Any

import click

from topicloom import __version__
from topicloom.cli import segmenter
from topicloom.cli.inspect import inspect
from topicloom.cli.run import run
from topicloom.cli.segment import segment
from topicloom.errors import UserError
from topicloom.terminal import printable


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


@main.group()
def train() -> None:
    """Train a model on your own labelled data."""


@main.group()
def evaluate() -> None:
    """Score a model on your own labelled data."""


for command in (run, segment, inspect):
    main.add_command(command)
train.add_command(segmenter.train, "segmenter")
evaluate.add_command(segmenter.evaluate, "segmenter")
