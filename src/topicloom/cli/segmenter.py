"""`topicloom train segmenter` and `topicloom evaluate segmenter`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from topicloom.cli import common
from topicloom.cli.segment import model_option
from topicloom.terminal import json_line

if TYPE_CHECKING:
    from topicloom.segmentation.scores import Convention
    from topicloom.segmentation.segmenter import Evaluation
    from topicloom.training.settings import Device


@click.command("segmenter")
@common.data_argument
@common.out_option
@click.option("--dev", type=common.DATA, metavar="DATA", help="Labelled documents to tune on.")
@click.option(
    "--model", default="fast", show_default=True, metavar="NAME", help="The model to train."
)
@common.epochs_option
@common.seed_option
@common.encoding_option
@common.device_option
def train(
    data: Path,
    out: Path,
    dev: Path | None,
    model: str,
    epochs: int | None,
    seed: int,
    encoding: str | None,
    device: Device,
) -> None:
    """Train a segmenter on your own documents.

    DATA is a file or a folder: Markdown whose headings mark the segments, or JSON Lines such as
    {"id": "a", "segments": [["One.", "Two."], ["Three."]]}.
    """
    from topicloom.segmentation.segmenter import Segmenter

    with common.training(out):
        Segmenter.train(
            data, dev, model=model, device=device, seed=seed, epochs=epochs, encoding=encoding
        ).save(out)


@click.command("segmenter")
@common.data_argument
@model_option
@click.option(
    "--convention",
    type=click.Choice(["koshorek", "sector", "nltk"]),
    default="koshorek",
    show_default=True,
    help="How Pk and WindowDiff are counted.",
)
@common.format_option("text", "jsonl")
@common.output_option
@common.encoding_option
@common.device_option
def evaluate(
    data: Path,
    model: str,
    convention: Convention,
    form: str,
    output: Path | None,
    encoding: str | None,
    device: Device,
) -> None:
    """Score a segmenter on labelled documents, beside not cutting at all.

    DATA has the form that `train segmenter` takes.
    """
    from topicloom.segmentation.segmenter import Segmenter

    with common.Batch([str(data)]).writing(output) as stream:
        found = Segmenter.load(model, device).evaluate(data, convention, encoding)
        stream.write(json_line(asdict(found)) if form == "jsonl" else _table(found, model, data))


def _table(found: Evaluation, model: str, data: Path) -> str:
    return common.score_table(
        f"{data}: {found.documents} documents. Percent, by the {found.convention} convention; "
        "Pk and WindowDiff are errors.",
        ("Pk", "WindowDiff", "Precision", "Recall", "F1"),
        [(model, found.model), ("no boundaries", found.no_boundaries)],
    )
