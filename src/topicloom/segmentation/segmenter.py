"""Topic segmentation of users' own texts."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, overload

import numpy as np

from topicloom.documents import Document, Segment, Segmented
from topicloom.errors import UserError, check_count
from topicloom.readers.markdown import read_plain
from topicloom.readers.source import not_text
from topicloom.readers.units import Units, split_units
from topicloom.segmentation.cutting import Places, choose, weigh
from topicloom.segmentation.keywords import keywords
from topicloom.segmentation.predictions import Prediction, Predictor

if TYPE_CHECKING:
    from topicloom.segmentation.scores import Convention, Measure
    from topicloom.training.settings import Device

_BATCH_UNITS = 20_000
# Some models take quadratic time, so a longer text is shown to them in overlapping parts.
_PART_UNITS = 2_000
_OVERLAP = 100
_START = attrgetter("start")

Labelled = str | Path | Iterable[Segmented]


@dataclass(frozen=True, slots=True)
class Analysis:
    """A document with the score of every place where it may be cut."""

    document: Document
    units: Units
    places: Places

    def cut(self, segments: int | None = None, max_chars: int | None = None) -> list[Segment]:
        check_count("segments", segments)
        check_count("max_chars", max_chars)
        document, text = self.document, self.document.text
        try:
            starts = choose(document, self.units, self.places, segments, max_chars)
        except UserError as error:
            raise UserError(f"{document.id}: {error}") from error
        spans = list(pairwise([*(offset for offset, _ in starts), len(text)]))
        said = _without_names_and_code(document)
        words = keywords([said[start:end] for start, end in spans], self.units.language)
        return [
            Segment(start, end, text[start:end], found, round(score, 4), *self.seconds(start, end))
            for (start, end), found, (_, score) in zip(spans, words, starts, strict=True)
        ]

    def seconds(self, start: int, end: int) -> tuple[float | None, float | None]:
        """When a stretch of the text was spoken. Within a cue, speech is taken to be even."""
        cues = self.document.cues
        if not cues:
            return None, None
        first = min(bisect_right(cues, start, key=attrgetter("end")), len(cues) - 1)
        last = max(bisect_left(cues, end, key=_START), first + 1)

        def at(offset: int) -> Iterator[float]:
            for cue in cues[first:last]:
                share = min(max((offset - cue.start) / (cue.end - cue.start), 0), 1)
                yield round(cue.start_s + share * (cue.end_s - cue.start_s), 3)

        return next(at(start)), max(at(end))


@dataclass(frozen=True, slots=True)
class Quality:
    """Percentages. Lower is better for Pk and WindowDiff, higher for the boundaries' scores."""

    pk: float
    windowdiff: float
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True, slots=True)
class Evaluation:
    documents: int
    convention: str
    model: Quality
    no_boundaries: Quality


