"""`topicloom train summarizer` and `topicloom evaluate summarizer`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from topicloom.cli import common
from topicloom.cli.summarize import beams_option, model_option
from topicloom.errors import UserError
from topicloom.terminal import json_line

if TYPE_CHECKING:
    from topicloom.summarization.summarizer import Evaluation
    from topicloom.training.settings import Device


@click.command("summarizer")
@common.data_argument
@common.out_option
@click.option(
    "--dev", type=common.DATA, metavar="DATA", help="Dialogues to choose the best weights on."
)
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
@common.epochs_option
@common.seed_option
@common.encoding_option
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
    encoding: str | None,
    device: Device,
) -> None:
    """Train a summariser on your own dialogues.

    DATA is a file or a folder of JSON Lines, JSON, CSV or xlsx, with a dialogue and a summary in
    each record: {"dialogue": "Ann: Lunch?\\nBo: Yes!", "summary": "Ann and Bo will have lunch."}
    """
    from topicloom.summarization.summarizer import Summarizer

    with common.training(out):
        Summarizer.train(
            data,
            dev,
            model=model,
            graphs=graphs,
            discourse=discourse,
            device=device,
            seed=seed,
            epochs=epochs,
            encoding=encoding,
        ).save(out)


@click.command("summarizer")
@common.data_argument
@model_option
@beams_option
@common.format_option("text", "jsonl")
@common.output_option
@common.encoding_option
@common.device_option
def evaluate(
    data: Path,
    model: str,
    beams: int | None,
    form: str,
    output: Path | None,
    encoding: str | None,
    device: Device,
) -> None:
    """Score a summariser by ROUGE, beside taking each dialogue's first three turns.

    DATA has the form that `train summarizer` takes.
    """
    from topicloom.readers.summaries import read_summarised
    from topicloom.summarization.summarizer import Summarizer

    batch = common.Batch([str(data)])
    with batch.writing(output) as stream:
        gold = read_summarised(data, encoding)
        found = Summarizer.load(model, device, beams=beams).evaluate(gold)
        stream.write(json_line(asdict(found)) if form == "jsonl" else _table(found, model, data))
        for failure in found.failures:
            batch.failed(UserError(failure))


def _table(found: Evaluation, model: str, data: Path) -> str:
    return common.score_table(
        f"{data}: {found.dialogues} dialogues. F1 in percent, by rouge-score with stemming.",
        ("ROUGE-1", "ROUGE-2", "ROUGE-L", "ROUGE-Lsum"),
        [(model, found.model), ("lead-3", found.lead3)],
    )
