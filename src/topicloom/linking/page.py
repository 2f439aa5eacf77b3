"""Linked texts as one HTML page that needs no script and no network."""

from collections.abc import Iterable, Iterator, Mapping

from topicloom.linking.linker import Mention
from topicloom.pages import render_page
from topicloom.readers.knowledge_base import Entity
from topicloom.readers.mentions import Passage


def write_page(
    linked: Iterable[tuple[Passage, list[Mention]]], entities: Mapping[str, Entity]
) -> Iterator[str]:
    return render_page(__package__, linked=linked, entities=entities, pieces=_pieces)


def _pieces(text: str, mentions: list[Mention]) -> Iterator[tuple[str, Mention | None]]:
    """The text, once. A mention that overlaps an earlier one marks only what is left of it."""
    done = 0
    for mention in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        yield text[done : mention.start], None
        yield text[max(done, mention.start) : mention.end], mention
        done = max(done, mention.end)
    yield text[done:], None
