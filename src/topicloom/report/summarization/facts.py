"""Statistics of the corpora, and of the graphs found in them."""

from collections.abc import Iterator

from topicloom.report.captions import describe_runs, sentences
from topicloom.report.summarization.results import Results
from topicloom.report.tables import Cell, Heading, Table

_MEAN = "Mean per dialogue"
_CORPUS = {
    "dialogues": Heading("Dialogues"),
    "participants": Heading("Participants", _MEAN),
    "turns": Heading("Turns", _MEAN),
    "words": Heading("Words", _MEAN),
    "summary_words": Heading("Words of a summary", _MEAN),
}
_GRAPHS = {
    "analysed": Heading("Analysed", "Dialogues"),
    "failed": Heading("Failed", "Dialogues"),
    "no_triple": Heading("With no triple, %", "Dialogues"),
    "chains": Heading("Chains", _MEAN),
    "triples": Heading("Triples", _MEAN),
    "action_nodes": Heading("Action nodes", _MEAN),
    "links": Heading("Discourse links", _MEAN),
    "segments": Heading("Topic segments", _MEAN),
}


def tables(results: Results) -> Iterator[Table]:
    def table(name: str, columns: dict[str, Heading], about: str) -> Table:
        rows: list[list[Cell | str]] = [
            [
                results.label(corpus),
                split,
                *(_cell(getattr(own, field)) for field in columns),
            ]
            for corpus, facts in results.facts.items()
            for split, own in facts.splits.items()
        ]
        caption = sentences(about, describe_runs(own.provenance for own in results.facts.values()))
        headings = [Heading("Corpus"), Heading("Split"), *columns.values()]
        return Table(f"{name}_statistics", f"{name.title()} statistics", caption, headings, rows)

    if results.facts:
        yield table(
            "corpus",
            _CORPUS,
            "The splits that the run used, as prepared: training and dev dialogues that repeat a "
            "test dialogue are left out. Words are counted at spaces",
        )
        yield table(
            "graph",
            _GRAPHS,
            "Over the dialogues that the preset analyses. A failed one broke some stage, and has "
            "nothing from it. A dialogue with no triple has an empty action graph, whose nodes "
            "are otherwise the distinct subjects, relations and objects",
        )


def _cell(value: float) -> Cell:
    return Cell(value, 0 if isinstance(value, int) else 1)
