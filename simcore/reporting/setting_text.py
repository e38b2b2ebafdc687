"""The plain names of an era's settings and rulings, from its `setting_text.toml`. Any other goes by its own name."""

import tomllib
from fnmatch import fnmatchcase
from functools import cache
from typing import Any, Literal, NamedTuple

from simcore.engine.declare.eras import era_folders
from simcore.engine.declare.fields import Field
from simcore.engine.declare.names import rules_of
from simcore.engine.declare.ruleset import Ruleset
from simcore.reporting.digits import capital, typed
from simcore.reporting.name_text import setting_words, value_words
from simcore.support.files import key

_OTHERWISE = "{}"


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


def title_of(era: str, path: str) -> str:
    """A part of a ruling or a table follows the name of the whole."""
    top, *rest = path.split(".")
    if top != "rules" or not rest:
        return _written(era).get("settings", {}).get(path) or setting_words(path)
    ruling = ruling_text(era, f"rules.{rest[0]}")
    whole = ruling.title if ruling else _written(era).get("numbers", {}).get(rest[0]) or setting_words(rest[0])
    return f"{whole}: {', '.join(map(setting_words, rest[1:]))}" if rest[1:] else whole


def whose_rule(ruleset: Ruleset, name: str) -> Literal["source", "book", "ours"]:
    """Of a ruling, a number or a table's entry, as it is set; or of a replaceable rule."""
    lists, fields = _written(ruleset.era)["whose"], rules_of(ruleset.era)

    def is_among(patterns: list[str]) -> bool:
        return any(fnmatchcase(f"{key(name.removeprefix('rules.'))}.", f"{key(each)}.*") for each in patterns)

    whole = fields.get(".".join(name.split(".")[:2]))
    if is_among(lists["ours"]) or (whole and whole.assumed):
        return "ours"
    return "source" if is_among([*lists["source"], *lists.get("source_under", {}).get(ruleset.root, [])]) else "book"


def reading_of(era: str, path: str, value: Any) -> str:
    ruling = ruling_text(era, path)
    return (ruling.readings.get(str(value)) if ruling else None) or value_words(value)


def advice(field: Field, value: Any) -> str:
    """A choice in a player's words, or failing that in those of its declaration."""
    told = {_OTHERWISE: field.advice} if isinstance(field.advice, str) else field.advice
    if sentence := told.get(typed(value)) or told.get(_OTHERWISE):
        shown = typed(value).replace("+", ", then ").replace("-", " ") if type(value) is str else typed(value)
        return sentence.replace("{s}", "" if value == 1 else "s").replace("{}", shown)
    return f"{capital(field.help)}: {('yes' if value else 'no') if type(value) is bool else value}."
