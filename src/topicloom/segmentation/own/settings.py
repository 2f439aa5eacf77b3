"""The shapes of the two tiers, and how their shipped weights are trained."""

from pydantic import NonNegativeFloat, PositiveInt

from topicloom.segmentation.settings import Share
from topicloom.settings import Settings
from topicloom.training.settings import TrainingSettings


class TierSettings(Settings):
    encoder: str
    max_tokens: PositiveInt  # read of each unit
    topics: PositiveInt  # dimensions in which stretches of text are compared
    width: PositiveInt
    dilations: list[PositiveInt] = [1, 2, 4, 8, 16, 32, 1]
    dropout: Share
    max_units: PositiveInt = 600  # of a training example
    training: TrainingSettings  # its batch_tokens counts units


class FastSettings(TierSettings):
    # Only training needs it, for the word table.
    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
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
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    pieces: PositiveInt = 32  # that the encoder reads of each unit
    readers: PositiveInt = 2  # trained one after another, each as `training` says
    heading_weight: NonNegativeFloat = 0.2  # in the loss, of guessing each unit's heading
    max_tokens: PositiveInt = 40
    topics: PositiveInt = 32
    width: PositiveInt = 128
    dropout: Share = 0.25
    training: TrainingSettings = TrainingSettings(
        epochs=6,
        batch_tokens=1600,
        learning_rate=2.5e-3,
        weight_decay=0.2,
        warmup_steps=60,
        schedule="linear",
        clip=1,
        evaluations=1,
    )


TIERS: dict[str, type[FastSettings | AccurateSettings]] = {
    "fast": FastSettings,
    "accurate": AccurateSettings,
}

# On a user's documents. A laptop can do this.
FINE_TUNING = TrainingSettings(
    epochs=10,
    batch_tokens=400,
    warmup_steps=5,
    schedule="linear",
    clip=1,
    evaluations=5,
    patience=2,
)

# Each training corpus, and how often an epoch goes through it.
CORPORA = {"enwiki": 1, "dewiki": 1, "zhwiki": 3, "web_en": 2, "web_zh": 1, "qmsum": 2}
# Training documents that overlap these, or a test split of the above, are left out.
HELD_OUT = ["wiki50", "wiki727k_sample", "wikipedia300", "jeong", "clinical"]
# How all of them are prepared: with the lead and every heading, and nothing sampled.
WHOLE = {"depth": 6, "lead": True, "units": "sentences", "topics": 0, "max_documents": {}}
