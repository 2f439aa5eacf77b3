"""Linked texts as one HTML page that needs no script and no network."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TextIO

from topicloom.linking.linker import Mention
from topicloom.readers.knowledge_base import Entity
from topicloom.readers.mentions import Passage


def write_page(
    linked: Iterable[tuple[Passage, list[Mention]]], entities: Mapping[str, Entity], stream: TextIO
) -> None:
    from jinja2 import Environment, PackageLoader

    templates = Environment(loader=PackageLoader(__package__, "."), autoescape=True)
    page = templates.get_template("page.html")
    stream.writelines(page.generate(linked=linked, entities=entities, pieces=_pieces))


def _pieces(text: str, mentions: list[Mention]) -> Iterator[tuple[str, Mention | None]]:
    """The text, once. A mention that overlaps an earlier one marks only what is left of it."""
    done = 0
    for mention in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        yield text[done : mention.start], None
        yield text[max(done, mention.start) : mention.end], mention
        done = max(done, mention.end)
    yield text[done:], None
