"""Prepares plain Python rules for Numba, so that a rule's file needs to know nothing about it.

Starting from one function, this finds every function that it calls, and rewrites each one's source:
narration is cut out, constants are written in, and `dice.hits(n)` becomes a call of `Dice.hits`.
A user's function is vetted first, and each call that it makes is numbered, so that a failure can name its line.
The rewritten source is all that gets compiled, so its digest is a cache key that cannot go stale.
"""

import ast
import hashlib
import inspect
import pickle
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import EnumMeta, IntEnum
from types import FunctionType, ModuleType
from typing import Any

from simcore.dice import Dice
from simcore.dice.memory import Primitive
from simcore.engine.compile.definitions import Definition, Place, definition, is_built_in
from simcore.engine.compile.generators import spliced
from simcore.engine.compile.seams import ASKED_OF_VARIANTS, ReplacementCall, Seams
from simcore.engine.compile.vetting.functions import vetted
from simcore.engine.compile.writing import BLOCK
from simcore.engine.declare.records import Record, dtype, is_a, offset
from simcore.engine.declare.replacements import Replaceable
from simcore.engine.declare.seams import Seam

FIRST_PLACE = 2
"""A kernel's status is 0 if all went well, 1 after an error, and this or more after one in a numbered call."""
_UNBOUND: Any = object()


@dataclass
class KernelProgram:
    """Some functions and all that they reach. The name of each function and outside object holds a digest of it."""

    functions: dict[str, tuple[ast.FunctionDef, str]] = field(default_factory=dict)
    """Each function's rewritten source, and its file. Each follows those that it calls."""
    entries: list[str] = field(default_factory=list)
    """Those that can be called from outside. They take whole numbers and return one."""
    objects: dict[str, Any] = field(default_factory=dict)
    calls: Counter[str] = field(default_factory=Counter)
    inlined: dict[str, bool] = field(default_factory=dict)
    """The functions that say for themselves whether to inline them."""
    numbered: dict[str, str] = field(default_factory=dict)
    """Another name for each function that a user's rule calls. It takes the call's number before the arguments."""
    places: list[Place] = field(default_factory=list)
    """The line of each such call. No part of the digest, so a new comment compiles nothing."""
    is_checked: bool = False
    """It checks bounds and clears records whole, since a user's rule has not had its capacities checked beforehand."""
    is_part: bool = False
    web_symbols: tuple[str, ...] = ()
    """If it has any, it is for WebAssembly and not for this machine, and its entries go by these names."""

    def digest(self) -> str:
        return hashlib.sha256(repr((self.entries, self.is_checked, self.is_part)).encode()).hexdigest()


def translate(
    entries: Sequence[Any],
    stand_ins: Mapping[Any, Any],
    seams: Seams,
    places: Sequence[Place] = (),
    *,
    is_checked: bool = False,
) -> KernelProgram:
    """`stand_ins` replaces functions that the entries reach, such as `Dice.draw`. Calls are numbered after `places`."""
    translator = _Translator(stand_ins, KernelProgram(places=list(places)))
    program = translator.program
    program.entries = [translator.name_of(each, seams) for each in entries]
    program.is_checked = is_checked or bool(program.places)
    for name, value in program.objects.items():
        if program.is_checked and isinstance(value, Primitive) and value.name == "blank_record":
            program.objects[name] = Primitive(value.name, (value.arguments[0], value.arguments[0].itemsize))
    return program


def _portable(value: Any) -> Any:
    """The rules' own classes as plain data, since a worker may not have their modules."""
    if is_a(value, Record):
        uncleared = getattr(value, "uncleared", "")
        return Primitive(
            "blank_record", (dtype(value), offset(value, uncleared) if uncleared else dtype(value).itemsize)
        )
    if is_a(value, tuple) and hasattr(value, "_fields"):
        return Primitive("named_tuple", (value.__name__, value._fields, tuple(value._field_defaults.values())))
    if type(value) is tuple:
        return tuple(int(each) if isinstance(each, IntEnum) else _portable(each) for each in value)
    return value


