"""`topicloom graph`."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

import click

from topicloom.cli import common
from topicloom.errors import UserError
from topicloom.terminal import printable

if TYPE_CHECKING:
    from topicloom.documents import Document
    from topicloom.summarization.actions import ActionGraph

_WRITERS = {"text": "plain:write_text", "jsonl": "plain:write_jsonl", "html": "page:write_html"}


@click.command()
@common.files_argument
@click.option(
    "--parser",
    default="compact",
    show_default=True,
    metavar="compact|official|DIR",
    help="The shipped parser, Stanza's official models (downloaded on first use), or your own.",
)
@click.option(
    "--coreference",
    type=click.Choice(["ranker", "stanza"]),
    default="ranker",
    show_default=True,
    help="The shipped mention ranker, or Stanza's coreference processor.",
)
@click.option(
    "--corenlp", metavar="URL", help="Send the text to this CoreNLP server for the triples."
)
@common.format_option(*_WRITERS)
@common.output_option
@common.encoding_option
def graph(
    files: tuple[str, ...],
    parser: str,
    coreference: str,
    corenlp: str | None,
    form: str,
    output: Path | None,
    encoding: str | None,
) -> None:
    """Show who is meant, and who did what, in English chats and transcripts.

    FILE is a chat, a transcript, JSON Lines or plain text; or a folder of them; or - for standard
    input. --format html draws the coreference chains and the action graph on one page.
    """
    from topicloom.readers.files import read
    from topicloom.summarization.actions import Stages

    def succeeded(results: Iterable[ActionGraph | UserError]) -> Iterator[ActionGraph]:
        for result in results:
            if isinstance(result, UserError):
                batch.failed(result)
                continue
            if result.skipped:
                _note(result.id, f"turns left out, as not in English: {_listed(result.skipped)}")
            yield result

    stages = Stages.chosen(parser, coreference, corenlp)
    batch = common.Batch(files)
    with batch.writing(output) as stream:
        documents = map(_noting_lead, batch.read(lambda path: read(path, encoding)))
        graphs = succeeded(stages.attempt(documents))
        if first := next(graphs, None):
            write = resolve_name(f"topicloom.summarization.drawing.{_WRITERS[form]}")
            stream.writelines(write(chain([first], graphs)))


def _noting_lead(document: Document) -> Document:
    from topicloom.summarization.conversations import preamble

    if preamble(document):
        _note(document.id, "the text before the first speaker is nobody's turn, and is left out")
    return document


def _listed(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 10} more" if len(numbers) > 10 else ""
    return ", ".join(map(str, numbers[:10])) + more


def _note(name: str, text: str) -> None:
    click.echo(printable(f"{name}: {text}"), err=True)
