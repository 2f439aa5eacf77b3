"""The shapes of the two tiers, and how their shipped weights are trained."""

from pydantic import PositiveInt

from topicloom.segmentation.settings import Share
from topicloom.settings import Settings
from topicloom.training.settings import TrainingSettings


class TierSettings(Settings):
    # `accurate` runs it, and `fast` learns its word table from it.
    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    max_tokens: PositiveInt  # read of each unit
    topics: PositiveInt  # dimensions in which stretches of text are compared
    width: PositiveInt
    dilations: list[PositiveInt] = [1, 2, 4, 8, 16, 32, 1]
    dropout: Share
    max_units: PositiveInt = 600  # of a training example
    training: TrainingSettings  # its batch_tokens counts units


class FastSettings(TierSettings):
    words: PositiveInt = 80_000
    free_words: PositiveInt = 1_000  # the commonest, which also learn a vector of their own
    dimensions: PositiveInt = 64
    max_tokens: PositiveInt = 40
    topics: PositiveInt = 32
    width: PositiveInt = 128
    dropout: Share = 0.2
    training: TrainingSettings = TrainingSettings(
        epochs=6,
        batch_tokens=2400,
        learning_rate=3e-3,
        weight_decay=0.05,
        warmup_steps=100,
        schedule="linear",
        clip=1,
        evaluations=2,
    )


class AccurateSettings(TierSettings):
    layers: PositiveInt = 6  # of the encoder's twelve
    rank: PositiveInt = 64
    window: PositiveInt = 320  # word pieces that the encoder reads together
    max_tokens: PositiveInt = 48
    topics: PositiveInt = 128
    width: PositiveInt = 192
    dropout: Share = 0.1
    training: TrainingSettings = TrainingSettings(
        epochs=1,
        batch_tokens=1400,
        learning_rate=1e-3,
        weight_decay=0.02,
        warmup_steps=60,
        schedule="linear",
        clip=1,
        evaluations=1,
    )


TIERS: dict[str, type[FastSettings | AccurateSettings]] = {
    "fast": FastSettings,
    "accurate": AccurateSettings,
}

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
