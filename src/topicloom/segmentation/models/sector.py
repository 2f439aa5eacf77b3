"""Arnold et al. 2019, SECTOR: A Neural Model for Coherent Topic Segmentation and
Classification."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from scipy.ndimage import gaussian_filter1d
from torch import Tensor, nn
from torch.nn import functional as F

from topicloom.segmentation.batch import Batch
from topicloom.segmentation.examples import Example, Labels, heading_words
from topicloom.segmentation.layers.embeddings import WeightedAverage
from topicloom.segmentation.layers.recurrent import BiRnn
from topicloom.segmentation.network import (
    Encoders,
    Network,
    Output,
    require_labels,
    topic_loss,
    unit_topics,
)
from topicloom.segmentation.settings import SectorSettings


class Sector(Network):
    """A BiLSTM learns each sentence's topic, or the words of its heading. It is never trained on
    boundaries: a section starts where the topic embedding moves fastest."""

    topic_of_word: Tensor

    def __init__(self, settings: SectorSettings, encoders: Encoders, labels: Labels) -> None:
        super().__init__(settings, encoders, labels)
        encoder = encoders["words"]
        self.width = encoder.dimensions
        self.average = (
            WeightedAverage(encoder, settings.tune_words)
            if encoder.settings.kind == "words"
            else None
        )
        self.lstm = BiRnn(self.width, settings.hidden, settings.layers, settings.dropout)
        self.embed = nn.Linear(settings.hidden, settings.embedding)  # for both directions
        classes = labels.topics if settings.head == "topics" else labels.heading_words
        self.classify = nn.Linear(settings.embedding, require_labels(classes, "SECTOR"))
        self.word_index = {word: number for number, word in enumerate(labels.heading_words)}
        self.register_buffer("topic_of_word", torch.zeros(len(self.word_index), len(labels.topics)))

    def heading(self, title: str) -> list[int]:
        return [self.word_index[word] for word in heading_words(title) if word in self.word_index]

    def observe(self, examples: Iterable[Example]) -> None:
        """P(topic | heading word), so that both heads are scored on the same classes."""
        if self.average:
            self.average.observe(examples, "words")
        if self.settings.head == "headings":
            counts = np.zeros(self.topic_of_word.shape)
            topics = {topic: number for number, topic in enumerate(self.labels.topics)}
            for section in (s for e in examples for s in e.document.sections if s.label in topics):
                words = self.heading(section.title)
                counts[words, topics[section.label]] += 1
            self.topic_of_word.copy_(F.normalize(torch.from_numpy(counts), p=1))

    def arrange(
        self, examples: Sequence[Example], rng: np.random.Generator | None
    ) -> dict[str, np.ndarray]:
        if not rng:
            return {}
        if self.settings.head == "topics":
            return {"topics": unit_topics(examples, self.labels)}
        sections = [section for example in examples for section in example.document.sections]
        headings = np.zeros((len(sections), len(self.word_index)), np.float32)
        for row, section in enumerate(sections):
            headings[row, self.heading(section.title)] = 1
        return {"headings": headings}

    def bloom(self, bits: Tensor, mask: Tensor) -> Tensor:
        filters = torch.zeros(len(bits), self.width, device=bits.device)
        return F.pad(filters.scatter_(1, bits.flatten(1), 1.0)[:, 1:], (1, 0))  # bit 0 is padding

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Class logits, and the topic embeddings: units x direction x dimensions."""
        sentences = batch.tokens["words"].encode(self.average or self.bloom)
        states = batch.by_unit(self.lstm(batch.by_document(sentences), batch.mask))
        embeddings = self.embed(states.unflatten(1, (2, -1))).tanh()
        return self.classify(embeddings.sum(1)).float(), embeddings

    def loss(self, batch: Batch, progress: float) -> Tensor:
        logits, _ = self(batch)
        if self.settings.head == "topics":
            return topic_loss(logits, batch.extra["topics"])
        headings = batch.extra["headings"][batch.opens.cumsum(0) - 1]
        return F.binary_cross_entropy_with_logits(logits, headings, reduction="sum") / len(logits)

    def predict(self, batch: Batch) -> Output:
        logits, embeddings = self(batch)
        topics = logits.softmax(-1) if self.settings.head == "topics" else logits.sigmoid()
        if self.settings.head == "headings" and self.labels.topics:
            topics = topics @ self.topic_of_word
        scores, opens = [], []
        for own, classes in zip(
            embeddings.cpu().split(batch.sizes), topics.cpu().split(batch.sizes), strict=True
        ):
            scores.append(self.deviation(own.double().numpy()))
            opens.append(sections_at_peaks(scores[-1], classes.numpy()))
        joined = torch.from_numpy(np.concatenate(scores)), torch.from_numpy(np.concatenate(opens))
        return Output(*joined, topics if self.labels.topics else None)

    def deviation(self, embeddings: np.ndarray) -> np.ndarray:
        if self.settings.boundaries == "emd":
            return self.movement(embeddings.reshape(len(embeddings), -1))
        return np.sqrt(self.movement(embeddings[:, 0]) * self.movement(embeddings[:, 1]))

    def movement(self, embeddings: np.ndarray) -> np.ndarray:
        """Cosine distance from the sentence before, after PCA and smoothing, scaled to 0..1."""
        bases, lengths, _ = np.linalg.svd(embeddings, full_matrices=False)
        reduced = (bases * lengths)[:, : self.settings.components]
        smooth = gaussian_filter1d(reduced, self.settings.smoothing, axis=0)
        smooth /= np.linalg.norm(smooth, axis=1, keepdims=True) + 1e-12
        return np.append(0, (1 - (smooth[1:] * smooth[:-1]).sum(1)).clip(0) / 2)


def sections_at_peaks(deviation: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Sections open at local maxima; neighbours that get the same class are one section."""
    padded = np.pad(deviation, 1)
    starts = np.append(0, np.flatnonzero((deviation > padded[:-2]) & (deviation >= padded[2:])))
    best = np.add.reduceat(classes, starts).argmax(1)
    opens = np.zeros(len(deviation), bool)
    opens[starts[1:][best[1:] != best[:-1]]] = True
    return opens
