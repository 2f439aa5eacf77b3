"""Trains the compact models with Stanza's trainers, on a schedule that suits one CPU core."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import torch
from safetensors import safe_open
from stanza.models import parser as stanza_parser
from stanza.models import tagger as stanza_tagger
from stanza.models import tokenizer as stanza_tokenizer
from stanza.models.common.doc import Document
from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab
from stanza.models.common.utils import set_random_seed
from stanza.models.common.vocab import VOCAB_PREFIX
from stanza.models.depparse.data import DataLoader as ParserData
from stanza.models.depparse.trainer import GraphTrainer
from stanza.models.pos.data import Dataset as TaggerData
from stanza.models.pos.trainer import Trainer as TaggerTrainer
from stanza.models.tokenization.data import DataLoader as TokenizerData
from stanza.models.tokenization.trainer import Trainer as TokenizerTrainer

from topicloom.corpora.treebanks import Annotated, text_of
from topicloom.summarization.parsing import folders
from topicloom.summarization.parsing.chat_style import chat_copy, is_conversational
from topicloom.summarization.parsing.quick import quicken
from topicloom.summarization.parsing.settings import CompactSettings
from topicloom.summarization.structures import Word
from topicloom.training.devices import quickest_dtype

Tree = list[Word]

log = logging.getLogger(__name__)

_BATCH_WORDS = 500
_LONGEST = 70  # words; the parser's cost grows with the square
_SHARED = (
    "--shorthand en_compact --lang en --num_layers 2 --word_emb_dim 32 --word_cutoff 4"
    " --augment_nopunct 0 --optim adam --beta2 0.95 --transformed_dim 96"
)
_TOKENIZER = (
    "--shorthand en_compact --lang en --no_use_mwt --lr0 0.008 --dropout 0.1"
    " --max_seqlen 200 --batch_size 16"
)
_TAGGER = (
    "--char_hidden_dim 48 --char_bidirectional --char_emb_dim 24 --share_hid --hidden_dim 112"
    " --deep_biaff_hidden_dim 128 --dropout 0.3 --word_dropout 0.05 --lr 0.005"
)
_PARSER = (
    "--no_char --no_ufeats --tag_emb_dim 32 --deep_biaff_hidden_dim 72 --num_layers 3"
    " --dropout 0.3 --word_dropout 0.1 --lr 0.003 --weight_decay 0"
)


def word_vectors(model: Path, size: int) -> Pretrain:
    """The principal components of a BERT model's embeddings of whole words."""
    tokens = (model / "vocab.txt").read_text("utf-8").split("\n")
    rows = [row for row, token in enumerate(tokens) if token.isascii() and token.isalpha()]
    with safe_open(model / "model.safetensors", "pt") as weights:
        name = next(key for key in weights.keys() if key.endswith("word_embeddings.weight"))  # noqa: SIM118
        vectors = weights.get_tensor(name)[rows]
    vectors = torch.nn.functional.normalize(vectors - vectors.mean(0))
    vectors = vectors @ torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -size:]
    vectors = torch.cat([torch.zeros(len(VOCAB_PREFIX), size), vectors / vectors.std()])
    return Pretrain(vocab=PretrainedWordVocab([tokens[row] for row in rows]), emb=vectors)


def training_trees(documents: Sequence[Annotated], random: Random) -> list[Tree]:
    """Each sentence twice. Talk's second copy is in chat style, and so is some of the prose's."""
    trees = [s.words for document in documents for s in document.sentences]
    trees = [tree for tree in trees if len(tree) <= _LONGEST]
    return trees + [
        chat_copy(tree, random)
        if random.random() < (0.9 if is_conversational(tree) else 0.25)
        else tree
        for tree in trees
    ]


def _document(trees: Sequence[Tree]) -> Document:
    def row(position: int, word: Word) -> dict[str, Any]:
        tags = {"upos": word.upos, "xpos": word.xpos, "feats": word.feats or "_"}
        arc = {"head": word.head + 1, "deprel": word.deprel}
        return {"id": position, "text": word.text, "lemma": word.text, **tags, **arc}

    return Document([[row(*numbered) for numbered in enumerate(tree, 1)] for tree in trees])


def _even_batches(lengths: Iterable[int], random: Random) -> Iterator[list[int]]:
    """Endless batches of positions. The sentences of a batch are all of one length."""
    by_length = defaultdict(list)
    for position, length in enumerate(lengths):
        by_length[length].append(position)
    while True:
        batches = []
        for length, positions in by_length.items():
            random.shuffle(positions)
            parts = -(-len(positions) * (length + 2) // _BATCH_WORDS)
            batches += [positions[first::parts] for first in range(min(parts, len(positions)))]
        random.shuffle(batches)
        yield from batches


def _fit(
    trainer: Any,
    optimizer: torch.optim.Optimizer,
    batches: Iterator[Any],
    steps: int,
) -> None:
    """The rate warms up and falls to zero, so the last weights are the ones to keep."""
    quicken(trainer.model, torch.initial_seed())
    for module in trainer.model.modules():
        if isinstance(module, torch.nn.Embedding) and module.weight.requires_grad:
            module.weight.data *= 0.5
    for group in optimizer.param_groups:
        group.update(fused=True, weight_decay=0.03, decoupled_weight_decay=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / 50, 1, 1.5 * (1 - step / steps))
    )
    for step, batch in enumerate(islice(batches, steps), 1):
        loss = trainer.update(batch)
        schedule.step()
        if step % 250 == 0:
            log.info("step %d of %d: loss %s", step, steps, loss)


