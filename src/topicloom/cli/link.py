"""`topicloom link`."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from topicloom.cli import common
from topicloom.terminal import json_line, printable

if TYPE_CHECKING:
    from topicloom.linking.linker import Mention
    from topicloom.readers.knowledge_base import Entity
    from topicloom.readers.mentions import Passage
    from topicloom.training.settings import Device

# Read whole, as `inspect` shows them. Any other file holds a text on each line or row.
_DOCUMENTS = (".html", ".htm", ".xhtml", ".md", ".markdown", ".vtt", ".srt")
_SHOWN = 3  # other candidates, in the format for people

kb_option = click.option(
    "--kb",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="KB",
    help="The knowledge base: CSV, xlsx, JSON Lines or CCKS kb.json.",
)
model_option = click.option(
    "--model",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A folder from `topicloom train linker`. Without it, no labels are needed.",
)


@click.command()
@common.files_argument
@kb_option
@model_option
@common.format_option("text", "jsonl", "html")
@common.output_option
@common.encoding_option
@common.device_option
def link(
    files: tuple[str, ...],
    kb: Path,
    model: Path | None,
    form: str,
    output: Path | None,
    encoding: str | None,
    device: Device,
) -> None:
    """Link the names in texts to the entities of a knowledge base.

    FILE holds a text on each line; or is a CSV or xlsx table with a text or title column; or holds
    JSON lines that may bring their own mentions: CCKS lines, or this command's output. It may be a
    folder, or - for standard input.
    """
    from topicloom.linking.linker import Linker
    from topicloom.linking.page import write_page

    batch = common.Batch(files)
    with batch.writing(output, kb) as stream:
        linker = Linker.load(model, kb=kb, device=device, encoding=encoding)
        linked = linker.stream(batch.read(lambda path: _passages(path, encoding)))
        if form == "html":
            stream.writelines(write_page(linked, linker.entities))
        elif form == "jsonl":
            stream.writelines(json_line(_record(*one)) for one in linked)
        else:
            stream.writelines(_readable(*one, linker.entities) for one in linked)


def _passages(path: str, encoding: str | None) -> Iterator[Passage]:
    from topicloom.linking.linker import check
    from topicloom.readers.files import read
    from topicloom.readers.mentions import passages_in, table_passages
    from topicloom.readers.sheets import SUFFIXES

    name = path.lower()
    by_line = table_passages if name.endswith(SUFFIXES) else passages_in
    for text in read(path, encoding) if name.endswith(_DOCUMENTS) else by_line(path, encoding):
        yield check(text, path)


def _record(passage: Passage, mentions: list[Mention]) -> dict[str, Any]:
    fields = [
        {name: value for name, value in asdict(mention).items() if name != "nil_type" or value}
        for mention in mentions
    ]
    return {"id": passage.id, "text": passage.text, "mentions": fields}


def _readable(passage: Passage, mentions: list[Mention], entities: Mapping[str, Entity]) -> str:
    def named(identifier: str | None, score: float) -> str:
        entity = "NIL" if identifier is None else f"{entities[identifier].name} [{identifier}]"
        return f"{entity} {score:.2f}"

    lines = [f"{passage.id}: {passage.text}"]
    for mention in mentions:
        others = [named(one.id, one.score) for one in mention.candidates if one.id != mention.id]
        if len(others) > _SHOWN:
            others[_SHOWN:] = [f"{len(others) - _SHOWN} more"]
        rest = f"  (not {', '.join(others)})" if others else ""
        lines.append(f"  {mention.text} -> {named(mention.id, mention.score)}{rest}")
    return printable("\n".join(lines) + "\n")
