"""Wang et al. 2016, Topic Segmentation of Web Documents with Automatic Cue Phrase
Identification and BLSTM-CNN."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from topicloom.encoders.vocabulary import PADDING, UNKNOWN
from topicloom.segmentation.batch import Batch, document_bounds, flags
from topicloom.segmentation.examples import Example, Labels
from topicloom.segmentation.layers.embeddings import TokenVectors
from topicloom.segmentation.layers.pooling import Convolutions
from topicloom.segmentation.layers.recurrent import BiRnn
from topicloom.segmentation.network import Encoders, Network, boundary_head
from topicloom.segmentation.settings import CuePhraseSettings

OPENING_WORDS, CUE_WORDS = 6, 3
MIN_LIFT = 2.0  # a cue opens segments at least this many times as often as units at large do
TAG_WIDTH, FEATURE_WIDTH = 16, 8
Phrase = tuple[int, ...]


class CuePhrase(Network):
    """A CNN reads each paragraph's words and their parts of speech. Its vector, joined with the
    other five groups of features, goes through a BLSTM over the page."""

    cues: Tensor

    def __init__(self, settings: CuePhraseSettings, encoders: Encoders, labels: Labels) -> None:
        super().__init__(settings, encoders, labels)
        self.words = self.tags = self.cnn = None
        width = 0
        if "lexical" not in settings.without:
            self.words = TokenVectors(encoders["words"], settings.tune_words)
            width += self.words.width
        if "pos" not in settings.without and "tags" in encoders:
            self.tags = nn.Embedding(encoders["tags"].dimensions, TAG_WIDTH)
            width += TAG_WIDTH
        if width:
            self.cnn = Convolutions(width, settings.widths, settings.filters)
        widths = {"cue": settings.cues + 1, "length": 2, "position": 3, "hyperlink": 1, "font": 1}
        self.groups = nn.ModuleDict(
            {
                name: nn.Linear(n, FEATURE_WIDTH)
                for name, n in widths.items()
                if name not in settings.without
            }
        )
        joined = (self.cnn.width if self.cnn else 0) + FEATURE_WIDTH * len(self.groups)
        self.dropout = nn.Dropout(settings.dropout)
        self.page = BiRnn(joined, settings.hidden, settings.layers, settings.dropout)
        self.opens = boundary_head(self.page.width)
        self.register_buffer("cues", torch.full((settings.cues, CUE_WORDS), UNKNOWN))

    def observe(self, examples: Iterable[Example]) -> None:
        for row, cue in enumerate(mine_cues(examples, self.settings.cue_support)[: len(self.cues)]):
            self.cues[row] = torch.tensor([*cue, *[PADDING] * (CUE_WORDS - len(cue))])

    def arrange(
        self, examples: Sequence[Example], rng: np.random.Generator | None
    ) -> dict[str, np.ndarray]:
        first, end = document_bounds(examples)
        units = np.arange(len(first))
        lengths = np.concatenate([example.inputs["words"].lengths for example in examples])
        features = {
            "length": [np.log(lengths) - 3, lengths <= OPENING_WORDS],
            "position": [
                (units - first) / (end - first),
                1 / (1 + units - first),
                1 / (end - units),
            ],
            "hyperlink": [flags(examples, "linked")],
            "font": [flags(examples, "bold")],
        }
        return {name: np.stack(columns, 1).astype(np.float32) for name, columns in features.items()}

    def match_cues(self, ids: Tensor, mask: Tensor) -> Tensor:
        """Per unit: which cues are subsequences of its opening words, and whether any is."""
        found = ids.new_zeros(len(ids), len(self.cues))  # how many of each cue's words
        cues, rows = F.pad(self.cues, (0, 1)), torch.arange(len(self.cues), device=ids.device)
        for word in ids[:, :OPENING_WORDS].T:
            found = found + ((cues[rows, found] == word[:, None]) & (word[:, None] > UNKNOWN))
        matched = cues[rows, found] == PADDING
        return torch.cat([matched, matched.any(1, keepdim=True)], 1).float()

    def encode_paragraphs(self, ids: Tensor, mask: Tensor, tags: Tensor) -> Tensor:
        assert self.cnn is not None
        vectors = [table(keys) for table, keys in ((self.words, ids), (self.tags, tags)) if table]
        return self.dropout(self.cnn(torch.cat(vectors, -1), mask))

    def forward(self, batch: Batch) -> Tensor:
        words = batch.tokens["words"]
        features = {**batch.extra, "cue": words.encode(self.match_cues)}
        joined = [project(features[name]) for name, project in self.groups.items()]
        if self.cnn:
            joined.append(words.encode(self.encode_paragraphs, batch.tokens.get("tags", words)))
        states = self.page(batch.by_document(torch.cat(joined, -1)), batch.mask)
        return self.opens(batch.by_unit(states))[:, 0]


def mine_cues(examples: Iterable[Example], support: int) -> list[Phrase]:
    """Frequent subsequences of the words that open segments, the most telling first."""
    documents: Counter[Phrase] = Counter()
    opening: Counter[Phrase] = Counter()
    anywhere: Counter[Phrase] = Counter()
    for example in examples:
        words, starts = example.inputs["words"], set(example.document.starts[1:])
        in_document: set[Phrase] = set()
        for unit, (first, end) in enumerate(pairwise(words.offsets[1:]), 1):
            known = [w for w in words.rows[first:end][:OPENING_WORDS].tolist() if w > UNKNOWN]
            # The empty phrase counts all units, which gives the base rate.
            phrases = {p for n in range(CUE_WORDS + 1) for p in combinations(known, n)}
            anywhere.update(phrases)
            if unit in starts:
                opening.update(phrases)
                in_document |= phrases
        documents.update(in_document)
    base_rate = opening[()] / max(anywhere[()], 1)
    lift = {p: opening[p] / anywhere[p] / base_rate for p, n in documents.items() if n >= support}
    cues = [phrase for phrase in lift if lift[phrase] >= MIN_LIFT]
    return sorted(cues, key=lambda phrase: (-opening[phrase] * np.log(lift[phrase]), phrase))
