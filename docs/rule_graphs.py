"""Redraw the rule graphs in architecture.md from Snakemake's own: python docs/rule_graphs.py"""

import re
import subprocess
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx

PAGE = Path(__file__).with_name("architecture.md")
SPACING = '%%{init: {"flowchart": {"nodeSpacing": 15, "rankSpacing": 30, "padding": 6}}}%%'
RUN = [Path(sysconfig.get_path("scripts"), "topicloom"), "run"]


def drawn(block: re.Match[str]) -> str:
    target = block[1]
    with TemporaryDirectory() as folder:
        arguments = [target, "--rulegraph", "mermaid-js", "--config", "preset=cpu"]
        graph = subprocess.check_output([*RUN, *arguments], cwd=folder, text=True)
    names = dict(re.findall(r"(id\d+)\[(\w+)\]", graph))
    edges = [(names[a], names[b]) for a, b in re.findall(r"(id\d+) --> (id\d+)", graph)]
    # A rule that feeds itself, or a later job of an earlier rule, would close a circle.
    rules = networkx.DiGraph(edge for edge in edges if edge[1] not in (edge[0], target))
    groups = networkx.condensation(rules)
    shortest = networkx.transitive_reduction(groups)
    group = groups.graph["mapping"]
    rules.remove_edges_from(
        [
            (a, b)
            for a, b in rules.edges
            if group[a] != group[b] and not shortest.has_edge(group[a], group[b])
        ]
    )
    boxes = networkx.quotient_graph(
        rules, lambda a, b: (rules.pred[a], rules.succ[a]) == (rules.pred[b], rules.succ[b])
    )
    lines = sorted(f"  {min(box)}[{'<br>'.join(sorted(box))}]\n" for box in boxes if len(box) > 1)
    lines += sorted(f"  {min(a)} --> {min(b)}\n" for a, b in boxes.edges)
    return f"%% {target}\n{SPACING}\nflowchart TB\n{''.join(lines)}```"


PAGE.write_text(re.sub(r"%% (\w+)\n[^`]*```", drawn, PAGE.read_text("utf-8")), "utf-8")
