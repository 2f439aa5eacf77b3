"""Made-up summarisation score files."""

import numpy as np

from topicloom.provenance import Provenance, write_scores
from topicloom.summarization import scores as s
from topicloom.summarization.structures import Chain, Mention, Triple

TURNS = [
    ("Ana", "Did you feed the cat? I left its food by the door, next to the box of old letters."),
    ("Ben", "I fed it."),
    ("Ana", "Thanks!"),
]


def made_up(seed=0, preset="cpu"):
    return Provenance(preset=preset, seed=seed, commit="abc1234", hardware="Toy CPU")


def facts(corpus, participants, turns, sample):
    split = dict.fromkeys(s.SplitFacts.model_fields, 3) | {"dialogues": len(turns)}
    return s.CorpusFacts(
        provenance=made_up(),
        corpus=corpus,
        splits={"test": s.SplitFacts(**split | {"no_triple": 6.25})},
        participants=participants,
        turns=turns,
        sample=sample,
    )


def summaries(corpus, system, values, positions=None, trained_on=None, seed=0, **more):
    """`values` has a ROUGE-1 for every test dialogue."""
    positions = range(len(values)) if positions is None else positions
    own, graphs = np.array(values)[positions], system != "bart"
    budget = trained_on and s.Budget(
        backbone="facebook/bart-base",
        frozen=graphs,
        corpus=trained_on,
        dialogues=1200,
        steps=90,
        dev_curve=[(30, -1.9), (60, -1.7 - seed / 20), (90, -1.75)],
    )
    gates = ["discourse", "action"] if system == "sequential" else ["graphs"]
    return s.SummaryScores(
        provenance=made_up(seed),
        corpus=corpus,
        system=system,
        positions=list(positions),
        rouge=s.Rouge(rouge1=own, rouge2=own / 2, rougeL=own * 0.8, rougeLsum=own * 0.9),
        budget=budget,
        gates={g: [1 - layer / (50 * len(g)) for layer in range(6)] for g in gates}
        if budget and graphs
        else {},
        **more,
    )


def stage(name, data, *rows):
    rows = [s.StageRow(system=n, kind=kind, measures=m, interval=i) for n, kind, m, i in rows]
    return s.StageScores(provenance=made_up(), stage=name, data=data, method="As told", rows=rows)


def example(turns=TURNS):
    def chain(name, *found):
        starts = [(turn, turns[turn][1].index(word), word) for turn, word in found]
        return Chain(name, [Mention(turn, at, at + len(word), word) for turn, at, word in starts])

    return s.Example(
        provenance=made_up(),
        turns=turns,
        chains=[
            chain("Ben", (0, "you"), (1, "I")),
            chain("the cat", (0, "the cat"), (0, "its"), (1, "it")),
            chain("the food", (0, "its food")),
        ],
        triples=[Triple(0, "Ana", "left", "the cat's food"), Triple(1, "Ben", "fed", "the cat")],
        links=[(0, 1, "Question_answer_pair"), (0, 2, "Acknowledgement")],
    )


def write_track(folder, files, trained_on=("chats",), preset="cpu", labels=None):
    kinds = {s.SummaryScores: "summaries", s.CorpusFacts: "corpora", s.StageScores: "stages"}
    names = [
        f"{kinds[type(f)]}/{n}.json" if type(f) in kinds else "example.json"
        for n, f in enumerate(files)
    ]
    corpora = {f.corpus: f.corpus.title() for f in files if hasattr(f, "corpus")} | (labels or {})
    plan = s.Plan(
        preset=preset, description="Made up.", corpora=corpora, trained_on=trained_on, files=names
    )
    for name, content in zip([*names, "plan.json"], [*files, plan], strict=True):
        write_scores(content, folder / name)
    return folder
