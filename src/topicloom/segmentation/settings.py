"""The settings of each trained model. Defaults are the papers' sizes, where those are known."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from topicloom.settings import Settings
from topicloom.training.settings import TrainingSettings

Share = Annotated[float, Field(ge=0, le=1)]
Inputs = dict[str, str | None]  # the model's name for an input -> an encoder of the config


class NetworkSettings(Settings):
    inputs: Inputs = {"words": "words"}
    hidden: PositiveInt = 256
    layers: PositiveInt = 2
    dropout: Share = 0.0
    max_tokens: PositiveInt = 128  # read of each unit
    max_units: Annotated[int, Field(ge=2)] = 256  # longer documents are read in windows
    tune_words: bool = False
    dev_measure: Literal["pk", "f1", "topic_map"] = "pk"  # stops training; picks the threshold
    max_dev_documents: PositiveInt = 2000
    training: TrainingSettings = TrainingSettings()


class SLstmSettings(NetworkSettings):
    hidden: PositiveInt = 200
    layers: PositiveInt = 1
    label_weight: Share = 0.2
    teacher_forcing: Share = 0.3  # the share of training before exploration starts


class ConvolutionSettings(NetworkSettings):
    widths: list[PositiveInt] = [2, 3, 4, 5]
    filters: PositiveInt = 200


class AttentionCnnSettings(ConvolutionSettings):
    hidden: PositiveInt = 600
    dropout: Share = 0.3
    context: PositiveInt = 10
    attention: bool = True


class CatsSettings(NetworkSettings):
    hidden: PositiveInt = 320
    layers: PositiveInt = 6
    heads: PositiveInt = 4
    dropout: Share = 0.1
    max_tokens: PositiveInt = 50
    snippet: Annotated[int, Field(ge=2)] = 16
    coherence: bool = True


FeatureGroup = Literal["cue", "lexical", "pos", "length", "position", "hyperlink", "font"]


class CuePhraseSettings(ConvolutionSettings):
    inputs: Inputs = {"words": "words", "tags": "tags"}
    hidden: PositiveInt = 128
    layers: PositiveInt = 1
    dropout: Share = 0.3
    widths: list[PositiveInt] = [1, 2, 3]
    filters: PositiveInt = 100
    without: list[FeatureGroup] = []
    cues: PositiveInt = 200
    cue_support: PositiveInt = 5  # documents in which a cue must open a segment


class RankingSettings(ConvolutionSettings):
    span: PositiveInt = 2  # units in each text of a pair
    orderings: Annotated[list[Literal["document", "paragraph"]], Field(min_length=1)] = [
        "document",
        "paragraph",
    ]
    loss: Literal["pointwise", "pairwise"] = "pairwise"
    margin: PositiveFloat = 1.0


class SegbotSettings(NetworkSettings):
    hidden: PositiveInt = 128
    dropout: Share = 0.2


class EduSegSettings(NetworkSettings):
    inputs: Inputs = {"words": "glove", "contextual": "contextual"}
    hidden: PositiveInt = 200
    layers: PositiveInt = 1
    dropout: Share = 0.1
    window: NonNegativeInt = 5  # on each side; 0 leaves the attention out


class XingSettings(NetworkSettings):
    inputs: Inputs = {"words": "words", "bert": "sentences"}
    auxiliary_weight: Share = 0.2
    window: NonNegativeInt = 3  # on each side; 0 leaves the attention out


class BertSettings(NetworkSettings):
    inputs: Inputs = {"bert": "pieces"}
    layers: PositiveInt = 1
    heads: PositiveInt = 4
    dropout: Share = 0.1
    max_tokens: PositiveInt = 64
    max_units: Annotated[int, Field(ge=2)] = 128


class CrossSegmentSettings(BertSettings):
    left: NonNegativeInt = 128
    right: NonNegativeInt = 128
    gaps: PositiveInt = 64  # drawn from each batch of documents
    boundary_weight: PositiveFloat = 1.0  # how much likelier a boundary is to be drawn


class SectorSettings(NetworkSettings):
    layers: PositiveInt = 1
    dropout: Share = 0.5
    max_units: Annotated[int, Field(ge=2)] = 512
    embedding: PositiveInt = 128
    head: Literal["topics", "headings"] = "topics"
    boundaries: Literal["emd", "bemd"] = "bemd"
    components: PositiveInt = 16
    smoothing: PositiveFloat = 2.5
