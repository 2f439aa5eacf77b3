"""The linking track's score files. They hold counts and no text of a downloaded corpus."""

from pydantic import BaseModel

from topicloom.provenance import SCORE_FORMAT, Provenance


class Counts(BaseModel):
    """Equation 4: of `gold` mentions, `answered` got an answer and `correct` the right one."""

    gold: int
    answered: int
    correct: int

    @classmethod
    def zero(cls) -> Counts:
        return cls(gold=0, answered=0, correct=0)

    def __add__(self, other: Counts) -> Counts:
        return Counts(**{name: count + getattr(other, name) for name, count in self})

    @property
    def precision(self) -> float:
        return self.correct / max(self.answered, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(self.gold + self.answered, 1)


class Evaluation(BaseModel):
    """Scores on given mentions."""

    with_nil: Counts  # every mention; NIL is an answer, so all three measures equal accuracy
    without_nil: Counts  # mentions of entities; NIL is no answer, and costs recall alone
    ambiguous: Counts  # those of them with two or more candidates; its recall is the accuracy
    ambiguous_interval: tuple[float, float] | None  # 95%, from resampling texts
    nil: Counts  # finding the NIL mentions
    typed_nil: Counts | None  # as with_nil, but NIL needs its type too, as in CCKS2020
    by_type: dict[str, Counts]  # without NIL
    candidate_recall: float | None
    nil_without_candidates: int


class Budget(BaseModel):
    """How long a matcher was trained."""

    encoder: str
    layers: int | None
    max_tokens: int
    steps: int
    batch_tokens: int
    pairs: int  # in the training set
    epochs: float  # at most: padding counts
    dev_curve: list[tuple[int, float]]


class Plan(BaseModel):
    format: int = SCORE_FORMAT
    preset: str
    description: str
    corpora: dict[str, str]  # their labels, in order
    missing: list[str]  # those that need a path
    files: list[str]  # of this run; an earlier one may have left others


class ScoreFile(BaseModel):
    format: int = SCORE_FORMAT
    provenance: Provenance


class CorpusFile(ScoreFile):
    corpus: str
    label: str
    stands_in_for: str


class ModelScores(BaseModel):
    test: Evaluation
    parts: dict[str, Counts]  # without NIL, where the corpus pools several test sets
    seconds: float  # for the test set, once the models are loaded
    warm_seconds: float | None = None  # with every candidate prepared by an earlier text
    full_depth_seconds: float | None = None  # projected for the matcher with all its layers
    doubted: float | None = None  # share of mentions that the neural networks reviewed
    budget: Budget | None = None


class RunScores(CorpusFile):
    models: dict[str, ModelScores]


class Point(BaseModel):
    """Dev scores under one setting, without NIL."""

    f1: float
    ambiguous: float
    topic_alone: float  # accuracy on ambiguous mentions with every match score 1
    perplexity: float | None = None


class Agreement(BaseModel):
    """The approximate search against the exact one, on graphs just past its limit."""

    graphs: int
    mentions: int
    same_link: int
    largest_shortfall: float  # of a maxWeight, as a share of the exact one
    seconds_for_200: float


class Sweeps(CorpusFile):
    chosen: dict[str, float]  # the settings at which the other sweeps are run
    topics: dict[int, Point]
    keywords: dict[int, Point]
    alphas: dict[float, Point]
    variants: dict[str, Point]
    agreement: Agreement | None


class Node(BaseModel):
    name: str
    type: str
    description: str
    match: float
    link: float
    gold: bool


class Case(BaseModel):
    """One text's candidate graph. Nodes are numbered through all its mentions."""

    text: str
    mentions: list[str]
    nodes: list[list[Node]]
    edges: list[list[float]]
    best: list[int]  # the heaviest choice: a node of each mention
    shown: int = 0  # the mention that is wrongly linked


class Cases(CorpusFile):
    graph: Case | None
    error: Case | None


class Start(BaseModel):
    """A new process on one thread, up to its first answer."""

    seconds: float  # of CPU time
    peak_megabytes: float


class Scale(ScoreFile):
    entities: int
    megabytes: float  # of the file
    first: Start  # with no index
    cached: Start
