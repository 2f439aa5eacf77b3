"""Summaries of users' own conversations."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import batched
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, overload

from topicloom.documents import Dialogue, Document, Turn
from topicloom.errors import UserError, check_count
from topicloom.readers.text import encodable
from topicloom.summarization import actions
from topicloom.summarization.conversations import (
    Source,
    as_dialogue,
    preamble,
    require_english,
    require_size,
)
from topicloom.summarization.isolation import isolated
from topicloom.summarization.names import respelt
from topicloom.summarization.settings import BART, FLAN
from topicloom.summarization.untuned import lead3

if TYPE_CHECKING:
    from topicloom.summarization.model import Model
    from topicloom.training.settings import Device

MOST_CHARACTERS = 10_000_000  # in one dialogue: a week of speech, or years of chat
_BATCH = 256  # dialogues, among which those of like length are summarised together
_FINISHED = re.compile(r".*[.!?][\"'”’)]*(?= |$)|.*[。！？]")

Labelled = str | Path | Iterable[Dialogue]


@dataclass(frozen=True, slots=True)
class Quality:
    """ROUGE F1 in percent, with stemming."""

    rouge1: float
    rouge2: float
    rougeL: float
    rougeLsum: float


@dataclass(frozen=True, slots=True)
class Evaluation:
    dialogues: int
    model: Quality
    lead3: Quality
    failures: list[str]  # why each dialogue that got no summary failed; those count as zero


class Summarizer:
    """Says who did what in a conversation: `Summarizer.load()(dialogue)`."""

    def __init__(self, model: Model | None) -> None:
        self.model = model  # None is lead-3

    @classmethod
    def load(
        cls, model: str | Path = FLAN, device: Device = "auto", *, beams: int | None = None
    ) -> Summarizer:
        """A trained summariser's folder, a pretrained model's name, or `lead3`."""
        check_count("beams", beams)
        if model == "lead3":
            return cls(None)
        from topicloom.summarization.loading import open_model

        opened = open_model(model, device)
        if opened.settings.backbone == BART and not opened.card:
            raise UserError(f"{model} only copies its input until it is trained: train it first")
        if beams:
            decoding = opened.settings.decoding.model_copy(update={"beams": beams})
            opened.settings = opened.settings.model_copy(update={"decoding": decoding})
        return cls(opened)

    @overload
    def __call__(self, dialogues: Source) -> str: ...  # type: ignore[overload-overlap]

    @overload
    def __call__(self, dialogues: Iterable[Source]) -> list[str]: ...

    def __call__(self, dialogues: Source | Iterable[Source]) -> str | list[str]:
        """The summary of a dialogue, or of each of several. Any that fails raises its error."""
        if isinstance(dialogues, str | Document | Dialogue) or not isinstance(dialogues, Iterable):
            return self([dialogues])[0]
        summaries = []
        for result in self.attempt(dialogues):
            if isinstance(result, UserError):
                raise result
            summaries.append(result)
        return summaries

    def attempt(self, dialogues: Iterable[Source]) -> Iterator[str | UserError]:
        """For each dialogue in turn, its summary or the reason why it has none."""
        for batch in batched(dialogues, _BATCH, strict=False):
            # One at a time, or a refusal would have the others checked again.
            checked = [isolated(lambda one: [self._checked(*one)], [each])[0] for each in batch]
            usable = [each for each in checked if isinstance(each, Dialogue)]
            summaries = iter(isolated(self._summarise, usable))
            for source, each in zip(batch, checked, strict=True):
                result = next(summaries) if isinstance(each, Dialogue) else each
                if not isinstance(result, str | UserError):
                    name = getattr(source, "id", "dialogue")
                    result = UserError(f"{name}: summarising failed: {result!r}")
                yield result

    def _checked(self, source: Source) -> Dialogue:
        parses = self.model and "action" in self.model.settings.graphs.kinds
        require_size(source, actions.MOST_CHARACTERS if parses else MOST_CHARACTERS)
        dialogue = as_dialogue(source)
        if text := preamble(source):
            dialogue = replace(dialogue, turns=[Turn("", text), *dialogue.turns])
        if self.model:
            from topicloom.summarization.loading import reads_only_english

            if reads_only_english(self.model):
                require_english(dialogue, f"summarising with {self.model.settings.backbone}")
        return dialogue

    def _summarise(self, dialogues: Sequence[Dialogue]) -> list[str]:
        turns = [each.turns for each in dialogues]
        if not self.model:
            return list(map(lead3, turns))
        from topicloom.summarization.analysis import analyse

        summaries = self.model.summarise([*zip(turns, analyse(turns, self.model), strict=True)])
        return [
            respelt(_whole_sentences(summary, self.model), own)
            for summary, own in zip(summaries, turns, strict=True)
        ]

    @classmethod
    def train(
        cls,
        data: Labelled,
        dev: Labelled | None = None,
        *,
        model: str | Path | None = None,
        graphs: Sequence[str] = (),
        discourse: str | Path | None = None,
        device: Device = "auto",
        seed: int = 0,
        epochs: int | None = None,
        encoding: str | None = None,
    ) -> Summarizer:
        """Fine-tune `model` on dialogues with summaries. It is flan-t5-base, or with `graphs`
        bart-base, unless another is named. `discourse` is a discourse parser's folder."""
        check_count("epochs", epochs)
        training = _labelled(data, encoding)
        held_out = None if dev is None else _labelled(dev, encoding)
        from topicloom.summarization.custom import fine_tune, with_graphs
        from topicloom.summarization.loading import open_model

        kinds = [graphs] if isinstance(graphs, str) else graphs
        opened = open_model(model or (BART if kinds else FLAN), device)
        summarizer = cls(with_graphs(opened, kinds, Path(discourse) if discourse else None, seed))
        for dialogue in (*training, *(held_out or ())):
            summarizer._checked(dialogue)
        fine_tune(opened, training, held_out, seed, epochs)
        return summarizer

    def evaluate(self, data: Labelled, encoding: str | None = None) -> Evaluation:
        """Score the model on dialogues with summaries, beside taking their first three turns."""
        gold = _labelled(data, encoding)
        results = list(self.attempt(gold))
        return Evaluation(
            len(gold),
            _quality([each if isinstance(each, str) else "" for each in results], gold),
            _quality([lead3(each.turns) for each in gold], gold),
            [str(each) for each in results if isinstance(each, UserError)],
        )

    def save(self, folder: str | Path) -> None:
        if not self.model:
            raise UserError("lead3 has nothing to save")
        self.model.save(Path(folder))


def _whole_sentences(summary: str, model: Model) -> str:
    """A line that ran into the model's limit of tokens loses its unfinished last sentence."""
    lines = []
    for line in summary.split("\n"):
        tokens = len(model.tokenizer(encodable(line)).input_ids)
        finished = _FINISHED.match(line)
        is_cut = tokens >= 0.9 * model.settings.decoding.max_tokens
        lines.append(finished[0] if finished and is_cut else line)
    return "\n".join(lines)


def _labelled(data: Labelled, encoding: str | None) -> list[Dialogue]:
    from topicloom.readers.summaries import read_summarised

    dialogues = read_summarised(data, encoding) if isinstance(data, str | Path) else list(data)
    if not dialogues or not all(isinstance(d, Dialogue) and d.summaries for d in dialogues):
        raise UserError("expected dialogues with summaries: a path, or `Dialogue` objects")
    return dialogues


def _quality(summaries: list[str], gold: list[Dialogue]) -> Quality:
    from topicloom.summarization.metrics import rouge

    scores = rouge(summaries, [each.summaries for each in gold])
    return Quality(**{name: fmean(own) for name, own in scores})
