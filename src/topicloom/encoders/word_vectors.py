"""Word vectors: trained with gensim, or read from a published file."""

import gzip
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from io import BufferedIOBase
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

import numpy as np
from gensim.models import KeyedVectors, Word2Vec
from gensim.models.word2vec import LineSentence

from topicloom.encoders.settings import WordSettings
from topicloom.encoders.vocabulary import RESERVED, Vocabulary
from topicloom.encoders.words import tokenize
from topicloom.errors import UserError


def train_vectors(documents: Iterable[Sequence[str]], settings: WordSettings) -> Vocabulary:
    """word2vec with one worker, because several give different vectors on every run."""
    with TemporaryDirectory() as scratch:
        lines = Path(scratch) / "words.txt"
        with lines.open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(" ".join(tokenize(" ".join(units))) + "\n" for units in documents)
        model = Word2Vec(
            vector_size=settings.dimensions,
            min_count=settings.min_count,
            max_final_vocab=settings.max_words,
            workers=1,
            hashfxn=lambda word: crc32(word.encode()),
        )
        model.build_vocab(LineSentence(lines))
        if not len(model.wv):
            raise UserError(
                f"no word occurs {settings.min_count} times in the training text: "
                "give more text, or lower the encoder's min_count"
            )
        model.train(LineSentence(lines), total_examples=model.corpus_count, epochs=settings.epochs)
    return _vocabulary(model.wv.index_to_key, model.wv.expandos["count"], model.wv.vectors)


def read_vectors(file: Path, settings: WordSettings) -> Vocabulary:
    """word2vec's binary form, or the text form of GloVe and fastText, commonest word first."""
    entries: Iterable[tuple[str, np.ndarray]]
    if ".bin" in file.suffixes:
        keyed = KeyedVectors.load_word2vec_format(str(file), binary=True, limit=settings.max_words)
        entries = zip(keyed.index_to_key, keyed.vectors, strict=True)
    else:
        entries = islice(_text_entries(file, settings.dimensions), settings.max_words)
    folded: dict[str, np.ndarray] = {}
    for word, vector in entries:
        folded.setdefault(word.lower(), vector)
    if {len(vector) for vector in folded.values()} != {settings.dimensions}:
        raise UserError(f"{file} does not hold vectors of {settings.dimensions} dimensions")
    # These files give ranks but no counts, so the counts follow Zipf's law.
    counts = 10**9 // np.arange(1, len(folded) + 1)
    return _vocabulary(list(folded), counts, np.stack(list(folded.values())))


def _text_entries(file: Path, dimensions: int) -> Iterator[tuple[str, np.ndarray]]:
    # gensim's reader stops at GloVe's words that hold spaces.
    with _open(file) as lines:
        for line in lines:
            word, *numbers = line.rstrip().rsplit(b" ", dimensions)
            if len(numbers) == dimensions:  # all but fastText's header
                yield word.decode(errors="replace"), np.array(numbers, np.float32)


def _open(file: Path) -> BufferedIOBase:
    if file.suffix == ".zip":
        with zipfile.ZipFile(file) as archive:
            return archive.open(archive.namelist()[0])  # type: ignore[return-value]
    return gzip.open(file) if file.suffix == ".gz" else file.open("rb")


def _vocabulary(words: list[str], counts: np.ndarray, vectors: np.ndarray) -> Vocabulary:
    """Centred and of one length, so that every source suits the same learning rates."""
    centred = vectors - vectors.mean(0)
    scaled = centred / (np.sqrt((centred**2).mean(1, keepdims=True)) + 1e-9)
    reserved = (len(RESERVED), 0)
    return Vocabulary(
        [*RESERVED, *words],
        np.pad(counts.astype(np.int64), reserved, constant_values=1),
        np.pad(scaled, (reserved, (0, 0))).astype(np.float16),
    )
