"""Training a matcher on pairs of a text and a description, and scoring candidates with it."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from marisa_trie import Trie
from pydantic import BaseModel
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from topicloom.encoders.pretrained import load_tokenizer, load_transformer
from topicloom.linking.matchers.bert import BertMatcher
from topicloom.linking.matchers.pairs import Entities, PairBatch, PairMaker
from topicloom.linking.matchers.recurrent import TextRcnn, TextRnn
from topicloom.linking.questions import Question
from topicloom.linking.scores import Budget
from topicloom.linking.settings import MatcherName, MatcherSettings
from topicloom.training.batches import sorted_batches
from topicloom.training.checkpoints import Checkpoint
from topicloom.training.devices import mixed_precision, moved
from topicloom.training.loop import fit

_RECURRENT = {"text_rnn": TextRnn, "text_rcnn": TextRcnn}
_BATCH_TOKENS = {"cpu": 2048, "cuda": 32768, "mps": 8192}
_QUESTIONS_AT_ONCE = 10_000
_CONFIG, _WEIGHTS = "matcher.json", "matcher.safetensors"


class _Saved(BaseModel):
    name: MatcherName
    encoder: str
    settings: MatcherSettings


class Matcher:
    def __init__(
        self, name: MatcherName, encoder: str, settings: MatcherSettings, device: torch.device
    ) -> None:
        self.name, self.encoder, self.settings, self.device = name, encoder, settings, device
        self.tokenizer = load_tokenizer(encoder)
        self.model: nn.Module
        if name in _RECURRENT:
            size = settings.recurrent_size
            self.model = _RECURRENT[name](len(self.tokenizer), size, settings.dropout)
        else:
            bert = load_transformer(encoder, settings.layers)
            bert.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)
            self.model = BertMatcher(bert, settings.dropout, with_mention=name == "bert")
        self.model.to(device).eval()

    def fit(
        self,
        train: Sequence[Question],
        dev: Sequence[Question],
        entities: Entities,
        seed: int,
        checkpoint: Checkpoint | None = None,
    ) -> Budget:
        settings = self.settings
        task = Matching(self, train, dev, entities, np.random.default_rng(seed))
        training = settings.recurrent_training if self.name in _RECURRENT else settings.training
        history = fit(self.model, task, training, self.device, seed, checkpoint)
        return Budget(
            encoder="" if self.name in _RECURRENT else self.encoder,
            layers=None if self.name in _RECURRENT else settings.layers,
            max_tokens=settings.max_tokens,
            steps=history.steps,
            batch_tokens=training.batch_tokens,
            pairs=len(task.sizes),
            epochs=history.steps * training.batch_tokens / int(task.sizes.sum()),
            dev_curve=history.dev_curve,
        )

    def logits(self, questions: Sequence[Question], entities: Entities) -> list[np.ndarray]:
        """For each question, its candidates' logits. Pairs are batched by length."""
        maker = PairMaker(self.tokenizer, self.settings.max_tokens, entities)
        return [
            own
            for first in range(0, len(questions), _QUESTIONS_AT_ONCE)
            for own in self._logits(questions[first : first + _QUESTIONS_AT_ONCE], maker)
        ]

    @torch.no_grad()
    def _logits(self, questions: Sequence[Question], maker: PairMaker) -> list[np.ndarray]:
        pairs = [pair for asked in questions for pair in maker.pairs(asked, asked.candidates)]
        logits = np.zeros(len(pairs))
        sizes = np.array([len(pair) for pair in pairs])
        with mixed_precision(self.device):
            for rows in sorted_batches(sizes, _BATCH_TOKENS[self.device.type]):
                batch = moved(PairBatch.of([pairs[row] for row in rows]), self.device)
                logits[rows] = self.model(batch).float().cpu().numpy()
        return np.split(logits, np.cumsum([len(q.candidates) for q in questions], dtype=int))[:-1]

    def save(self, folder: Path) -> None:
        """Only what training changed. The rest is loaded from the encoder again."""
        saved = _Saved(name=self.name, encoder=self.encoder, settings=self.settings)
        (folder / _CONFIG).write_text(saved.model_dump_json(indent=1), "utf-8")
        trained = {
            name: p.data.cpu() for name, p in self.model.named_parameters() if p.requires_grad
        }
        save_file(trained, folder / _WEIGHTS)

    @classmethod
    def load(cls, folder: Path, device: torch.device) -> Matcher:
        saved = _Saved.model_validate_json((folder / _CONFIG).read_bytes())
        matcher = cls(saved.name, saved.encoder, saved.settings, device)
        matcher.model.load_state_dict(load_file(folder / _WEIGHTS), strict=False)
        return matcher


def examples(
    questions: Iterable[Question], ids: Trie, settings: MatcherSettings, rng: np.random.Generator
) -> Iterator[tuple[Question, list[str]]]:
    """Each mention with its entity, if it has one, and negatives: namesakes before any other."""
    for question in questions:
        gold = question.span.gold
        rivals = [entity for entity in question.candidates if entity != gold]
        chosen = [rivals[at] for at in rng.permutation(len(rivals))[: settings.negatives]]
        if gold is not None and gold in ids:
            wanted = min(settings.negatives, len(ids) - 1) if settings.fill_negatives else 0
            while len(chosen) < wanted:
                if (other := ids.restore_key(rng.integers(len(ids)))) not in (gold, *chosen):
                    chosen.append(other)
            chosen.append(gold)
        yield question, chosen


class Matching:
    """The task that the training loop runs. It keeps three numbers for each pair."""

    def __init__(
        self,
        matcher: Matcher,
        train: Sequence[Question],
        dev: Sequence[Question],
        entities: Entities,
        rng: np.random.Generator,
    ) -> None:
        self.matcher, self.entities = matcher, entities
        self.maker = PairMaker(matcher.tokenizer, matcher.settings.max_tokens, entities)
        self.train, self.ids = train, Trie(entities)
        numbers = array("i")
        for position, drawn in enumerate(examples(train, self.ids, matcher.settings, rng)):
            for entity, pair in zip(drawn[1], self.maker.pairs(*drawn), strict=True):
                numbers.extend((position, self.ids[entity], len(pair)))
        self.examples, sizes = np.hsplit(np.reshape(numbers, (-1, 3)), [2])
        self.sizes = sizes.ravel().astype(int)
        asked = [position for position, question in enumerate(dev) if question.candidates]
        chosen = rng.permutation(len(asked))[: matcher.settings.dev_mentions]
        self.dev = [dev[asked[at]] for at in chosen]

    def collate(self, indices: list[int], rng: np.random.Generator) -> tuple[PairBatch, Tensor]:
        chosen = [
            (self.train[position], self.ids.restore_key(entity))
            for position, entity in self.examples[indices].tolist()
        ]
        pairs = [self.maker.pairs(question, [entity])[0] for question, entity in chosen]
        labels = [float(question.span.gold == entity) for question, entity in chosen]
        return PairBatch.of(pairs), torch.tensor(labels)

    def loss(self, batch: tuple[PairBatch, Tensor], progress: float) -> Tensor:
        pairs, labels = (moved(part, self.matcher.device) for part in batch)
        return binary_cross_entropy_with_logits(self.matcher.model(pairs).float(), labels)

    def evaluate(self) -> float:
        """Accuracy, with NIL as the answer where no score reaches 0.5."""
        right = [
            question.span.gold == (question.candidates[at.argmax()] if at.max() >= 0 else None)
            for question, at in zip(
                self.dev, self.matcher.logits(self.dev, self.entities), strict=True
            )
        ]
        return sum(right) / max(len(right), 1)
