# topicloom: train and score every model, and draw the papers' tables and figures.

from snakemake.utils import min_version

min_version("9.20")


report: "rules/captions/workflow.rst"


include: "rules/common.smk"
include: "rules/data.smk"
include: "rules/segmentation.smk"
include: "rules/shipped.smk"
include: "rules/benchmark.smk"
include: "rules/entities.smk"
include: "rules/linking.smk"
include: "rules/dialogues.smk"
include: "rules/parsing.smk"
include: "rules/openie.smk"
include: "rules/discourse.smk"
include: "rules/summarization.smk"
include: "rules/speed.smk"
include: "rules/report.smk"
include: "rules/cluster.smk"


rule all:
    """Run every track of the config, and report on it."""
    input:
        lambda w: page_files("report"),
    localrule: True


rule fetch:
    """Download everything that the run needs. No other rule uses the network."""
    input:
        sorted(DOWNLOADS),
    localrule: True
