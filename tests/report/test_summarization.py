import subprocess
import sys

import numpy as np
import pytest
from report.reading import cell, item
from report.synthetic_dialogues import TURNS, example, facts, stage, summaries, write_track
from scipy import stats

from topicloom.errors import UserError
from topicloom.report.page import write_findings, write_page
from topicloom.report.sections import draw_track
from topicloom.report.summarization import section

SIZE, SAMPLE = 120, list(range(0, 120, 3))
RANDOM = np.random.default_rng(0)
BART = RANDOM.uniform(10, 80, SIZE)
NOISE = RANDOM.normal(0, 3, SIZE)
NOISE[SAMPLE] -= NOISE[SAMPLE].mean()
BOTH = BART + 2 + NOISE
PARTICIPANTS = [2] * 100 + [3] * 15 + [5, 6, 7, 8, 11]
ATTACK = "=<script>alert(1)</script> $\\x$"


@pytest.fixture
def files():
    return [
        facts("chats", PARTICIPANTS, list(range(1, SIZE + 1)), SAMPLE),
        facts("talks", [2] * SIZE, [4] * SIZE, SAMPLE),
        summaries("chats", "lead3", BART / 2),
        summaries("chats", "s_bart", BART + 5 - NOISE),
        summaries("chats", "default", BART, SAMPLE, failed=[3]),
        summaries("chats", "bart", BART, None, "chats"),
        summaries("chats", "both", BOTH, None, "chats"),
        summaries("chats", "random", BART + 2, SAMPLE, "chats"),
        summaries("chats", "action", BART + NOISE, SAMPLE, "chats"),
        summaries("chats", "sequential", BART - 3, SAMPLE, "chats"),
        summaries("talks", "lead3", BART / 3),
        summaries("talks", "bart", BART / 2, SAMPLE, "chats"),
        summaries("talks", "both", BOTH / 2 - 4, SAMPLE, "chats"),
    ]


def names(table):
    return [row[0].value for row in table.cells]


def test_the_whole_test_set_and_the_sample_are_kept_apart(files, tmp_path):
    drawn = section(write_track(tmp_path, files))
    whole, sample = item(drawn, "rouge_chats"), item(drawn, "rouge_chats_sample")
    assert drawn.headline == whole
    assert "all 120 test dialogues" in whole.title and "fixed sample of 40" in sample.title
    assert names(whole) == ["Lead-3", "BART", "+ both graphs", "S-BART"]
    assert cell(whole, "BART", "ROUGE: R-2").value == pytest.approx(BART.mean() / 2)
    assert cell(sample, "BART", "ROUGE: R-1").value == pytest.approx(BART[SAMPLE].mean())
    assert cell(whole, "S-BART", "Published: R-1").text == "46.47"
    assert not any(heading.published for heading in sample.headings)
    note = cell(sample, "flan-t5-base, untuned", "System").note
    assert "training mix" in note and "1 dialogue got no summary" in note
    assert "rouge_talks_from_chats" not in {own.name for own in drawn.items}
    elsewhere = item(drawn, "rouge_talks_from_chats_sample")
    assert names(elsewhere)[0] == "Lead-3"
    assert "average 3 words here, and 3 in Chats" in elsewhere.caption


def test_a_gain_has_the_paired_interval(files, tmp_path):
    table = item(section(write_track(tmp_path, files)), "rouge_chats")
    gain = cell(table, "+ both graphs", "Gain over BART: R-1")
    assert gain.value == pytest.approx(np.mean(BOTH - BART))
    expected = stats.ttest_rel(BOTH, BART).confidence_interval()
    assert gain.interval == pytest.approx(tuple(expected), abs=0.1)


def test_the_wording_claims_only_what_the_intervals_support(files, tmp_path):
    drawn = section(write_track(tmp_path, files))
    sample = item(drawn, "rouge_chats_sample")
    assert cell(sample, "+ both graphs", "Gain over BART: R-1").best
    assert not cell(sample, "+ both graphs", "Gain over random graphs: R-1").best
    assert "random graphs, the R-1 intervals show a loss for “+ action graph”; no" in sample.caption
    ablated = cell(
        item(drawn, "ablations_chats"), "+ both, fused in sequence", "Gain over both graphs: R-1"
    )
    assert ablated.value == pytest.approx(-5)
    verdicts = {claim.statement: claim.verdict for claim in drawn.findings.claims}
    assert verdicts["Action graphs improve BART"] == "Undecided"
    assert verdicts["The graphs improve BART in another domain"] == "Did not hold"
    assert verdicts["Discourse graphs improve BART"] == "Not tested"


@pytest.mark.parametrize(("control", "verdict"), [(0, "Held"), (2, "Undecided")])
def test_further_training_is_not_credited_to_the_graphs(files, tmp_path, control, verdict):
    files = [own for own in files if getattr(own, "system", "") != "random"]
    files.append(summaries("chats", "random", BART + control, SAMPLE, "chats"))
    claims = section(write_track(tmp_path, files)).findings.claims
    [both] = [own for own in claims if own.statement == "Both graphs together improve BART"]
    assert both.evidence.gain.interval[0] > 0
    assert both.verdict == verdict


