"""Lukasik et al. 2020, Text Segmentation by Cross Segment Attention."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from topicloom.encoders.base import Encoder
from topicloom.encoders.pretrained import key_mask, load_transformer
from topicloom.encoders.transformer import PieceEncoder
from topicloom.segmentation.batch import Batch, document_bounds, flags
from topicloom.segmentation.examples import Example, Labels
from topicloom.segmentation.layers.attention import Transformer
from topicloom.segmentation.layers.recurrent import BiRnn
from topicloom.segmentation.network import Encoders, Network, boundary_head, weighted_mean
from topicloom.segmentation.settings import BertSettings, CrossSegmentSettings
from topicloom.training.devices import attention_kernel, mixed_precision

PIECES_AT_ONCE = {"cpu": 4096, "cuda": 131072, "mps": 16384}


class Bert(nn.Module):
    """A fine-tuned encoder: word pieces in, the state of [CLS] out."""

    def __init__(self, encoder: Encoder, settings: BertSettings) -> None:
        super().__init__()
        assert isinstance(encoder, PieceEncoder)
        self.body = load_transformer(
            encoder.settings.model,
            encoder.settings.layers,
            hidden_dropout_prob=settings.dropout,
            attention_probs_dropout_prob=settings.dropout,
        )
        self.body.get_input_embeddings().requires_grad_(settings.tune_words)
        # Only [CLS] is read, so the last layer's feed-forward block skips the other positions.
        self.body.encoder.layer[-1].attention.register_forward_hook(
            lambda module, inputs, outputs: (outputs[0][:, :1], *outputs[1:])
        )
        self.cls, self.sep = encoder.tokenizer.cls_token_id, encoder.tokenizer.sep_token_id

    def forward(self, ids: Tensor, mask: Tensor, types: Tensor) -> Tensor:
        rows = max(PIECES_AT_ONCE[ids.device.type] // ids.shape[1], 1)
        mask = key_mask(self.body, mask)
        chunks = zip(ids.split(rows), mask.split(rows), types.split(rows), strict=True)
        with mixed_precision(ids.device), attention_kernel(ids.device):
            states = [
                self.body(i, attention_mask=m, token_type_ids=t)[0][:, 0] for i, m, t in chunks
            ]
        return torch.cat(states).float()

    def encode_sentences(self, ids: Tensor, mask: Tensor) -> Tensor:
        framed = F.pad(F.pad(ids, (1, 0), value=self.cls), (0, 1))
        framed = framed.scatter(1, mask.sum(1, keepdim=True) + 1, self.sep)
        return self(framed, F.pad(mask, (2, 0), value=True), torch.zeros_like(framed))


class CrossSegment(Network):
    """One BERT reads the word pieces on both sides of a gap: [CLS] left [SEP] right."""

    def __init__(self, settings: CrossSegmentSettings, encoders: Encoders, labels: Labels) -> None:
        super().__init__(settings, encoders, labels)
        self.bert = Bert(encoders["bert"], settings)
        self.opens = boundary_head(encoders["bert"].dimensions)

    def arrange(
        self, examples: Sequence[Example], rng: np.random.Generator | None
    ) -> dict[str, np.ndarray]:
        settings, encoded = self.settings, [example.inputs["bert"] for example in examples]
        pieces = np.concatenate([document.rows for document in encoded]).astype(np.int64)
        offsets = np.concatenate([[0], *(document.lengths for document in encoded)]).cumsum()
        first, end = document_bounds(examples)
        gaps = np.arange(len(first))
        if rng:
            odds = np.where(flags(examples, "starts"), settings.boundary_weight, 1) * (gaps > first)
            gaps = np.argsort(-odds / rng.exponential(size=len(odds)))[: settings.gaps]
        wanted = offsets[gaps, None] + np.arange(-settings.left, settings.right)
        mask = (wanted >= offsets[first[gaps], None]) & (wanted < offsets[end[gaps], None])
        marks = [0, settings.left]
        ids = np.insert(pieces[wanted * mask] * mask, marks, [self.bert.cls, self.bert.sep], 1)
        return {"gaps": gaps, "ids": ids, "mask": np.insert(mask, marks, True, 1)}

    def forward(self, batch: Batch) -> Tensor:
        ids = batch.extra["ids"]
        is_right = torch.arange(ids.shape[1], device=ids.device) > self.settings.left + 1
        return self.opens(self.bert(ids, batch.extra["mask"], is_right.long().expand_as(ids)))[:, 0]

    def loss(self, batch: Batch, progress: float) -> Tensor:
        gaps = batch.extra["gaps"]
        # Drawing boundaries more often shifts the odds. Adding the shift keeps them calibrated.
        logits = self(batch).float() + np.log(self.settings.boundary_weight)
        losses = F.binary_cross_entropy_with_logits(
            logits, batch.opens[gaps].float(), reduction="none"
        )
        return weighted_mean(losses, batch.is_gap[gaps])


class SentenceBert(nn.Module):
    """A vector per sentence: fine-tuned from a `pieces` encoder, or frozen from `sentences`."""

    def __init__(self, encoder: Encoder, settings: BertSettings) -> None:
        super().__init__()
        self.bert = Bert(encoder, settings) if encoder.settings.kind == "pieces" else None
        self.width = encoder.dimensions
        self.norm = nn.LayerNorm(self.width)

    def forward(self, batch: Batch) -> Tensor:
        vectors = (
            batch.tokens["bert"].encode(self.bert.encode_sentences)
            if self.bert
            else batch.vectors["bert"]
        )
        return batch.by_document(self.norm(vectors))


class BertBiLstm(Network):
    """BERT reads each sentence alone, and a BiLSTM reads the document."""

    def __init__(self, settings: BertSettings, encoders: Encoders, labels: Labels) -> None:
        super().__init__(settings, encoders, labels)
        self.sentences = SentenceBert(encoders["bert"], settings)
        self.document = BiRnn(
            self.sentences.width, settings.hidden, settings.layers, settings.dropout
        )
        self.opens = boundary_head(self.document.width)

    def forward(self, batch: Batch) -> Tensor:
        return self.opens(batch.by_unit(self.document(self.sentences(batch), batch.mask)))[:, 0]


class HierarchicalBert(Network):
    """BERT reads each sentence alone, and a second transformer reads the document."""

    positions: Tensor

    def __init__(self, settings: BertSettings, encoders: Encoders, labels: Labels) -> None:
        super().__init__(settings, encoders, labels)
        self.sentences = SentenceBert(encoders["bert"], settings)
        self.project = nn.Linear(self.sentences.width, settings.hidden)
        # Learnt, from a sinusoidal start, which lets attention find a neighbour early.
        angles = torch.arange(settings.max_units)[:, None] / 100 ** torch.linspace(
            0, 1, settings.hidden
        )
        self.positions = nn.Parameter(
            (angles + torch.arange(settings.hidden) % 2 * torch.pi / 2).sin()
        )
        self.document = Transformer(
            settings.hidden, settings.layers, settings.heads, settings.dropout
        )
        self.opens = boundary_head(settings.hidden)

    def forward(self, batch: Batch) -> Tensor:
        sentences = self.project(self.sentences(batch)) + self.positions[: batch.mask.shape[1]]
        return self.opens(batch.by_unit(self.document(sentences, batch.mask)))[:, 0]
