"""What a designer's file may say in Python but not in a rule, where it would give wrong odds and no error."""

import ast
from collections.abc import Iterator, Mapping
from typing import Any

from simcore.engine.records import Settings, is_a
from simcore.engine.rehearsal import FROZEN, WHOLE

_RANDOM = {"random", "secrets", "urandom", "uuid", "rvs", "default_rng"}
Faults = Iterator[tuple[int, str]]


def randomness(tree: ast.Module) -> Faults:
    """Each line that draws on other chance than the dice, and what to do about it."""
    for node in ast.walk(tree):
        match node:
            case ast.alias(name=name) | ast.ImportFrom(module=str(name)) | ast.Attribute(attr=name):
                if _RANDOM & set(name.split(".")):
                    fix = f"Roll with the rule's dice, such as dice.total(1, 20), and not with '{name}'."
                    yield node.lineno, f"{fix} Seeds, replays and exact odds see only those."


def assignments(tree: ast.Module, names: Mapping[str, Any]) -> Faults:
    """A rehearsal catches these too, but not on a branch that is rarely taken."""
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        settings = {
            each.arg for each in function.args.args if is_a(names.get(getattr(each.annotation, "id", "")), Settings)
        }
        for node in ast.walk(function):
            match node:
                case ast.Assign(targets=[ast.Attribute() as target]) | ast.AugAssign(target=ast.Attribute() as target):
                    if ast.unparse(target).partition(".")[0] in settings:
                        yield node.lineno, FROZEN
                    elif _fractional(node):
                        yield node.lineno, WHOLE


def _fractional(node: Any) -> bool:
    if isinstance(node, ast.Constant):
        return isinstance(node.value, float)
    arithmetic = isinstance(node, ast.Assign | ast.AugAssign | ast.BinOp | ast.UnaryOp)
    return isinstance(node, ast.Div) or (arithmetic and any(map(_fractional, ast.iter_child_nodes(node))))
