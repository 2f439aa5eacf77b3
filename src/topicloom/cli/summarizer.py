"""`topicloom train summarizer` and `topicloom evaluate summarizer`."""

from __future__ import annotations

from dataclasses import asdict, astuple
from pathlib import Path
from typing import TYPE_CHECKING

import click

from topicloom.cli import common
from topicloom.cli.summarize import beams_option, model_option
from topicloom.errors import UserError
from topicloom.terminal import json_line, printable

if TYPE_CHECKING:
    from topicloom.summarization.summarizer import Evaluation
    from topicloom.training.settings import Device

_DATA = click.Path(exists=True, path_type=Path)


@click.command("summarizer")
@click.argument("data", type=_DATA)
@common.out_option
@click.option("--dev", type=_DATA, metavar="DATA", help="Dialogues to choose the best weights on.")
@click.option(
    "--model",
    metavar="NAME|DIR",
    help="The model to start from.  [default: flan-t5-base; with --graph, bart-base]",
)
@click.option(
    "--graph",
    "graphs",
    multiple=True,
    type=click.Choice(["action", "discourse", "topics"], case_sensitive=False),
    help="A graph for the decoder to attend to. May be given again.",
)
@click.option(
    "--discourse",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="The discourse parser that --graph discourse needs.",
)
@click.option(
    "--epochs", type=click.IntRange(1), metavar="N", help="Passes over the data, at most."
)
@common.seed_option
@common.device_option
def train(
    data: Path,
    out: Path,
    dev: Path | None,
    model: str | None,
    graphs: tuple[str, ...],
    discourse: Path | None,
    epochs: int | None,
    seed: int,
    device: Device,
) -> None:
    """Train a summariser on your own dialogues.

    DATA is a file or a folder of JSON Lines, JSON, CSV or xlsx, with a dialogue and a summary in
    each record: {"dialogue": "Ann: Lunch?\\nBo: Yes!", "summary": "Ann and Bo will have lunch."}
    """
    from topicloom.summarization.summarizer import Summarizer
    from topicloom.training.folders import check_target

    check_target(out)
    Summarizer.train(
        data,
        dev,
        model=model,
        graphs=graphs,
        discourse=discourse,
        device=device,
        seed=seed,
        epochs=epochs,
    ).save(out)
    click.echo(printable(f"Saved the model in {out}. Pass that folder as --model."), err=True)


@click.command("summarizer")
@click.argument("data", type=_DATA)
@model_option
@beams_option
@common.format_option("text", "jsonl")
@common.output_option
@common.device_option
def evaluate(
    data: Path, model: str, beams: int | None, form: str, output: Path | None, device: Device
) -> None:
    """Score a summariser by ROUGE, beside taking each dialogue's first three turns.

    DATA has the form that `train summarizer` takes.
    """
    from topicloom.readers.summaries import read_summarised
    from topicloom.summarization.summarizer import Summarizer

    batch = common.Batch([str(data)])
    with batch.writing(output) as stream:
        gold = read_summarised(data)
        found = Summarizer.load(model, device, beams=beams).evaluate(gold)
        stream.write(json_line(asdict(found)) if form == "jsonl" else _table(found, model, data))
        for failure in found.failures:
            batch.failed(UserError(failure))


def _table(found: Evaluation, model: str, data: Path) -> str:
    width = max(len(model), len("lead-3"))
    lines = [
        f"{data}: {found.dialogues} dialogues. F1 in percent, by rouge-score with stemming.",
        " " * width + "".join(f"{'ROUGE-' + name:>12}" for name in ("1", "2", "L", "Lsum")),
    ]
    for name, quality in ((model, found.model), ("lead-3", found.lead3)):
        lines.append(f"{name:{width}}" + "".join(f"{value:12.1f}" for value in astuple(quality)))
    return printable("\n".join(lines) + "\n")
