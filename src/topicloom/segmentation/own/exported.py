"""`fast` as users run it: NumPy and ONNX Runtime, and never torch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from topicloom.documents import Segmented
from topicloom.segmentation.own.cues import read_units
from topicloom.segmentation.own.decoding import decode, in_batches
from topicloom.segmentation.own.weights import LEXICON, TABLE, copy_model, read_weights
from topicloom.segmentation.own.words import Lexicon
from topicloom.segmentation.predictions import Prediction
from topicloom.training.folders import read_model

GRAPH = "body.onnx"
_BATCH_UNITS = 300  # few enough for their word vectors to stay in the processor's cache


class ExportedModel:
    def __init__(self, folder: Path) -> None:
        self.folder, self.config = folder, read_model(folder, "segmentation")
        weights = read_weights(folder)
        self.table, self.lexicon = weights[TABLE], Lexicon(weights[LEXICON])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # its matrices are too small to share out
        self.session = onnxruntime.InferenceSession(
            folder / GRAPH, options, providers=["CPUExecutionProvider"]
        )

    def logits(self, documents: Sequence[Segmented]) -> np.ndarray:
        parts = []
        for batch in in_batches(documents, _BATCH_UNITS):
            words, inputs = read_units(batch)
            rows = self.lexicon.rows(words, self.config["settings"]["max_tokens"])
            parts += self.session.run(None, inputs | {"vectors": self.table.take(rows, axis=0)})
        return np.concatenate(parts)

    def predict(self, documents: Sequence[Segmented]) -> list[Prediction]:
        threshold = self.config["threshold"]
        return decode(self.logits(documents), documents, threshold) if documents else []

    def save(self, folder: Path) -> None:
        copy_model(self.folder, folder)
