"""Loads `stanza.Pipeline`, with Stanza's official models or a folder of compact ones."""

import os
from pathlib import Path
from typing import Any

import stanza

from topicloom.errors import UserError
from topicloom.summarization.parsing import folders
from topicloom.summarization.parsing.quick import quicken

_PROCESSORS = "tokenize,pos,lemma,depparse"


def official_pipeline(processors: str = _PROCESSORS, **options: Any) -> stanza.Pipeline:
    """Downloads what Stanza's own folder lacks, unless Hugging Face, the host, is set offline."""
    method = None if os.environ.get("HF_HUB_OFFLINE") == "1" else "reuse_resources"
    try:
        return stanza.Pipeline(
            "en", processors=processors, download_method=method, logging_level="ERROR", **options
        )
    except Exception as error:  # its HTTP clients raise their own
        raise UserError(
            f"cannot load Stanza's official models ({processors}): {error}\n"
            "Their first use needs a network. The shipped models, which are the default, need none."
        ) from error


def compact_pipeline(folder: Path, device: str) -> stanza.Pipeline:
    if missing := [name for name in folders.FILES if not (folder / name).is_file()]:
        raise UserError(
            f"{folder}: not a folder of parsing models, since it lacks {', '.join(missing)}."
            " `models` is compact, official or such a folder."
        )
    try:
        pipeline = stanza.Pipeline(
            "en",
            dir=str(folder),
            processors=_PROCESSORS,
            download_method=None,
            logging_level="CRITICAL",
            device=device,
            tokenize_model_path=str(folder / folders.TOKENIZER),
            pos_model_path=str(folder / folders.TAGGER),
            pos_pretrain_path=str(folder / folders.VECTORS),
            pos_batch_size=250,
            lemma_use_identity=True,
            depparse_model_path=str(folder / folders.PARSER),
            depparse_pretrain_path=str(folder / folders.VECTORS),
            depparse_batch_size=1500,
        )
    except Exception as error:  # a damaged file fails in many ways
        reason = str(error).partition("\n")[0]
        raise UserError(f"{folder}: cannot read the parsing models: {reason}") from error
    pipeline.processors["tokenize"].trainer.args["batch_size"] = 128  # no option reaches it
    for name in ("tokenize", "pos", "depparse"):
        quicken(pipeline.processors[name].trainer.model.float())
    return pipeline
