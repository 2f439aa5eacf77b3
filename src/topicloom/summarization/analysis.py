"""Running the stages that a summariser's graphs need, on users' dialogues."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from topicloom.documents import Turn
from topicloom.summarization.actions import Stages
from topicloom.summarization.structures import Structure
from topicloom.summarization.transcripts import topic_starts

if TYPE_CHECKING:
    from topicloom.summarization.model import Model


def analyse(dialogues: Sequence[Sequence[Turn]], model: Model) -> list[Structure]:
    graphs = model.settings.graphs
    found: dict[str, Sequence[Any]] = {}
    if "action" in graphs.kinds:
        found["triples"] = [own for _, own in Stages().run(dialogues, graphs.coreference)]
    if model.discourse:
        found["links"] = model.discourse.parse(dialogues)
    if "topics" in graphs.kinds:
        found["topics"] = topic_starts(dialogues, model.settings.topics)
    return [
        Structure(**{name: own[n] for name, own in found.items()}) for n in range(len(dialogues))
    ]
