"""Settings of the discourse parser, and the relations that it tells apart."""

from pydantic import Field

from topicloom.settings import Settings

# As STAC spells them.
RELATIONS = (
    "Question_answer_pair",
    "Comment",
    "Acknowledgement",
    "Continuation",
    "Elaboration",
    "Q_Elab",
    "Contrast",
    "Explanation",
    "Clarification_question",
    "Result",
    "Correction",
    "Parallel",
    "Conditional",
    "Alternation",
    "Background",
    "Narration",
)


class DiscourseSettings(Settings):
    window: int = Field(10, ge=3)  # how many turns back a link may reach
    trees: int = Field(300, ge=1)
    networks: int = Field(3, ge=1)
    steps: int = Field(700, ge=20)  # of each network
