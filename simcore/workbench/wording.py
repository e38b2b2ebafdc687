"""Puts plain words in place of the names that a command would need, wherever an answer or a refusal has one."""

import re
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from simcore.analyses.declaring import Request
from simcore.engine.declare.sweep import Sweep
from simcore.reporting.digits import capital, typed
from simcore.reporting.name_text import in_plain_words, value_words
from simcore.reporting.setting_text import reading_of, title_of
from simcore.workbench.folder import SUFFIXES, Folder
from simcore.workbench.shelf import title_of_file

# A name that no English word could be taken for, or any name with a value; or else an option.
_NAME = re.compile(r"(?<![\w./-])(?:([a-z]\w*(?:\.\w+)*)(?:=([\w./+-]*\w))?|(--[a-z-]+))(?![\w/-])")
_BOUNDS = {">=": " of at least ", "<=": " of at most "}
_BOUND = re.compile(r"(?<=[a-z])[<>]=(?=[0-9][0-9.]*%?(?:[ ,.:;]|$))")
_PROSE = "text", "title", "about", "key_title", "action"
_LABELS = "header", "rows", "names", "name"


def value_title(value: Any) -> str:
    """Of a preset, a file, a ruleset or a chain of those."""
    text = typed(value).strip()
    if "\n" in text:
        return "Typed in"
    is_file = [Path(each).suffix.lower() in (*SUFFIXES, ".py") for each in text.split("+")]
    titles = (
        title_of_file(each) if own else value_words(each) for each, own in zip(text.split("+"), is_file, strict=True)
    )
    return " + ".join(titles) if any(is_file) or " " not in text else text


class Wording:
    def __init__(self, sweeps: Sequence[Sweep], analysis: type[Request], folder: Folder) -> None:
        self._folder, self._options = folder, {each.flag: each.label for each in analysis.arguments() if each.label}
        self._eras = {path: sweep.ruleset.era for sweep in reversed(sweeps) for path in sweep.fields}
        self.titles = {path: title_of(era, path) for path, era in self._eras.items()}
        self._metrics = {
            name: field.help for sweep in sweeps for name, field in sweep.scenario.outcome.every_metric().items()
        }
        self._rulesets = {sweep.ruleset.name for sweep in sweeps}
        tables = {field.table for sweep in sweeps for field in sweep.fields.values() if field.table}
        self._presets = {row for sweep in sweeps for table in tables for row in sweep.ruleset.values.get(table, ())}
        self._era = sweeps[0].ruleset.era
        self._entries = sweeps[0].ruleset.values

    def in_force(self) -> AbstractContextManager[None]:
        return in_plain_words(self)

    def title(self, path: str) -> str | None:
        """The entries of a ruleset's tables have one too, though no setting reaches them."""
        is_entry = path.startswith("rules.") and path.split(".")[1] in self._entries
        return self.titles.get(path) or (title_of(self._era, path) if is_entry else None)

    def value(self, path: str, value: Any) -> str:
        is_rule = path.startswith("rules.")
        return reading_of(self._eras.get(path, self._era), path, value) if is_rule else value_title(value)

    def prose(self, text: str) -> str:
        text = _BOUND.sub(lambda sign: _BOUNDS[sign[0]], self._folder.without_root(text))
        return _NAME.sub(self._reworded, text)

    def label(self, text: str) -> str:
        """A head, a cell or a name on a chart may be a bare name."""
        if " \\ " in text:
            return " \\ ".join(map(self.label, text.split(" \\ ")))
        if text in self._rulesets or text in self._presets or Path(text).suffix.lower() in SUFFIXES:
            return value_title(text)
        return self.titles.get(text) or self.title(f"rules.{text}") or self.prose(text)

    def data(self, data: Any, under: str = "") -> Any:
        """Blocks or a chart. A replay's lines and a command stay as they are."""
        if isinstance(data, dict):
            is_literal = data.get("type") in ("transcript", "command")
            return data if is_literal else {name: self.data(each, name) for name, each in data.items()}
        if isinstance(data, list | tuple):
            return [self.data(each, under) for each in data]
        if isinstance(data, str) and under in _LABELS:
            return capital(self.label(data))
        return self.prose(data) if isinstance(data, str) and under in _PROSE else data

    def _reworded(self, match: re.Match[str]) -> str:
        name, value, option = match.groups()
        if option:
            return f"“{self._options[option]}”" if option in self._options else option
        if not (value or re.search("[._]", name)):
            return name
        path = next((each for each in (name, f"rules.{name}") if each in self.titles), None)
        if value and name == "rules":
            return value_title(value)
        if value and path:
            is_number = bool(re.fullmatch(r"[\d.:-]+", value))
            return f"{self.titles[path]}{'' if is_number else ':'} {self.value(path, value)}"
        if not value and (title := self.title(path or f"rules.{name}")):
            return title if title.count(" ") < 2 else f"“{title}”"
        return self._metrics.get(name, name) if not value else match[0]