def _named(plain: str, contents: str | bytes) -> str:
    return f"{plain}_{hashlib.sha256(contents.encode() if isinstance(contents, str) else contents).hexdigest()[:16]}_"


class _Translator:
    def __init__(self, stand_ins: Mapping[Any, Any], program: KernelProgram) -> None:
        self.program = program
        self.needing_block: set[str] = set()
        """The functions that take the variant's block as a last argument."""
        self._stand_ins = stand_ins
        self._names: dict[tuple[int, Seams], str] = {}
        self._seen: list[Any] = []  # An object that was freed could hand its id to another.

    def name_of(self, value: Any, seams: Seams) -> str:
        if (id(value), seams) not in self._names:
            self._seen.append(value)
            self._names[id(value), seams] = self._translated(value, seams)
        self.program.calls[name := self._names[id(value), seams]] += 1
        return name

    def _translated(self, value: Any, seams: Seams) -> str:
        # A stand-in takes the name of what it replaces, so scenarios that only differ in name share a kernel.
        plain = "record" if is_a(value, Record) else getattr(value, "__name__", "value").strip("<>")
        if isinstance(value, FunctionType):
            value = self._stand_ins.get(value, value)
        if isinstance(value, Replaceable):
            value = seams.meaning(value)
        if isinstance(value, ReplacementCall):
            value, seams = value
        if not isinstance(value, FunctionType | Definition):
            portable = _portable(value)
            name = _named(plain, repr(portable) if isinstance(portable, Primitive) else pickle.dumps(portable))
            self.program.objects[name] = portable
            return name
        inlined = vars(value).get("inlined")
        written = value if isinstance(value, Definition) else definition(value) if is_built_in(value) else vetted(value)
        tree = _Rewriter(self, written, seams).rewritten()
        tree.name = name = _named(plain, f"{ast.dump(tree)}{inlined}")
        self.program.functions.setdefault(name, (tree, written.file))
        if inlined is not None:
            self.program.inlined[name] = inlined
        if BLOCK not in written.locals and any(each.arg == BLOCK for each in tree.args.args):
            self.needing_block.add(name)
        return name