def test_seeds_are_averaged_and_training_corpora_are_not(files, tmp_path):
    files += [
        summaries("chats", "bart", BART + 4, None, "chats", seed=1),
        summaries("chats", "bart", BART - 9, None, "talks"),
        summaries("talks", "bart", BART + 9, None, "talks"),
    ]
    drawn = section(write_track(tmp_path, files, ["chats", "talks"]))
    found = cell(item(drawn, "rouge_chats"), "BART", "ROUGE: R-1")
    assert (found.value, found.spread) == pytest.approx((BART.mean() + 2, 8**0.5))
    for name, shift in (("rouge_chats_from_talks", -9), ("rouge_talks", 9)):
        assert cell(item(drawn, name), "BART", "ROUGE: R-1").value == pytest.approx(
            BART.mean() + shift
        )
    assert (
        cell(item(drawn, "training_budgets"), "BART (Chats)", "Best dev loss").text
        == "1.725 ± 0.035"
    )


def test_dialogues_are_binned_by_participants_and_turns(files, tmp_path):
    drawn = section(write_track(tmp_path, files))
    people, turns = item(drawn, "participants_chats"), item(drawn, "turns_chats")
    assert [heading.label for heading in people.headings[1:]] == ["2", "3", "5+"]
    assert [count.value for count in people.cells[0][1:]] == [100, 15, 5]
    assert cell(people, "BART", "Participants: 5+").value == pytest.approx(BART[-5:].mean())
    gain = cell(turns, "Ours: both graphs − BART", "Turns: 6–10")
    assert gain.value == pytest.approx(np.mean((BOTH - BART)[5:10]))


def test_published_stage_figures_stand_only_beside_their_own_corpus(tmp_path):
    ours = ("Ours, like ClausIE", "ours", {"P": 60, "F1": 40}, (37, 43))
    theirs = ("ClausIE", "rescored", {"P": 50, "F1": 34.1}, None)
    files = [stage("openie", "BenchIE", ours, theirs), stage("discourse", "A sample", ours)]
    drawn = section(write_track(tmp_path, files))
    triples = item(drawn, "stage_openie")
    assert [own.text for own in triples.cells[0][2:]] == ["60.0", "40.0", "–"]
    assert [own.text for own in triples.cells[1][2:]] == ["50.0", "34.1", "33.9"]
    assert [own.interval for own in triples.cells[0][2:4]] == [None, (37, 43)]
    assert cell(triples, "Stanford", "Published F1").text == "13.0"
    assert [own.label for own in item(drawn, "stage_discourse").headings[2:]] == ["P", "F1"]


def test_any_subset_of_the_files_gives_a_section(files, tmp_path):
    random = np.random.default_rng(0)
    for size in [*range(len(files)), *range(len(files))]:
        chosen = [files[at] for at in random.permutation(len(files))[:size]]
        tables = [
            own for own in section(write_track(tmp_path, chosen)).items if hasattr(own, "rows")
        ]
        shown = {name for table in tables for name in names(table)}
        assert ("BART" in shown) == any(getattr(own, "system", "") == "bart" for own in chosen)


def test_the_demo_is_drawn_whole_and_says_that_it_means_little(files, tmp_path):
    files += [example([*TURNS, (ATTACK, ATTACK), ("", "")]), summaries("chats", ATTACK, BART)]
    scores = write_track(tmp_path / "scores", files, preset="demo", labels={"chats": ATTACK})
    part = tmp_path / "part.json"
    draw_track("summarization", scores, tmp_path / "tables", tmp_path / "figures", part)
    write_page([part], tmp_path / "report.html", tmp_path / "summary.txt")
    write_findings([part], tmp_path / "findings.md")
    page, markdown = (
        (tmp_path / name).read_text("utf-8") for name in ("report.html", "findings.md")
    )
    assert page.index("What was found") < page.index("scores mean little") < page.index("<nav")
    assert "| Dialogue summarisation (demo)<sup>a</sup> | 1 | 1 | 3 | 6 |" in markdown
    assert "scores mean little" in markdown
    assert "<script" not in page and "<script" not in markdown.replace("\\<", "")
    assert {path.stem for path in tmp_path.glob("figures/*.png")} == {
        *("participants_chats", "turns_chats", "example_dialogue", "example_actions"),
        *("gates", "dev_curves"),
    }


def test_scores_that_do_not_fit_their_corpus_are_refused(files, tmp_path):
    files[-1].positions[0] = 1
    with pytest.raises(UserError, match=r"summaries.12.json.*neither the test set nor"):
        section(write_track(tmp_path, files))
    files[-1].rouge.rouge2.pop()
    with pytest.raises(UserError, match="one score for each dialogue"):
        section(write_track(tmp_path, files))


def test_no_model_code_is_imported():
    code = "import sys, topicloom.report.summarization; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "nltk", "stanza"} & set(modules)
