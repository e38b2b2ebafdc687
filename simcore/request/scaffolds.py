"""A ruleset to start from, which holds some rules as they stand: as formulas, or in Python."""

import ast
import importlib
import inspect
import json
import re
import textwrap
from typing import Any

from simcore.engine.declare.moments import Moments
from simcore.engine.declare.replacements import TURN
from simcore.engine.declare.ruleset import Ruleset
from simcore.engine.declare.seams import Seam
from simcore.engine.formulas.names import arguments_of, words_of
from simcore.engine.formulas.written import USUAL
from simcore.house_rules.places import text_of

AnySeam = Seam[..., Any]
ABOUT = "A ruleset with house rules. Each stands as the base has it, until you edit it."


def in_toml(seams: list[AnySeam], moments: list[tuple[Moments, Any]], ruleset: Ruleset, base: str) -> str:
    parts = [f"# {ABOUT}\nbase = {json.dumps(base, ensure_ascii=False)}", *(["[replace]"] if seams else [])]
    for seam in seams:
        old = text_of(seam).get("old", "see the manual.")
        remarks = _remarks(f"{seam.about} As it stands: {old}", names_for(seam))
        parts.append(f'{remarks}\n{seam.name} = "{as_it_stands(seam, ruleset)}"')
    for era, moment in moments:
        fields = {name: field for name, field in era.now.fields.items() if era.has(name, moment)}
        names = {
            name: (own.help + (", which it can set" if own.high else ""), own.type) for name, own in fields.items()
        }
        first, remarks = next(iter(fields)), _remarks(f"A rule that is played {era.phrases[moment]}.", names)
        parts.append(f'{remarks}\n[[when]]\nmoment = "{moment}"\nif = "yes"\nset = {{ {first} = "{first} + 0" }}')
    return "\n\n".join(parts) + "\n"


def names_for(seam: AnySeam) -> dict[str, tuple[str, Any]]:
    """What a formula for it can use, each with its phrase and its type."""
    known = {TURN: "the turn, from 1"} | text_of(seam)
    names = {name: (known.get(name, ""), kind) for name, (_, kind) in arguments_of(seam).items()}
    return names | {USUAL: ("what the rule as it stands would give", None)}


def as_it_stands(seam: AnySeam, ruleset: Ruleset) -> str:
    return USUAL if _is_replaced(seam, ruleset) else _as_formula(seam)


def _remarks(about: str, names: dict[str, tuple[str, Any]]) -> str:
    lines = textwrap.wrap(f"{about} A formula can use:", 100)
    for name, (phrase, kind) in names.items():
        words = (
            f" ({', '.join(map(str, words_of(kind) or ()))})"
            if words_of(kind)
            else " (yes or no)"
            if kind is bool
            else ""
        )
        lines.append(f"  {name}: {phrase}{words}")
    return "\n".join(f"# {line}" for line in lines)


def _as_formula(seam: AnySeam) -> str:
    """A rule of one line is a formula already, but for Python's spelling."""
    function: Any = ast.parse(inspect.getsource(seam.original)).body[0]
    if len(function.body) > 2:
        return USUAL
    for node in ast.walk(result := function.body[-1].value):
        if isinstance(node, ast.Call):
            node.keywords = []
    return re.sub(r"\b(dice|rules)\.", "", ast.unparse(result)).replace("//", "/").replace("True", "yes")


def _is_replaced(seam: AnySeam, ruleset: Ruleset) -> bool:
    return any(each.rule is seam for each in ruleset.variant.house_rules)


def in_python(seams: list[AnySeam], moments: list[tuple[Moments, Any]], ruleset: Ruleset, base: str) -> str:
    functions = [_function(seam, _is_replaced(seam, ruleset)) for seam in seams]
    used: set[str] = set()
    for tree in map(ast.parse, functions):
        own = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
        used |= {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} - own
    imports = [f"from {era.module} import Now, When" for era, _ in moments[:1]]
    if seams:
        names = vars(importlib.import_module(seams[0].module)).keys() & used - {"Dice"}
        imports.append(f"from {seams[0].module} import {', '.join(sorted(names))}")
    if moments or "Dice" in used:
        imports.append("from simcore.dice import Dice")
    imports.append(
        f"from simcore.engine import {', '.join(name for name, own in (('replaces', seams), ('when', moments)) if own)}"
    )
    for era, moment in moments:
        head = f"@when(When.{moment.name})\ndef at_{moment.name.lower()}(now: Now, dice: Dice) -> None:"
        functions.append(f'{head}\n    """Played {era.phrases[moment]}."""\n    now.{next(iter(era.now.fields))} += 0')
    head = "\n".join([f'"""{ABOUT}"""', "", *imports, "", f"base = {json.dumps(base, ensure_ascii=False)}"])
    return "\n\n\n".join([head, *functions]) + "\n"


def _function(seam: AnySeam, is_replaced: bool) -> str:
    """Where the base has replaced it already, the rule as it stands is a call of that."""
    source = inspect.getsource(seam.original).partition("\ndef ")[2].rstrip()
    head, about, body = source.split('"""')
    if label := re.search(r', \*, label: str = (".*?")', head):
        head, body = head.replace(label[0], ""), body.replace("label=label", f"label={label[1]}")
    if is_replaced:
        body = f"\n    return {seam.__name__}({', '.join(seam.parameters)})"
    about = re.sub(r"    Source: .*\n", "", about)
    return f'@replaces({seam.__name__})\ndef new_{head.replace(" = LEFT_OUT", "")}"""{about}"""{body}'
