"""Where an era lets house rules step in: the rules that can be replaced, and its moments. Both are found by looking."""

import importlib
import sys
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from simcore.both_eras.eras import eras
from simcore.engine.declare.eras import era_folders
from simcore.engine.declare.moments import Moments
from simcore.engine.declare.replacements import Replaceable
from simcore.engine.declare.seams import Seam
from simcore.support.errors import BadInput, unknown
from simcore.support.files import word


def _declared(era: str, file: str, kind: type) -> list[Any]:
    if not (era_folders()[era] / f"{file}.py").is_file():
        return []
    return [each for each in vars(importlib.import_module(f"simcore.{era}.{file}")).values() if isinstance(each, kind)]


def seams_of(era: str) -> dict[str, Seam[..., Any]]:
    return {each.name: each for each in _declared(era, "replaceable", Seam)}


def moment_names(era: str) -> dict[str, Any]:
    return {str(each): each for each in getattr(moments_of(era), "phrases", ())}


def moments_of(era: str) -> Moments | None:
    return next(iter(_declared(era, "moments", Moments)), None)


def text_of(rule: Replaceable) -> dict[str, str]:
    """Its entry in its era's `rule_text.toml`."""
    return _texts_beside(rule.module).get(rule.name, {})


@cache
def _texts_beside(module: str) -> dict[str, dict[str, str]]:
    file = Path(str(sys.modules[module].__file__)).with_name("rule_text.toml")
    return tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}


def seam_named(name: str, era: str, also: Iterable[str] = ()) -> Seam[..., Any]:
    """A misspelt name may `also` have been one of those."""
    if seam := seams_of(era).get(word(name)):
        return seam
    if other := next((each for each in eras() if word(name) in seams_of(each.name)), None):
        raise BadInput(
            f"{name} is a {other.name} rule, and the ruleset is a {era} one. A file replaces rules of one era: "
            f"for this one, use --rules {other.default_rules}, or that as its base."
        )
    raise unknown(f"{era} rule to replace", name, [*seams_of(era), *also])
