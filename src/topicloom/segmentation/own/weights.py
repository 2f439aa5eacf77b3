"""A tier's weights on disk. Matrices take a byte a number, and a scale for each row."""

import shutil
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from topicloom.training.folders import read_model, writing_model

FILE = "weights.safetensors"
TABLE, LEXICON = "table", "lexicon"
_SCALES = ":scales"


def write_weights(weights: Mapping[str, np.ndarray], folder: Path) -> None:
    stored = dict(weights)
    for name, matrix in weights.items():
        if matrix.ndim == 2:
            scales = np.abs(matrix).max(1, keepdims=True) / 127 + 1e-12
            stored |= {name: np.rint(matrix / scales).astype(np.int8), name + _SCALES: scales}
    (folder / FILE).write_bytes(save(stored))


def read_weights(folder: Path) -> dict[str, np.ndarray]:
    stored = load_file(folder / FILE)
    return {
        name: array * stored[name + _SCALES] if array.ndim == 2 else array
        for name, array in stored.items()
        if not name.endswith(_SCALES)
    }


def copy_model(source: Path, target: Path) -> None:
    config = read_model(source, "segmentation")
    with writing_model(target, "segmentation", config) as draft:
        for name in config["files"]:
            shutil.copyfile(source / name, draft / name)