def _character_labels(tree: Tree) -> str:
    """Stanza's: 1 where a token ends, 2 where the sentence does."""
    ends = {word.end: "1" for word in tree} | {tree[-1].end: "2"}
    return "".join(ends.get(end, "0") for end in range(1, tree[-1].end + 1))


def train_tokenizer(trees: Sequence[Tree], steps: int, seed: int) -> TokenizerTrainer:
    set_random_seed(seed)
    random = Random(seed)
    # Too many sentences that end in a bare word would teach it to cut anywhere.
    trees = [tree for tree in trees if tree[-1].upos in ("PUNCT", "SYM") or random.random() < 0.3]
    random.shuffle(trees)
    paragraphs = [trees[first : first + 4] for first in range(0, len(trees), 4)]
    features = stanza_tokenizer.DEFAULT_FEAT_FUNCS
    args = stanza_tokenizer.parse_args(_TOKENIZER.split())
    args.update(feat_funcs=features, feat_dim=len(features), num_dict_feat=0)
    with TemporaryDirectory() as scratch:
        files = {kind: Path(scratch, kind) for kind in ("txt", "label")}
        for kind, space, write in ("txt", " ", text_of), ("label", "0", _character_labels):
            text = "\n\n".join(space.join(map(write, paragraph)) for paragraph in paragraphs)
            files[kind].write_text(text, "utf-8")
        data = TokenizerData(args, input_files=files)
    args["vocab_size"] = len(data.vocab)
    trainer = TokenizerTrainer(args=args, vocab=data.vocab, device="cpu")
    trainer.change_lr(args["lr0"])
    batches = (data.next(unit_dropout=0.03, feat_unit_dropout=0.03) for _ in count())
    _fit(trainer, trainer.optimizer, batches, steps)
    return trainer


def train_tagger(trees: Sequence[Tree], vectors: Pretrain, steps: int, seed: int) -> TaggerTrainer:
    set_random_seed(seed)
    args = stanza_tagger.parse_args(f"{_SHARED} {_TAGGER}".split())
    data = TaggerData(_document(trees), args, vectors)
    trainer = TaggerTrainer(args=args, vocab=data.vocab, pretrain=vectors, device="cpu")
    batches = (
        data.collate_fn([data[position] for position in batch])
        for batch in _even_batches(map(len, trees), Random(seed))
    )
    _fit(trainer, trainer.optimizers["general_optimizer"], batches, steps)
    return trainer


@torch.no_grad()
def _retagged(trees: Sequence[Tree], tagger: TaggerTrainer, vectors: Pretrain) -> list[Tree]:
    trees = sorted(trees, key=len)
    data = TaggerData(_document(trees), tagger.args, vectors, vocab=tagger.vocab, evaluation=True)
    predicted = (tags for batch in data.to_loader(batch_size=64) for tags in tagger.predict(batch))
    return [
        [
            replace(word, upos=upos, xpos=xpos)
            for word, (upos, xpos, _) in zip(tree, tags, strict=True)
        ]
        for tree, tags in zip(trees, predicted, strict=True)
    ]


def train_parser(
    trees: Sequence[Tree], vectors: Pretrain, settings: CompactSettings, seed: int
) -> GraphTrainer:
    # The real tagger knows these sentences by heart. A rough one errs as it will on new text.
    rough = train_tagger(trees, vectors, settings.rough_tagger_steps, seed)
    trees = _retagged(trees, rough, vectors)
    args = stanza_parser.parse_args(
        f"{_SHARED} {_PARSER} --hidden_dim {settings.hidden_size}".split()
    )
    data = ParserData(_document(trees), _BATCH_WORDS, args, vectors)
    trainer = GraphTrainer(args=args, vocab=data.vocab, pretrain=vectors, device="cpu")
    batches = (
        data.collate([data.dataset[position] for position in batch])
        for batch in _even_batches(data.dataset.lengths, Random(seed))
    )
    halved = quickest_dtype(torch.device("cpu")) == torch.bfloat16
    with torch.autocast("cpu", enabled=halved, cache_enabled=False):  # a cache would go stale
        _fit(trainer, trainer.optimizer["general_optimizer"], batches, settings.parser_steps)
    return trainer


def _halve(file: Path) -> None:
    """Rewrite one of Stanza's files in half precision, which scores the same."""
    saved = torch.load(file, weights_only=True)
    weights = saved.get("model", saved)
    weights.update({k: v.half() for k, v in weights.items() if isinstance(v, torch.Tensor)})
    saved.get("config", {}).pop("device", None)
    torch.save(saved, file)


def train_compact(
    documents: Sequence[Annotated], bert: Path, settings: CompactSettings, seed: int, folder: Path
) -> None:
    """Fill `folder` with all that `ParsingSettings.models` needs."""
    trees = training_trees(documents, Random(seed))
    vectors = word_vectors(bert, settings.vector_size)
    models = {
        folders.VECTORS: vectors,
        folders.TOKENIZER: train_tokenizer(trees, settings.tokenizer_steps, seed),
        folders.TAGGER: train_tagger(trees, vectors, settings.tagger_steps, seed),
        folders.PARSER: train_parser(trees, vectors, settings, seed),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, model in models.items():
        model.save(str(folder / name))
        _halve(folder / name)
    index = {"en": {"lang_name": "English", "packages": {}, "tokenize": {}}}
    (folder / folders.INDEX).write_text(json.dumps(index) + "\n")