class Segmenter:
    """Cuts texts where their topic changes: `Segmenter.load()(text)`."""

    def __init__(self, predictor: Predictor) -> None:
        self.predictor = predictor

    @classmethod
    def load(cls, model: str | Path = "fast", device: Device = "auto") -> Segmenter:
        """`fast`, `accurate`, the name of a method that needs no training, or a model's folder."""
        from topicloom.segmentation.loading import load_predictor

        return cls(load_predictor(model, device))

    @overload
    def __call__(  # type: ignore[overload-overlap]  # a string is an iterable of strings too
        self, texts: str | Document, *, segments: int | None = None, max_chars: int | None = None
    ) -> list[Segment]: ...

    @overload
    def __call__(
        self,
        texts: Iterable[str | Document],
        *,
        segments: int | None = None,
        max_chars: int | None = None,
    ) -> list[list[Segment]]: ...

    def __call__(
        self,
        texts: str | Document | Iterable[str | Document],
        *,
        segments: int | None = None,
        max_chars: int | None = None,
    ) -> list[Segment] | list[list[Segment]]:
        """The segments of a text, or a list of them for each of several texts.

        `segments` asks for exactly that many; no segment is longer than `max_chars`.
        """
        if isinstance(texts, str | Document):
            return self([texts], segments=segments, max_chars=max_chars)[0]
        if not isinstance(texts, Iterable):
            raise not_text(texts)
        return [analysis.cut(segments, max_chars) for analysis in self.analyse(texts)]

    def analyse(self, texts: Iterable[str | Document]) -> Iterator[Analysis]:
        """Score the texts, a batch at a time, without cutting them yet."""
        batch, size = [], 0
        for text in texts:
            if not isinstance(text, str | Document):
                raise not_text(text)
            document = read_plain(text, "text") if isinstance(text, str) else text
            units = split_units(document)
            batch.append((document, units))
            size += len(units.texts) + 1
            if size >= _BATCH_UNITS:
                yield from self._analysed(batch)
                batch, size = [], 0
        yield from self._analysed(batch)

    def _analysed(self, batch: list[tuple[Document, Units]]) -> Iterator[Analysis]:
        inputs = [Segmented(doc.id, units.texts, [], units.paragraphs) for doc, units in batch]
        for (document, units), prediction in zip(batch, self._predict(inputs), strict=True):
            yield Analysis(document, units, weigh(prediction, units))

    def _predict(self, documents: Sequence[Segmented]) -> list[Prediction]:
        """The model never sees gold sections, an empty text or a very long one."""
        scores = [np.ones(len(document.units)) for document in documents]
        starts: list[list[int]] = [[0] for _ in documents]
        for parts in _batches_of_parts(documents):
            predictions = self.predictor.predict([part for *_, part in parts])
            for (number, first, kept, _), found in zip(parts, predictions, strict=True):
                own = slice(kept.start - first, kept.stop - first)
                scores[number][kept.start : kept.stop] = found.scores[own]
                starts[number] += [first + at for at in found.starts[1:] if first + at in kept]
        return [Prediction(*pair) for pair in zip(scores, starts, strict=True)]

    @classmethod
    def train(
        cls,
        data: Labelled,
        dev: Labelled | None = None,
        *,
        model: str = "fast",
        device: Device = "auto",
        seed: int = 0,
        epochs: int | None = None,
        encoding: str | None = None,
    ) -> Segmenter:
        """Train on a file or folder of labelled documents. `dev` tunes the threshold."""
        from topicloom.segmentation.custom import train_predictor

        training = _labelled(data, encoding)
        held_out = None if dev is None else _labelled(dev, encoding)
        return cls(
            train_predictor(
                training, held_out, model=model, device=device, seed=seed, epochs=epochs
            )
        )

    def evaluate(
        self, data: Labelled, convention: Convention = "koshorek", encoding: str | None = None
    ) -> Evaluation:
        """Score the model on labelled documents, beside not cutting at all."""
        gold = _labelled(data, encoding)
        predicted = [prediction.starts for prediction in self._predict(gold)]
        return Evaluation(
            len(gold),
            convention,
            _quality(gold, predicted, convention),
            _quality(gold, [[0] for _ in gold], convention),
        )

    def save(self, folder: str | Path) -> None:
        from topicloom.segmentation.loading import save_predictor

        save_predictor(self.predictor, Path(folder))


def _batches_of_parts(
    documents: Sequence[Segmented],
) -> Iterator[list[tuple[int, int, range, Segmented]]]:
    """For each part: its document's number, its first unit, the units it answers for, itself."""
    batch, size = [], 0
    for number, document in enumerate(documents):
        count, paragraphs = len(document.units), document.paragraphs
        parts = -(-count // _PART_UNITS) if count > 1 else 0
        for part in range(parts):
            kept = range(part * count // parts, (part + 1) * count // parts)
            first, last = max(kept.start - _OVERLAP, 0), kept.stop + _OVERLAP
            opening = paragraphs[bisect_left(paragraphs, first) : bisect_left(paragraphs, last)]
            shown = Segmented(
                document.id, document.units, [], opening, document.linked, document.bold
            )
            batch.append((number, first, kept, shown.window(first, last)))
            size += len(kept)
            if size >= _BATCH_UNITS:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


def _without_names_and_code(document: Document) -> str:
    """The text that keywords come from, with every character still in its place."""
    pieces, position = [], 0
    for block in document.blocks:
        if block.kind in ("label", "code"):
            pieces += [document.text[position : block.start], " " * (block.end - block.start)]
            position = block.end
    return "".join([*pieces, document.text[position:]])


def _labelled(data: Labelled, encoding: str | None) -> list[Segmented]:
    from topicloom.corpora.reading import read_segmented

    if isinstance(data, str | Path):
        return read_segmented(data, encoding=encoding)
    documents = list(data)
    if not documents or not all(isinstance(doc, Segmented) and doc.sections for doc in documents):
        raise UserError("expected labelled documents: a path, or `Segmented` objects with sections")
    return documents


def _quality(gold: list[Segmented], predicted: list[list[int]], convention: Convention) -> Quality:
    from topicloom.segmentation import measures, metrics
    from topicloom.segmentation.scores import Example, TestScores

    counts = TestScores(
        windows=metrics.score(gold, predicted, convention),
        boundaries=metrics.boundaries(gold, predicted),
        example=Example(units=len(gold[0].units), gold=gold[0].starts, predicted=predicted[0]),
    )
    names: list[Measure] = ["pk", "windowdiff", "precision", "recall", "f1"]
    return Quality(*(measures.measure(name, counts, convention) for name in names))
