"""The sample files in tests/forms, and a predictor whose answers a test dictates."""

import json
from pathlib import Path

import numpy as np

from topicloom.readers.knowledge_base import read_entities
from topicloom.segmentation.predictions import Prediction

FORMS = Path(__file__).parent / "forms"
EXPECTED = json.loads((FORMS / "expected.json").read_bytes())


def expecting(key):
    return [name for name, expected in EXPECTED.items() if key in expected]


def entities_in(path):
    return read_entities(path.read_bytes(), str(path))


class Scripted:
    """Scores each unit by `score(unit)`, and cuts above one half."""

    def __init__(self, score=lambda unit: 0.9 if unit.startswith("New") else 0.1):
        self.score = score
        self.seen = []

    def predict(self, documents):
        self.seen += documents
        scores = [np.array([1, *map(self.score, doc.units[1:])], np.float32) for doc in documents]
        return [Prediction(each, np.flatnonzero(each > 0.5).tolist()) for each in scores]
