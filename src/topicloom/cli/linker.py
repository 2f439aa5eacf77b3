"""`topicloom train linker` and `topicloom evaluate linker`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from topicloom.cli import common
from topicloom.cli.link import kb_option, model_option
from topicloom.terminal import json_line

if TYPE_CHECKING:
    from topicloom.linking.scores import Evaluation
    from topicloom.training.settings import Device

_ROWS = {
    "mentions": "labelled mentions",
    "candidate_recall": "candidate recall",
    "accuracy": "accuracy, NIL included",
    "typed_accuracy": "accuracy, NIL with its type",
    "precision": "precision without NIL",
    "recall": "recall without NIL",
    "f1": "F1 without NIL",
    "ambiguous_accuracy": "accuracy on ambiguous mentions",
    "nil_f1": "F1 of finding NIL",
}


@click.command("linker")
@common.data_argument
@kb_option
@common.out_option
@click.option("--dev", type=common.DATA, metavar="DATA", help="Labelled texts to tune on.")
@click.option(
    "--cross-encoder",
    is_flag=True,
    help="Also fine-tune a network for the doubtful mentions. Best on a GPU.",
)
@common.seed_option
@common.encoding_option
@common.device_option
def train(
    data: Path,
    kb: Path,
    out: Path,
    dev: Path | None,
    cross_encoder: bool,
    seed: int,
    encoding: str | None,
    device: Device,
) -> None:
    """Train a linker on your own labelled mentions.

    DATA is a file or a folder of CCKS lines, or of `topicloom link --format jsonl` lines whose
    ids you have corrected.
    """
    from topicloom.linking.linker import Linker

    with common.training(out):
        Linker.train(
            data,
            dev,
            kb=kb,
            cross_encoder=cross_encoder,
            device=device,
            seed=seed,
            encoding=encoding,
        ).save(out)


@click.command("linker")
@common.data_argument
@kb_option
@model_option
@common.format_option("text", "jsonl")
@common.output_option
@common.encoding_option
@common.device_option
def evaluate(
    data: Path,
    kb: Path,
    model: Path | None,
    form: str,
    output: Path | None,
    encoding: str | None,
    device: Device,
) -> None:
    """Score a linker on labelled mentions, beside choosing at random.

    DATA has the form that `train linker` takes.
    """
    from topicloom.linking.linker import Linker

    with common.Batch([str(data)]).writing(output, kb) as stream:
        found = Linker.load(model, kb=kb, device=device, encoding=encoding).evaluate(data, encoding)
        ours, random = _measures(found.model), _measures(found.random)
        if form == "jsonl":
            stream.write(json_line({"model": ours, "random": random}))
            return
        stream.write(f"{'':32}{'linker':>9}{'random':>9}\n")
        for name, label in _ROWS.items():
            if ours[name] is not None:
                shape = "9,d" if name == "mentions" else "9.1%"
                stream.write(f"{label:32}{ours[name]:{shape}}{random[name]:{shape}}\n")


def _measures(scores: Evaluation) -> dict[str, Any]:
    """Shares between 0 and 1; None where the data has no such mentions."""
    links = scores.without_nil
    return {
        "mentions": scores.with_nil.gold,
        "candidate_recall": scores.candidate_recall,
        "accuracy": scores.with_nil.recall,
        "typed_accuracy": scores.typed_nil.recall if scores.typed_nil else None,
        "precision": links.precision if links.gold else None,
        "recall": links.recall if links.gold else None,
        "f1": links.f1 if links.gold else None,
        "ambiguous_accuracy": scores.ambiguous.recall if scores.ambiguous.gold else None,
        "nil_f1": scores.nil.f1 if scores.nil.gold else None,
    }
