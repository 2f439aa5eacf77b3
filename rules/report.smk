# Tables, figures and the report, from score files alone; and the targets that end in them.

from importlib.resources import files as package_files
from typing import get_args

from topicloom.config import Track

# A drawing is one folder of scores. The reference holds several presets, so it names them.
DRAWINGS = {
    (f"{preset}/{track}" if PRESET == "reference" else track): (preset, track)
    for track in CONFIG.tracks
    for preset, scored in SCORES
    if scored == track
}
# `all` reports on every track. A track's own target must not wait for the others.
TRACK_PAGES = {
    track: f"report.{track}" if CONFIG.tracks[1:] else "report" for track in CONFIG.tracks
}
PAGES = {page: [track] for track, page in TRACK_PAGES.items()} | {"report": CONFIG.tracks}
REPORT_SOURCE = Path(package_files("topicloom") / "report")
REPORT_ASSETS = sorted([*REPORT_SOURCE.glob("templates/*"), *REPORT_SOURCE.rglob("*.yaml")])


wildcard_constraints:
    drawing=one_of(DRAWINGS),
    page=one_of(PAGES),


def page_drawings(page):
    drawings = [name for name, (_, track) in DRAWINGS.items() if track in PAGES[page]]
    return drawings or refuse(f"{REFERENCE} has no scores for {' or '.join(PAGES[page])}.")


def page_files(page):
    """With the drawn folders, so that one that was deleted is drawn again."""
    folders = [
        f"{OUT}/{kind}/{name}" for kind in ("tables", "figures") for name in page_drawings(page)
    ]
    return [f"{OUT}/{page}.html", *folders]


def track_files(track):
    if track not in TRACK_PAGES:
        refuse(f"{track} is not among the config's tracks. Add: --config 'tracks=[{track}]'")
    return page_files(TRACK_PAGES[track])


def scores_to_publish():
    if PRESET in ("demo", "reference"):
        refuse(f"preset {PRESET} has no results to publish. Name another: --config preset=cpu")
    return {track: SCORES[PRESET, track] for track in CONFIG.tracks}


def reported(kind, suffix):
    return report(
        directory(f"{OUT}/{kind}/{{drawing}}"),
        patterns=[f"{{name}}.{suffix}"],
        caption=f"captions/{kind}.rst",
        category="{drawing}",
        subcategory=kind.title(),
        labels={"name": "{name}"},
    )


rule draw:
    input:
        scores=lambda w: SCORES[DRAWINGS[w.drawing]],
        assets=REPORT_ASSETS,
    output:
        tables=reported("tables", "html"),
        figures=reported("figures", "png"),
        part=f"{OUT}/report/{{drawing}}.json",
    log:
        f"{OUT}/logs/draw/{{drawing}}.log",
    benchmark:
        f"{OUT}/benchmarks/draw/{{drawing}}.tsv"
    threads: 1
    resources:
        mem_mb=need(1000, per_gb=10_000, of=["scores"]),
        runtime=need(5, per_gb=30, of=["scores"]),
    params:
        track=lambda w: DRAWINGS[w.drawing][1],
        scores=lambda w: score_folder(*DRAWINGS[w.drawing]),
        code=lambda w: code("draw.py", f"topicloom.report.{DRAWINGS[w.drawing][1]}"),
    script:
        "../scripts/draw.py"


rule write_report:
    input:
        parts=lambda w: [f"{OUT}/report/{name}.json" for name in page_drawings(w.page)],
    output:
        page=f"{OUT}/{{page}}.html",
        summary=f"{OUT}/report/{{page}}.txt",
        findings=f"{OUT}/tables/{{page}}.findings.md",
    log:
        f"{OUT}/logs/{{page}}.log",
    localrule: True
    params:
        code=lambda w: code("report.py"),
    script:
        "../scripts/report.py"


rule figures:
    """The tables, the figures and the report. Under preset=reference, only these are made."""
    input:
        lambda w: page_files("report"),
    localrule: True


for track in get_args(Track):

    rule:
        """Run this track alone, and report on it."""
        name:
            track
        input:
            lambda w, track=track: track_files(track),
        localrule: True


rule publish:
    """Make this run's scores the reference for its preset."""
    input:
        lambda w: [file for files in scores_to_publish().values() for file in files],
    # No output: Snakemake would delete the old reference before the new one was known to be whole.
    log:
        f"{OUT}/logs/publish.log",
    localrule: True
    params:
        files=lambda w: scores_to_publish(),
        scores=lambda w: f"{OUT}/scores",
        reference=lambda w: f"results/reference/scores/{PRESET}",
    script:
        "../scripts/publish.py"


onsuccess:
    for job in workflow.dag.jobs:
        if job.rule.name == "write_report":
            print(f"\n{Path(job.output.summary).read_text('utf-8')}Report: {job.output.page}")
