"""The `topicloom` command. A command's file imports its track only when the command runs."""

from typing import Any

import click

from topicloom import __version__
from topicloom.errors import UserError


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except UserError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands)
@click.version_option(__version__)
def main() -> None:
    """Find the topical structure of text."""
