"""Settings of the baselines. Defaults are the papers', except where docs/baselines.md says not."""

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from topicloom.settings import Settings


class BaselineSettings(Settings):
    count_given: bool = False  # take the number of segments from the document's sections


class TextTilingSettings(BaselineSettings):
    sequence_words: PositiveInt = 20  # Hearst's w, stop words included
    block_sequences: PositiveInt = 10  # Hearst's k
    smoothing: NonNegativeInt = 1  # gaps on each side that a similarity is averaged with
    cutoff: float = 0.5  # a valley counts when deeper than the mean less this many deviations


class C99Settings(BaselineSettings):
    mask_radius: PositiveInt = 5  # an 11 x 11 rank mask
    cutoff: float = 1.2  # a split counts when it gains this many deviations more than the mean


class BayesSegSettings(BaselineSettings):
    prior: PositiveFloat = 0.2  # the symmetric Dirichlet prior that EM starts from
    iterations: NonNegativeInt = 10  # of EM; 0 keeps the prior


class GraphSegSettings(BaselineSettings):
    words: str = "words"  # the word-vector encoder
    edge_share: float = Field(0.05, gt=0, lt=1)  # the share of sentence pairs that get an edge
    min_units: PositiveInt = 5  # a shorter segment joins a neighbour


class OrderedTopicsSettings(BaselineSettings):
    topics: int = Field(10, ge=2)
    iterations: PositiveInt = 100  # Gibbs sweeps
    word_prior: PositiveFloat = 0.1
    topic_prior: PositiveFloat = 0.1
    dispersion_prior: PositiveFloat = 1.0  # rho_0: how strongly documents share one order
    dispersion_weight: PositiveFloat = 0.1  # nu_0, as a share of the number of documents
