"""Experiment files: a title, some prose, and the questions that a report answers."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from simcore.errors import BadInput, unknown
from simcore.files import key, read_toml, word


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
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for name in data:
            if key(name) not in known:
                raise unknown("key", name, known)
        return {key(name): value for name, value in data.items()}

    def options(self) -> dict[str, Any]:
        return self.model_dump(include={"method", "trials", "precision", "seed"}, exclude_none=True)


_KEYS = {
    "odds": {"scenario", "metrics"},
    "compare": {"scenario", "metrics", "vary"},
    "solve": {"scenario", "metrics", "vary", "targets", "maximize", "minimize"},
    "sensitivity": {"scenario", "metrics", "rulings", "global_"},
    "audit": {"scenario"},
    "convert": {"table", "metrics"},
}


class Section(_Part):
    title: str = ""
    analysis: str = "odds"
    scenario: str | list[str] | None = None
    settings: dict[str, Any] = {}
    metrics: list[str] | str | None = None
    vary: dict[str, Any] = {}
    targets: list[str] | str | None = None
    maximize: str | None = None
    minimize: str | None = None
    rulings: bool = False
    global_: bool = Field(False, alias="global")
    table: str = "hosts"
    chart: Literal["auto", "curves", "bars", "heatmap", "sides", "none"] = "auto"

    @model_validator(mode="after")
    def _fits_its_analysis(self) -> Self:
        self.analysis = word(self.analysis)
        if self.analysis not in _KEYS:
            raise unknown("analysis", self.analysis, _KEYS)
        for name in sorted(self.model_fields_set - _KEYS[self.analysis]):
            if takers := [f'"{analysis}"' for analysis, keys in _KEYS.items() if name in keys]:
                raise BadInput(f"'{name.rstrip('_')}' would be ignored. It goes with analysis = {' or '.join(takers)}.")
        if self.analysis not in ("audit", "convert") and not isinstance(self.scenario, str):
            raise BadInput('It needs one scenario, such as: scenario = "ransack"')
        return self

    def arguments(self) -> dict[str, Any]:
        """What its analysis takes, other than the rules."""
        return self.model_dump(include=_KEYS[self.analysis] | {"settings"})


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
