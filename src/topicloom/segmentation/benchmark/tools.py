"""Each tool as a function from texts to their pieces. The peers need the `benchmark` extra."""

from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from topicloom.errors import UserError
from topicloom.outputs import staged
from topicloom.segmentation.benchmark.settings import CHONKIE_THRESHOLDS, PEER_ENCODER
from topicloom.segmentation.segmenter import Segmenter

_PEERS = ("chonkie", "langchain_experimental", "model2vec", "nltk", "sentence_transformers")


class Tool(NamedTuple):
    name: str
    split: Callable[[Sequence[str]], list[list[str]]]
    separator: str = " "  # between the sentences of the texts that it is given


def require_peers() -> None:
    if missing := [name for name in _PEERS if find_spec(name) is None]:
        raise UserError(f"the benchmark needs {missing[0]}: pip install '.[benchmark]'")


def distil(target: Path) -> None:
    """Static vectors for chonkie, made from the encoder that LangChain runs."""
    require_peers()
    from model2vec.distill import distill

    with staged(target) as draft:
        distill(PEER_ENCODER, device="cpu").save_pretrained(draft)


def tools(static_vectors: Path) -> Iterator[Tool]:
    require_peers()
    yield Tool("No boundaries", lambda texts: [[text] for text in texts])
    yield _texttiling()
    yield _langchain()
    yield _chonkie(static_vectors)
    yield from (_chonkie(static_vectors, threshold=each) for each in CHONKIE_THRESHOLDS)
    yield from map(_ours, ("fast", "accurate"))


def _ours(tier: str) -> Tool:
    segmenter = Segmenter.load(tier, "cpu")
    return Tool(tier, lambda texts: [[each.text for each in found] for found in segmenter(texts)])


def _texttiling() -> Tool:
    from nltk.tokenize import TextTilingTokenizer
    from stopwordsiso import stopwords

    tokenizer = TextTilingTokenizer(stopwords=sorted(stopwords("en")))

    def split(text: str) -> list[str]:
        try:
            return tokenizer.tokenize(text)
        except ValueError:  # its answer to a short text
            return [text]

    # It cuts only between paragraphs, so each sentence is made one.
    return Tool(f"NLTK {version('nltk')} TextTiling", lambda texts: [*map(split, texts)], "\n\n")


def _langchain() -> Tool:
    from langchain_experimental.text_splitter import SemanticChunker
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Pooling, Transformer

    # By its parts, because `fetch` leaves out the sub-folder that describes the pooling.
    tokens = Transformer(PEER_ENCODER, max_seq_length=256)
    pooling = Pooling(tokens.get_embedding_dimension())
    encoder = SentenceTransformer(modules=[tokens, pooling], device="cpu")
    embeddings: Any = SimpleNamespace(
        embed_documents=lambda texts: encoder.encode(texts, show_progress_bar=False).tolist()
    )
    chunker = SemanticChunker(embeddings)
    return Tool(
        f"LangChain {version('langchain-experimental')} SemanticChunker",
        lambda texts: [*map(chunker.split_text, texts)],
    )


def _chonkie(static_vectors: Path, **options: float) -> Tool:
    from chonkie import SemanticChunker
    from chonkie.embeddings import Model2VecEmbeddings

    chunker: Any = SemanticChunker(Model2VecEmbeddings(str(static_vectors)), **options)
    changed = "".join(f", {name} {value}" for name, value in options.items())
    return Tool(
        f"chonkie {version('chonkie')} SemanticChunker{changed}",
        lambda texts: [[chunk.text for chunk in chunker.chunk(text)] for text in texts],
    )
