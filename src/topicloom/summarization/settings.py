"""Settings of the summarisers, and of the track's experiments."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from topicloom.errors import unknown_name
from topicloom.settings import Settings
from topicloom.summarization.coreference.settings import CoreferenceSettings
from topicloom.summarization.discourse.settings import DiscourseSettings
from topicloom.summarization.openie.settings import OpenIESettings
from topicloom.summarization.parsing.settings import ParsingSettings
from topicloom.summarization.scores import Stage
from topicloom.training.settings import TrainingSettings

BART, FLAN = "facebook/bart-base", "google/flan-t5-base"
Graph = Literal["discourse", "action", "topics"]
Share = Annotated[float, Field(ge=0, lt=1)]


class TopicSettings(Settings):
    model: str = "fast"
    # A segmenter leaves most short chats whole, and a graph of one node says nothing.
    turns_per_segment: PositiveInt = 4


class DecodingSettings(Settings):
    beams: PositiveInt = 4
    max_tokens: PositiveInt = 120
    no_repeat_ngram: NonNegativeInt = 3
    length_penalty: float = 1.0


class GraphSettings(Settings):
    kinds: list[Graph] = []
    fusion: Literal["parallel", "sequential"] = "parallel"
    gate: float = 1.0  # where the ReZero gates start; 1 in the authors' code
    random_edges: bool = False  # the control: the same nodes, joined at random
    coreference: bool = True  # triples name people in place of pronouns


class ModelSettings(Settings):
    """What a saved summariser records."""

    backbone: str = BART
    prompt: str = ""
    source_tokens: PositiveInt = 800
    target_tokens: PositiveInt = 90
    graphs: GraphSettings = GraphSettings()
    graph_width: PositiveInt | None = None  # None is the backbone's
    graph_heads: PositiveInt = 2
    graph_dropout: Share = 0.2
    topics: TopicSettings = TopicSettings()
    decoding: DecodingSettings = DecodingSettings()


class FittingSettings(Settings):
    dialogues: PositiveInt | None = None  # a fixed sample of the training split; None is all
    skip: NonNegativeInt = 0  # leaves out the sample of this size, which another model learnt from
    dev_dialogues: PositiveInt | None = None
    dropout: Share = 0.1  # in the backbone
    tune_embeddings: bool = True
    label_smoothing: Share = 0.1
    graph_pace: PositiveFloat = 10  # the graph modules' learning rate, over the backbone's
    training: TrainingSettings


class DialogueCorpus(Settings):
    format: Literal["samsum", "dialogsum", "adsc", "stac", "sample", "sample_debates", "jsonl"]
    source: str | None = None
    path: str | None = None
    label: str = ""
    shards: PositiveInt = 1  # jobs that each stage is shared among


class SummarizationSettings(Settings):
    description: str = ""
    corpora: dict[str, DialogueCorpus]
    train: Annotated[list[str], Field(min_length=1)]
    test: Annotated[list[str], Field(min_length=1)]
    discourse_corpus: str
    systems: dict[str, GraphSettings]  # the trained ones
    run: list[str]  # of those, and lead3, default and published
    # Each system is scored on this many dialogues of a test set; None is all. Those in
    # `whole_test` get all of the test set of the corpus that they were trained on.
    sample: PositiveInt | None = None
    whole_test: list[str] = []
    in_domain_only: list[str] = []  # systems that are tested only on the corpus they trained on
    scored_stages: list[Stage]
    model: ModelSettings = ModelSettings()
    fitting: FittingSettings
    # If given, graph systems start from the fine-tuned `bart`, which stays frozen.
    frozen: FittingSettings | None = None
    default_model: str = FLAN
    parsing: ParsingSettings = ParsingSettings()
    coreference: CoreferenceSettings = CoreferenceSettings()
    openie: OpenIESettings = OpenIESettings()
    discourse: DiscourseSettings = DiscourseSettings()

    @model_validator(mode="after")
    def _refuse_unknown_names(self) -> Self:
        for name in (*self.train, *self.test, self.discourse_corpus):
            if name not in self.corpora:
                raise ValueError(unknown_name("corpus", name, self.corpora))
        known = [*self.systems, "lead3", "default", "published"]
        for name in (*self.run, *self.whole_test, *self.in_domain_only):
            if name not in known:
                raise ValueError(unknown_name("system", name, known))
        return self
