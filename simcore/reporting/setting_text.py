"""The plain names of an era's settings and rulings, from its `setting_text.toml`. Any other goes by its own name."""

import tomllib
from functools import cache
from typing import Any, NamedTuple

from simcore.engine.declare.eras import era_folders
from simcore.reporting.name_text import setting_words, value_words


class RulingText(NamedTuple):
    title: str
    source: str = ""
    readings: dict[str, str] = {}  # noqa: RUF012


@cache
def _written(era: str) -> dict[str, Any]:
    file = era_folders()[era] / "setting_text.toml"
    return tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}


def ruling_text(era: str, path: str) -> RulingText | None:
    own = _written(era).get("rulings", {}).get(path.removeprefix("rules."))
    return RulingText(**own) if own and path.startswith("rules.") else None


@cache
def title_of(era: str, path: str) -> str:
    """A part of a ruling or a table follows the name of the whole."""
    top, *rest = path.split(".")
    if top != "rules" or not rest:
        return _written(era).get("settings", {}).get(path) or setting_words(path)
    ruling = ruling_text(era, f"rules.{rest[0]}")
    whole = ruling.title if ruling else _written(era).get("numbers", {}).get(rest[0]) or setting_words(rest[0])
    return f"{whole}: {', '.join(map(setting_words, rest[1:]))}" if rest[1:] else whole


def reading_of(era: str, path: str, value: Any) -> str:
    ruling = ruling_text(era, path)
    return (ruling.readings.get(str(value)) if ruling else None) or value_words(value)
