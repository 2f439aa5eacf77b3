"""What people would use instead. See `probe.py` for what each function returns.

Each gets its input in the form that it wants before the clock starts.
"""

from functools import cache
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from topicloom.benchmark.calls import Work, graphs, read_knowledge_base, records

_GENERATE_BATCH = 8


def distil(encoder: str, target: Path) -> None:
    """Static vectors for chonkie, made from the encoder that LangChain runs."""
    from model2vec.distill import distill

    from topicloom.outputs import staged

    with staged(target) as draft:
        distill(encoder, device="cpu").save_pretrained(draft)


def chonkie(file: Path, vectors: str, **options: float) -> Work:
    chunker, texts = _chonkie(vectors, **options), records(file)
    return lambda: [[chunk.text for chunk in chunker.chunk(each["text"])] for each in texts]


@cache
def _chonkie(vectors: str, **options: float) -> Any:
    from chonkie import SemanticChunker
    from chonkie.embeddings import Model2VecEmbeddings

    return SemanticChunker(Model2VecEmbeddings(vectors), **options)


def langchain(file: Path, encoder: str) -> Work:
    from langchain_experimental.text_splitter import SemanticChunker
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Pooling, Transformer

    # By its parts, because `fetch` leaves out the sub-folder that describes the pooling.
    tokens = Transformer(encoder, max_seq_length=256)
    pooling = Pooling(tokens.get_embedding_dimension())
    model = SentenceTransformer(modules=[tokens, pooling], device="cpu")
    embeddings: Any = SimpleNamespace(
        embed_documents=lambda texts: model.encode(texts, show_progress_bar=False).tolist()
    )
    chunker, texts = SemanticChunker(embeddings), records(file)
    return lambda: [chunker.split_text(each["text"]) for each in texts]


def nltk_texttiling(file: Path) -> Work:
    from nltk.tokenize import TextTilingTokenizer
    from stopwordsiso import stopwords

    tokenizer, texts = TextTilingTokenizer(stopwords=sorted(stopwords("en"))), records(file)

    def split(text: str) -> list[str]:
        try:
            return tokenizer.tokenize(text)
        except ValueError:  # its answer to a short text
            return [text]

    return lambda: [split(each["text"]) for each in texts]


def segeval_errors(file: Path) -> Work:
    from segeval import pk, window_diff

    def masses(case: dict[str, Any], side: str) -> tuple[int, ...]:
        return tuple(end - start for start, end in pairwise([*case[side], case["units"]]))

    pairs = [(masses(case, "predicted"), masses(case, "gold")) for case in records(file)]
    return lambda: [(float(pk(*pair)), float(window_diff(*pair))) for pair in pairs]


def nltk_errors(file: Path) -> Work:
    from nltk.metrics.segmentation import pk, windowdiff

    def gaps(case: dict[str, Any], side: str) -> str:
        return "".join("01"[unit in case[side]] for unit in range(1, case["units"]))

    def both(gold: str, predicted: str) -> tuple[float, float]:
        window = round(len(gold) / (2 * gold.count("1")))  # the default of its pk
        return pk(gold, predicted, window), windowdiff(gold, predicted, window)

    pairs = [(gaps(case, "gold"), gaps(case, "predicted")) for case in records(file)]
    return lambda: [both(*pair) for pair in pairs]


def jieba_text_rank(file: Path, count: int) -> Work:
    from jieba.analyse import textrank

    descriptions = [entity.description for entity in read_knowledge_base(file)()]
    return lambda: [textrank(description, count) for description in descriptions]


def algorithm_1(file: Path) -> Work:
    found = graphs(file)
    return lambda: [printed_search(*graph) for graph in found]


def printed_search(weights: list[Any], vectors: list[Any]) -> list[list[float]]:
    """The paper's three loops: every node of each mention extends every path so far."""
    import numpy as np

    nodes, stacked = np.concatenate(weights).tolist(), np.concatenate(vectors)
    edges = (stacked @ stacked.T).tolist()
    mentions = [range(*ends) for ends in pairwise(np.cumsum([0, *map(len, weights)]).tolist())]
    paths: list[tuple[tuple[int, ...], float]] = [((), 0.0)]
    for mention in mentions:
        paths = [
            ((*path, node), total + nodes[node] + sum(edges[node][other] for other in path))
            for node in mention
            for path, total in paths
        ]
    best = [float("-inf")] * len(nodes)
    for path, total in paths:
        for node in path:
            if total > best[node]:
                best[node] = total
    return [best[mention.start : mention.stop] for mention in mentions]


def match_every_pair(file: Path, kb: str, encoder: str) -> Work:
    """The paper's matcher at its full size. It is untrained, as weights don't change its speed."""
    import torch

    from topicloom.linking.matchers.matcher import Matcher
    from topicloom.linking.names import Names
    from topicloom.linking.questions import ask
    from topicloom.linking.settings import MatcherSettings
    from topicloom.readers.mentions import passages_in

    matcher = Matcher("bert", encoder, MatcherSettings(), torch.device("cpu"))
    entities = {entity.id: entity for entity in read_knowledge_base(Path(kb))()}
    questions = list(ask(passages_in(file), Names.of(entities.values()), entities))
    return lambda: matcher.logits(questions, entities)


def plain_generate(file: Path, model: str, prompt: str, decoding: dict[str, Any]) -> Work:
    """In float32, and in the order given."""
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(model)
    network = AutoModelForSeq2SeqLM.from_pretrained(model, use_safetensors=True, dtype="float32")
    texts = [prompt + record["dialogue"] for record in records(file)]

    def summarise(batch: list[str]) -> list[str]:
        written = network.generate(
            **tokenizer(batch, padding=True, truncation=True, return_tensors="pt"),
            num_beams=decoding["beams"],
            max_new_tokens=decoding["max_tokens"],
            no_repeat_ngram_size=decoding["no_repeat_ngram"],
            length_penalty=decoding["length_penalty"],
            early_stopping=True,
        )
        return tokenizer.batch_decode(written, skip_special_tokens=True)

    starts = range(0, len(texts), _GENERATE_BATCH)
    return lambda: [text for at in starts for text in summarise(texts[at : at + _GENERATE_BATCH])]
