"""Koshorek et al. 2018, Text Segmentation as a Supervised Learning Task."""

from torch import Tensor

from topicloom.segmentation.batch import Batch
from topicloom.segmentation.examples import Labels
from topicloom.segmentation.layers.embeddings import TokenVectors
from topicloom.segmentation.layers.pooling import max_pool
from topicloom.segmentation.layers.recurrent import BiRnn
from topicloom.segmentation.network import Encoders, Network, boundary_head, from_closing
from topicloom.segmentation.settings import NetworkSettings


class TextSeg(Network):
    """A max-pooled BiLSTM reads each sentence; a second BiLSTM says which ones close a segment."""

    def __init__(self, settings: NetworkSettings, encoders: Encoders, labels: Labels) -> None:
        super().__init__(settings, encoders, labels)
        shape = settings.hidden, settings.layers, settings.dropout
        self.words = TokenVectors(encoders["words"], settings.tune_words)
        self.sentence = BiRnn(self.words.width, *shape)
        self.document = BiRnn(self.sentence.width, *shape)
        self.closes = boundary_head(self.document.width)

    def encode_sentences(self, ids: Tensor, mask: Tensor) -> Tensor:
        return max_pool(self.sentence(self.words(ids), mask), mask)

    def forward(self, batch: Batch) -> Tensor:
        sentences = batch.tokens["words"].encode(self.encode_sentences)
        states = self.document(batch.by_document(sentences), batch.mask)
        return from_closing(self.closes(batch.by_unit(states)))
