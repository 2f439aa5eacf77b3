"""Reading a score file."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from topicloom.errors import UserError
from topicloom.provenance import SCORE_FORMAT


class _Header(BaseModel):
    format: int = SCORE_FORMAT


def read_scores[Scores: BaseModel](path: Path, kind: type[Scores]) -> Scores:
    try:
        data = path.read_bytes()
        if (found := _Header.model_validate_json(data).format) > SCORE_FORMAT:
            raise UserError(
                f"{path} is in score format {found}, and this topicloom reads format "
                f"{SCORE_FORMAT}. Upgrade topicloom."
            )
        return kind.model_validate_json(data)
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}.") from None
    except ValidationError as error:
        first = error.errors()[0]
        problem = ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
        raise damaged(path, problem) from None


def damaged(path: Path, problem: str) -> UserError:
    return UserError(f"{path} is damaged ({problem}). Restore it, or delete it and run again.")