class _Rewriter(ast.NodeTransformer):
    def __init__(self, translator: _Translator, written: Definition, seams: Seams) -> None:
        self._translator, self._written, self._seams = translator, written, seams
        self._locals, self._outside, self._uses_block = written.locals, written.outside, False

    def rewritten(self) -> ast.FunctionDef:
        tree = pickle.loads(pickle.dumps(self._written.tree))  # Several times as fast as deepcopy.
        names = [each.arg for each in tree.args.args + tree.args.kwonlyargs if each.arg != "label"]
        tree.name, tree.decorator_list, tree.returns = "", [], None
        tree.args = ast.arguments([], [ast.arg(each) for each in names], None, [], [], None, [])
        self.generic_visit(tree)
        if self._uses_block and BLOCK not in self._locals:
            tree.args.args.append(ast.arg(BLOCK))
        return ast.fix_missing_locations(tree)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        if isinstance(node.value, ast.Constant) or self._dice_method(node.value) == "say":
            return ast.copy_location(ast.Pass(), node)
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return self.generic_visit(ast.copy_location(plain, node))

    def visit_For(self, node: ast.For) -> ast.AST | list[ast.stmt]:
        match node:
            case ast.For(ast.Name(item), ast.Call(called, arguments), orelse=[]):
                if inspect.isgeneratorfunction(generator := self._value(called)):
                    loop = _Rewriter(self._translator, definition(generator), self._seams).rewritten()
                    body: Any = self.generic_visit(ast.Module(node.body, []))
                    return spliced(loop, [*map(self.visit, arguments)], item, body.body)
        return self.generic_visit(node)

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        """A closed kernel is spared all that only house rules call for."""
        if (holds := self._settled(node.test)) is None:
            return self.generic_visit(node)
        kept: Any = self.generic_visit(ast.Module(node.body if holds else node.orelse, []))
        return kept.body or ast.copy_location(ast.Pass(), node)

    def _settled(self, test: ast.expr) -> bool | None:
        match test:
            case ast.UnaryOp(ast.Not(), inner) if (holds := self._settled(inner)) is not None:
                return not holds
            case ast.BoolOp(ast.And(), [first, *_]) if self._settled(first) is False:
                return False
        return False if self._fact(test.func if isinstance(test, ast.Call) else test) is False else None

    def _fact(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Attribute) and node.attr in ASKED_OF_VARIANTS:
            rule = self._value(node.value)
            return self._seams.fact(rule, node.attr) if isinstance(rule, Replaceable) else None
        return None

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if (fact := self._fact(node.func)) is not None:
            return self._asked(fact, node, [*map(self.visit, node.args)])
        if isinstance(self._value(node.func), EnumMeta):  # In a kernel, a Choice is its number.
            return self.visit(node.args[0])
        return self._with_block(self._numbered(node) if self._written.is_users else self._plain_call(node))

    def _with_block(self, node: ast.Call) -> ast.Call:
        if isinstance(node.func, ast.Name) and node.func.id.removesuffix("at") in self._translator.needing_block:
            node.args.append(self.visit(ast.Name(BLOCK, ast.Load())))
        return node

    def _plain_call(self, node: ast.Call) -> Any:
        node.keywords = [keyword for keyword in node.keywords if keyword.arg != "label"]
        callee, method = self._value(node.func), self._dice_method(node)
        if method and isinstance(node.func, ast.Attribute):
            callee = getattr(Dice, method)
            node.args.insert(0, node.func.value)
        if not isinstance(callee, FunctionType | Seam):
            return self.generic_visit(node)
        # Every argument is passed by position, defaults included.
        given = {keyword.arg or "": keyword.value for keyword in node.keywords}
        signature = inspect.signature(callee.original if isinstance(callee, Seam) else callee)
        signature = signature.replace(parameters=[p for p in signature.parameters.values() if p.name != "label"])
        bound = signature.bind(*node.args, **given)
        bound.apply_defaults()
        node.func, node.keywords = self._reference(callee, node), []
        node.args = [
            self.visit(each) if isinstance(each, ast.AST) else self._reference(each, node)
            for each in bound.arguments.values()
        ]
        return node

    def _numbered(self, node: ast.Call) -> ast.Call:
        """Vetting has put the arguments in order already."""
        program = self._translator.program
        self.generic_visit(node)
        if isinstance(node.func, ast.Name) and node.func.id in program.functions:
            program.numbered[f"{node.func.id}at"] = node.func.id
            node.func.id += "at"
            node.args.insert(0, ast.Constant(len(program.places)))
            program.places.append(Place(self._written.file, node.lineno))
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        value = self._value(node)
        self._uses_block |= node.id == BLOCK
        return node if value is _UNBOUND else self._reference(value, node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if (fact := self._fact(node)) is not None:
            return self._asked(fact, node, [])
        value = self._value(node)
        return self.generic_visit(node) if value is _UNBOUND else self._reference(value, node)

    def _asked(self, fact: Any, at: ast.expr, arguments: list[ast.expr]) -> ast.expr:
        answer = self._reference(fact, at)
        return answer if isinstance(answer, ast.Constant) else self._with_block(ast.Call(answer, arguments, []))

    def _dice_method(self, node: ast.expr) -> str:
        """Records have no methods, so a local's method with one of these names is the dice's."""
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Name(id=owner), attr=name)) if owner in self._locals:
                return name if name in vars(Dice) else ""
        return ""

    def _value(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Name) and node.id not in self._locals:
            return self._outside.get(node.id, _UNBOUND)
        if isinstance(node, ast.Attribute) and isinstance(owner := self._value(node.value), ModuleType | EnumMeta):
            return getattr(owner, node.attr, _UNBOUND)
        return _UNBOUND

    def _reference(self, value: Any, at: ast.expr) -> ast.expr:
        if isinstance(value, int):
            return ast.copy_location(ast.Constant(value if isinstance(value, bool) else int(value)), at)
        return ast.copy_location(ast.Name(self._translator.name_of(value, self._seams), ast.Load()), at)
