"""Settings of the training loop."""

from typing import Literal

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from topicloom.settings import Settings

Device = Literal["auto", "cpu", "cuda", "mps"]


class TrainingSettings(Settings):
    epochs: PositiveInt = 10
    max_steps: PositiveInt | None = None  # training ends at whichever limit comes first
    batch_tokens: PositiveInt = 8000
    optimizer: Literal["adamw", "adadelta"] = "adamw"
    learning_rate: PositiveFloat = 1e-3
    weight_decay: NonNegativeFloat = 0.0
    schedule: Literal["constant", "linear"] = "constant"  # linear falls to zero at the last step
    warmup_steps: NonNegativeInt = 0
    clip: PositiveFloat = 5.0
    weight_average: NonNegativeFloat = 0.0  # decay of a moving average of the weights; 0 is none
    evaluations: PositiveInt = 10  # on dev, evenly spaced
    patience: PositiveInt = 3  # evaluations without a gain before training stops
    checkpoint_seconds: NonNegativeFloat = 120.0
