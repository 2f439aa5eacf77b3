"""Where the shipped models lie, and what a folder of compact models holds."""

from pathlib import Path

SHIPPED = Path(__file__).parents[1] / "shipped"

TOKENIZER = "tokenizer.pt"
TAGGER = "tagger.pt"
PARSER = "parser.pt"
VECTORS = "vectors.pt"
INDEX = "resources.json"  # Stanza wants one, though it lists no model
FILES = (TOKENIZER, TAGGER, PARSER, VECTORS, INDEX)

RANKER = "ranker.txt"


def compact_folder(models: str) -> Path:
    return SHIPPED / "parsing" if models == "compact" else Path(models).expanduser()


def ranker_file(folder: str | None) -> Path:
    return Path(folder or SHIPPED / "coreference").expanduser() / RANKER
