"""What every rule's script needs: a log, and errors that read well."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from topicloom.errors import UserError

log = logging.getLogger("topicloom")


@contextmanager
def job(snakemake: Any) -> Iterator[None]:
    """Send messages and warnings to the rule's log. Errors also reach the terminal, and progress
    bars only reach the terminal."""
    os.environ["RAYON_NUM_THREADS"] = str(snakemake.threads)  # tokenizers; Snakemake sets the rest
    handler = logging.FileHandler(Path(snakemake.log[0]), mode="w", encoding="utf-8")
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(message)s", force=True)
    logging.captureWarnings(True)
    log.setLevel(logging.INFO)
    log.info("%s %s", snakemake.rule, dict(snakemake.wildcards.items()))
    try:
        yield
    except (UserError, OSError) as error:
        log.exception("failed")
        sys.exit(f"\nError: {error}\n")
    except BaseException:
        log.exception("failed")
        raise
    log.info("done")
