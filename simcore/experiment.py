"""Experiment files: a title, some prose, and the questions that a report answers."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from simcore.errors import BadInput, unknown
from simcore.files import key, read_toml


class _Part(BaseModel):
    """The options for running stand at the top of a file, in a section, or both; the section's win."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    text: str = ""
    rules: list[str] | str | None = None
    method: str | None = None
    trials: str | None = None
    precision: str | None = None
    seed: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        for name in data:
            if key(name) not in cls.model_fields:
                raise unknown("key", name, cls.model_fields)
        return {key(name): value for name, value in data.items()}

    def options(self) -> dict[str, Any]:
        return self.model_dump(include={"method", "trials", "precision", "seed"}, exclude_none=True)


class Section(_Part):
    title: str = ""
    scenario: str
    settings: dict[str, Any] = {}
    metrics: list[str] | str | None = None
    chart: Literal["auto", "curves", "bars", "heatmap", "none"] = "auto"


class Experiment(_Part):
    format_version: Literal[1] = 1
    title: str = ""
    section: list[Section] = Field(min_length=1)


def read_experiment(path: Path) -> Experiment:
    try:
        return Experiment.model_validate(read_toml(path))
    except ValidationError as error:
        first = error.errors()[0]
        where = " ".join(str(part + 1 if isinstance(part, int) else part) for part in first["loc"][:3])
        raise BadInput(f"{path}{', ' if where else ''}{where}: {first['msg'].removeprefix('Value error, ')}") from None


def bundled() -> list[Path]:
    """The experiments that ship with simcore: inside the package when installed, and beside it in a checkout."""
    package = Path(__file__).parent
    return sorted(package.glob("experiments/*.toml")) or sorted(package.parent.glob("experiments/*.toml"))
