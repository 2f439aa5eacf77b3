"""The `linking` block of the config. Its defaults are the paper's."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveInt, model_validator

from topicloom.corpora.sources import SOURCES
from topicloom.errors import unknown_name
from topicloom.settings import Settings, merged, validated
from topicloom.training.settings import TrainingSettings

MatcherName = Literal["text_rnn", "text_rcnn", "deep_match", "bert"]

# Each model, in the order of the tables, and the trained matcher that it reads.
MODELS: dict[str, MatcherName | None] = {
    "random": None,
    "first_candidate": None,
    "most_frequent": None,
    "text_rnn": "text_rnn",
    "text_rcnn": "text_rcnn",
    "deep_match": "deep_match",
    "match": "bert",
    "topic": None,
    "topic_graph": "bert",
    "ours_unlabelled": None,
    "ours": None,
    "ours_cross": "bert",
}
WITH_TOPICS = {"topic", "topic_graph"}  # the models that read topic vectors
FORMATS = ("bible_names", "nil_el", "english_el", "sample", "folder")


def _known_model(name: str) -> str:
    if name not in MODELS:
        raise ValueError(unknown_name("linking model", name, MODELS))
    return name


def _known_format(name: str) -> str:
    if name not in FORMATS:
        raise ValueError(unknown_name("linking corpus format", name, FORMATS))
    return name


Share = Annotated[float, Field(ge=0, le=1)]


class LinkingCorpusSettings(Settings):
    format: Annotated[str, AfterValidator(_known_format)] = "folder"
    source: str | None = None  # a row of the source table, which `fetch` downloads
    path: str | None = None  # or a folder of the user's, with kb.*, train.*, dev.* and test.*
    label: str = ""
    stands_in_for: str = ""
    language: Literal["zh", "en"] = "zh"
    hide: Share = 0.0  # of the entities, left out so that their mentions are NIL
    matchers_from: str | None = None  # the corpus with the same texts whose matchers it uses
    models: list[Annotated[str, AfterValidator(_known_model)]] = [
        model for model in MODELS if model != "first_candidate"
    ]
    matcher: dict[str, Any] = {}  # changes to `linking.matcher` for this corpus
    topics: dict[str, Any] = {}  # and to `linking.topics`
    sweeps: bool = False
    shards: PositiveInt = 1  # jobs that share each stage of its work


class MatcherSettings(Settings):
    encoders: dict[Literal["zh", "en"], str] = {
        "zh": "google-bert/bert-base-chinese",
        "en": "google-bert/bert-base-uncased",
    }
    layers: PositiveInt | None = None  # the encoder's first layers; None keeps all
    max_tokens: Annotated[int, Field(ge=16)] = 512
    dropout: Share = 0.15
    negatives: PositiveInt = 3
    fill_negatives: bool = True  # with random entities, where a name has too few other meanings
    freeze_embeddings: bool = False
    dev_mentions: PositiveInt = 2000  # on which the best step is chosen
    training: TrainingSettings = TrainingSettings(
        epochs=4, batch_tokens=4096, learning_rate=2e-5, schedule="linear", warmup_steps=100, clip=1
    )
    recurrent_size: PositiveInt = 256
    recurrent_training: TrainingSettings = TrainingSettings(epochs=10, learning_rate=2e-3)


class TopicSettings(Settings):
    keywords: PositiveInt = 12
    topics: PositiveInt = 60
    passes: PositiveInt = 10
    max_entities: PositiveInt = 400_000  # that LDA is fitted to


class GraphSettings(Settings):
    top: PositiveInt = 3
    alpha: Share = 0.2
    nil_below: Share = 0.5


class SweepSettings(Settings):
    topics: list[PositiveInt] = [1, *range(10, 81, 10)]
    keywords: list[PositiveInt] = list(range(1, 16))
    alphas: list[Share] = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5]
    long_graphs: NonNegativeInt = 100  # on which the approximate search meets the exact one


class LinkerSettings(Settings):
    """Our linker."""

    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    layers: PositiveInt | None = None
    topics: TopicSettings = TopicSettings(passes=3, max_entities=4000)
    max_tokens: PositiveInt = 96  # of a description or an excerpt
    max_trees: PositiveInt = 600


class LinkingSettings(Settings):
    description: str = ""  # for the report: how far to trust these scores
    run: list[str] = []  # the corpora to score on
    corpora: dict[str, LinkingCorpusSettings] = {}
    matcher: MatcherSettings = MatcherSettings()
    topics: TopicSettings = TopicSettings()
    graph: GraphSettings = GraphSettings()
    sweeps: SweepSettings = SweepSettings()
    linker: LinkerSettings = LinkerSettings()
    full_depth_mentions: NonNegativeInt = 100  # on which a cut matcher is timed with all layers
    scale_entities: NonNegativeInt = 324_000  # in the start-up benchmark; 0 skips it

    @model_validator(mode="after")
    def _corpora_are_defined(self) -> Self:
        shared = [corpus.matchers_from for corpus in self.corpora.values()]
        for name in filter(None, [*self.run, *shared]):
            if name not in self.corpora:
                raise ValueError(unknown_name("linking corpus", name, self.corpora))
        for name, corpus in self.corpora.items():
            if not re.fullmatch(r"[\w-]+", name):
                raise ValueError(f"'{name}' cannot name files: use letters, digits, _ and -")
            if corpus.source not in (None, *SOURCES):
                raise ValueError(unknown_name("source", corpus.source, SOURCES))
            self.matcher_for(name)
            self.topics_for(name)
        return self

    def matcher_for(self, corpus: str) -> MatcherSettings:
        values = merged(self.matcher.model_dump(), self.corpora[corpus].matcher)
        return validated(MatcherSettings, values, "linking.corpora", corpus, "matcher")

    def topics_for(self, corpus: str) -> TopicSettings:
        values = merged(self.topics.model_dump(), self.corpora[corpus].topics)
        return validated(TopicSettings, values, "linking.corpora", corpus, "topics")
