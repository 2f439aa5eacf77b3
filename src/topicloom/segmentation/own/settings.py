"""The shapes of the two tiers, and how their shipped weights are trained."""

from pydantic import PositiveInt

from topicloom.segmentation.settings import Share
from topicloom.settings import Settings
from topicloom.training.settings import TrainingSettings


class TierSettings(Settings):
    words_from: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    words: PositiveInt = 64_000
    free_words: PositiveInt = 1_000  # the commonest, which also learn a vector of their own
    dimensions: PositiveInt = 64
    max_tokens: PositiveInt = 40  # read of each unit
    topics: PositiveInt = 32  # dimensions in which stretches of text are compared
    width: PositiveInt = 128
    dilations: list[PositiveInt] = [1, 2, 4, 8, 16, 32, 1]
    dropout: Share = 0.2
    max_units: PositiveInt = 600  # of a training example
    training: TrainingSettings = TrainingSettings(
        epochs=10,
        batch_tokens=2400,  # counts units
        learning_rate=3e-3,
        weight_decay=0.05,
        warmup_steps=100,
        schedule="linear",
        clip=1,
        evaluations=2,
    )


class AccurateSettings(TierSettings):
    backbone: str = "intfloat/e5-small-v2"
    layers: PositiveInt = 10  # of its twelve
    rank: PositiveInt = 40
    window: PositiveInt = 256  # word pieces that the backbone reads together
    words: PositiveInt = 40_000
    dimensions: PositiveInt = 48
    topics: PositiveInt = 96
    width: PositiveInt = 192
    training: TrainingSettings = TrainingSettings(
        epochs=4,
        batch_tokens=1200,
        learning_rate=2e-3,
        weight_decay=0.05,
        warmup_steps=100,
        schedule="linear",
        clip=1,
        evaluations=2,
    )


TIERS: dict[str, type[TierSettings]] = {"fast": TierSettings, "accurate": AccurateSettings}

# On a user's documents: the most units of an example, and the training. A laptop can do these.
_GENTLY = TrainingSettings(warmup_steps=5, schedule="linear", clip=1, evaluations=5, patience=2)
FINE_TUNING = {
    "fast": (600, _GENTLY.model_copy(update={"epochs": 10, "batch_tokens": 400})),
    "accurate": (96, _GENTLY.model_copy(update={"epochs": 3, "batch_tokens": 96})),
}

# Each training corpus, and how often an epoch goes through it.
CORPORA = {"enwiki": 1, "dewiki": 1, "zhwiki": 3, "web_en": 2, "web_zh": 1, "qmsum": 2}
# Training documents that overlap these, or a test split of the above, are left out.
HELD_OUT = ["wiki50", "wiki727k_sample", "wikipedia300", "jeong", "clinical"]
# How all of them are prepared: with the lead and every heading, and nothing sampled.
WHOLE = {"depth": 6, "lead": True, "units": "sentences", "topics": 0, "max_documents": {}}
