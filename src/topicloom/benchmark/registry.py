"""The benchmark's groups, in the order of its page."""

from typing import NamedTuple


class Group(NamedTuple):
    function: str  # in `groups/`
    reaches: tuple[str, ...] = ()  # modules that it runs without importing them
    shipped: bool = False  # whether it runs the segmenters' shipped weights

    @property
    def path(self) -> str:
        return f"topicloom.benchmark.groups.{self.function}"

    @property
    def code(self) -> list[str]:
        return [self.path, *(f"topicloom.{name}" for name in ("benchmark.probe", *self.reaches))]


GROUPS = {
    "fast": Group("segmenting:fast", ("cli.segment",), shipped=True),
    "accurate": Group("segmenting:accurate", ("cli.segment",), shipped=True),
    "texttiling": Group(
        "segmenting:texttiling", ("cli.segment", "segmentation.baselines.texttiling")
    ),
    "window_metrics": Group("segmenting:window_metrics"),
    "segmenter_training": Group("segmenting:segmenter_training", ("cli.segmenter",), shipped=True),
    "keywords": Group("linking:keywords"),
    "graph_search": Group("linking:graph_search"),
    "indexing": Group("linking:indexing"),
    "linking": Group("linking:linking", ("cli.link", "cli.linker")),
    "actions": Group("summarizing:actions", ("cli.graph",)),
    "generation": Group("summarizing:generation"),
    "summarizer_commands": Group(
        "summarizing:summarizer_commands", ("cli.summarize", "cli.summarizer")
    ),
    "summarizer_training": Group("summarizing:summarizer_training", ("cli.summarizer",)),
    "readers": Group("reading:readers", ("cli.inspect",)),
    "report": Group("workflows:report", ("report.segmentation", "report.linking")),
    "own_corpus": Group(
        "workflows:own_corpus",
        ("workflow.planning", "workflow.training", "workflow.predicting", "workflow.scoring"),
    ),
    "own_mentions": Group(
        "workflows:own_mentions", ("linking.benchmark.preparing", "linking.benchmark.ours")
    ),
    "own_dialogues": Group(
        "workflows:own_dialogues",
        ("summarization.experiments.training", "summarization.experiments.decoding"),
    ),
    "demo": Group("workflows:demo", ("cli.main", "workflow.planning", "workflow.code")),
}
CHUNKERS = ("fast", "accurate", "texttiling")
