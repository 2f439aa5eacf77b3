"""Testing the claims of the dialogue summarisation papers."""

from topicloom.report.captions import describe_runs, sentences
from topicloom.report.findings import Claim, Evidence, Findings, Verdict, judge
from topicloom.report.summarization.results import Results, further_training

_PAPER = "Chen and Yang 2021"
_CODE = f"{_PAPER}, by its released code"
_DOUBT = (
    "The system is not shown to beat random graphs, which had the same further training, so the "
    "gain cannot be credited to the graphs."
)
# Statement, source, the system that it favours, and its rival
_IN_DOMAIN = [
    (
        "The authors' S-BART beats their BART (released summaries)",
        _PAPER,
        "s_bart",
        "published_bart",
    ),
    ("Discourse graphs improve BART", _PAPER, "discourse", "bart"),
    ("Action graphs improve BART", _PAPER, "action", "bart"),
    ("Both graphs together improve BART", _PAPER, "both", "bart"),
    ("The graphs' structure matters: they beat random graphs", "Our control", "both", "random"),
    ("Fusing the graphs in parallel beats fusing in sequence", _CODE, "both", "sequential"),
    ("Gates do better starting from 1 than from 0", _CODE, "both", "gates_zero"),
    ("Resolving pronouns improves the action graph", _CODE, "both", "no_coreference"),
    ("Topic segments help", "Chen and Yang 2020, by its design", "topics", "both"),
]


def findings(results: Results) -> Findings:
    """In the first training corpus's domain; out of it, on the paper's ADSC if that was scored."""
    train = next(iter(results.plan.trained_on), "")
    others = [corpus for corpus in results.plan.corpora if corpus != train]
    elsewhere = "adsc" if "adsc" in others else next(iter(others), "")
    claims = [
        *(
            Claim(statement, source, _evidence(results, train, train, *systems))
            for statement, source, *systems in _IN_DOMAIN
        ),
        Claim(
            "The graphs improve BART in another domain",
            _PAPER,
            _evidence(results, train, elsewhere, "both", "bart"),
        ),
        Claim("People rate the graph models' summaries higher", _PAPER, "Needs human judges"),
    ]
    method = sentences(
        "R-1 is ROUGE-1 F1 in percent by rouge-score, stemmed",
        "Intervals are from a paired bootstrap over test dialogues",
        f"Our systems were trained on {results.label(train)}" if train else "",
        further_training(results.runs),
        "The claims are from the papers' abstracts, code and released summaries; we have not read "
        "their tables",
        describe_runs(run.provenance for run in results.runs),
    )
    return Findings(results.plan.preset, claims, method)


def _evidence(results: Results, train: str, test: str, system: str, rival: str) -> Evidence | str:
    trial = results.widest(train, test, [system, rival])
    if not trial:
        return "Needs both systems scored on the same dialogues"
    gain = trial.gain(system, rival)
    found = Evidence("R-1", trial.score(system), trial.score(rival), f"on {trial.dialogues}", gain)
    if rival == "bart" and further_training(trial.systems[system]) and judge(gain) == Verdict.HELD:
        control = results.widest(train, test, [system, "random"])
        if not control or judge(control.gain(system, "random")) != Verdict.HELD:
            return found.doubted(_DOUBT)
    return found
