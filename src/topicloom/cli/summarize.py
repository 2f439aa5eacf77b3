"""`topicloom summarize`."""

from itertools import chain, islice, tee
from pathlib import Path
from typing import TYPE_CHECKING

import click

from topicloom.cli import common
from topicloom.errors import UserError
from topicloom.terminal import json_line, printable

if TYPE_CHECKING:
    from topicloom.training.settings import Device

model_option = click.option(
    "--model",
    default="flan-t5-base",
    show_default=True,
    metavar="NAME|DIR",
    help="A pretrained model's name, lead3, or a trained summariser's folder.",
)
beams_option = click.option(
    "--beams", type=click.IntRange(1, 64), metavar="N", help="Beams to search with; 1 is quickest."
)


@click.command()
@common.files_argument
@model_option
@beams_option
@common.format_option("text", "jsonl")
@common.output_option
@common.encoding_option
@common.device_option
def summarize(
    files: tuple[str, ...],
    model: str,
    beams: int | None,
    form: str,
    output: Path | None,
    encoding: str | None,
    device: Device,
) -> None:
    """Summarise chats and transcripts in English.

    FILE is a chat, a transcript or JSON Lines; or a folder of them; or - for standard input.
    A long conversation gets a line for each of its parts.
    """
    from topicloom.readers.files import read
    from topicloom.summarization.summarizer import Summarizer

    batch = common.Batch(files)
    with batch.writing(output) as stream:
        found = batch.read(lambda path: read(path, encoding))
        if not (first := list(islice(found, 2))):
            return  # before the model is loaded for nothing
        documents, given = tee(chain(first, found))
        results = Summarizer.load(model, device, beams=beams).attempt(given)
        for document, summary in zip(documents, results, strict=True):
            if isinstance(summary, UserError):
                batch.failed(summary)
            elif form == "jsonl":
                stream.write(json_line({"id": document.id, "summary": summary}))
            else:
                text = f"{document.id}\n{summary}\n" if first[1:] else summary
                stream.write(printable(text) + "\n")
