"""`topicloom segment`."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

import click

from topicloom.cli import common
from topicloom.errors import UserError

if TYPE_CHECKING:
    from topicloom.documents import Document
    from topicloom.training.settings import Device

_WRITERS = {
    "text": "plain:write_text",
    "jsonl": "plain:write_jsonl",
    "markdown": "markdown:write_markdown",
    "chapters": "chapters:write_chapters",
    "vtt": "chapters:write_webvtt",
    "html": "page:write_html",
}

model_option = click.option(
    "--model",
    default="fast",
    show_default=True,
    metavar="fast|accurate|NAME|DIR",
    help="A built-in model, a method that needs no training, or a trained model's folder.",
)


@click.command()
@common.files_argument
@model_option
@click.option("--segments", type=click.IntRange(1), metavar="N", help="Make exactly N segments.")
@click.option(
    "--max-chars", type=click.IntRange(1), metavar="N", help="Let no segment be longer than this."
)
@common.format_option(*_WRITERS)
@common.output_option
@common.encoding_option
@common.device_option
def segment(
    files: tuple[str, ...],
    model: str,
    segments: int | None,
    max_chars: int | None,
    form: str,
    output: Path | None,
    encoding: str | None,
    device: Device,
) -> None:
    """Cut documents, transcripts and chats where the topic changes.

    FILE is plain text, Markdown, HTML, JSON Lines, WebVTT, SRT, Whisper JSON or a chat; or a
    folder of them; or - for standard input. The formats chapters and vtt need timed input.
    """
    from topicloom.readers.files import read
    from topicloom.segmentation.segmenter import Segmenter
    from topicloom.segmentation.writers.results import Result

    def writable(document: Document) -> Iterator[Document]:
        if form in ("chapters", "vtt") and document.text.strip() and not document.cues:
            raise UserError(
                f"{document.id}: --format {form} needs times, as in WebVTT, SRT or Whisper JSON"
            )
        yield document

    batch = common.Batch(files)
    with batch.writing(output) as stream:
        segmenter = Segmenter.load(model, device)
        documents = batch.each(batch.read(lambda path: read(path, encoding)), writable)
        results = batch.each(
            segmenter.analyse(documents),
            lambda analysis: [Result(analysis, analysis.cut(segments, max_chars))],
        )
        first = list(islice(results, 2))
        if form == "vtt" and len(first) > 1:
            raise UserError("a WebVTT file holds the chapters of one recording: give one FILE")
        if first:
            write = resolve_name(f"topicloom.segmentation.writers.{_WRITERS[form]}")
            stream.writelines(write(chain(first, results)))
