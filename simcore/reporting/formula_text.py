"""A formula in the words of a rulebook."""

from collections.abc import Mapping
from dataclasses import dataclass

from simcore.engine.declare.binding import NO, YES
from simcore.engine.formulas.cutting import ROUNDINGS
from simcore.engine.formulas.written import DIE
from simcore.language.tree import Call, Name, Node, Number, Operation
from simcore.reporting.digits import joined
from simcore.reporting.name_text import value_words
from simcore.support.files import key, word

_BETWEEN = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_COMPARED = {
    "=": "is",
    "!=": "is not",
    ">": "is more than",
    "<": "is less than",
    ">=": "is at least",
    "<=": "is at most",
}
_LOOSEST_FIRST = (("else", "if"), ("or",), ("and",), ("not",), tuple(_COMPARED), ("+", "-"), ("*", "/", "mod"))
_ROUNDED = {"nearest": "rounded to the nearest whole number", "up": "rounded up", "down": "rounded down"}


@dataclass
class FormulaText:
    phrases: Mapping[str, str]
    """For each name. Any other is one of the game's words."""
    clauses: frozenset[str]
    """The names that are a yes or no, and whose phrases say that something is so."""
    words: Mapping[str, frozenset[str]]
    """For each name that is one of some words, those."""
    keeps_fractions: bool = False

    def value(self, node: Node) -> str:
        match _plain(node):
            case Name(name):
                phrase = self.phrases.get(key(name)) or value_words(word(name))
                return f"(1 if {phrase}, or else 0)" if key(name) in self.clauses else phrase
            case Operation("else", (then, condition, otherwise)):
                return f"{self._inside(then, 0)} if {self.condition(condition)}, and otherwise {self.value(otherwise)}"
            case Operation("*", (Number(-1), inner)):
                return f"minus {self._inside(inner, 6)}"
            case Operation("mod", (left, right)):
                return f"what is left over when {self._inside(left, 5)} is divided by {self._inside(right, 6)}"
            case Operation(operator, (left, right)) if operator in _BETWEEN:
                level = _level(node)
                text = f"{self._inside(left, level - 1)} {_BETWEEN[operator]} {self._inside(right, level)}"
                return f"{text} (round down)" if operator == "/" and not self.keeps_fractions else text
            case Operation("abs", (inner,)):
                return f"the size of {self._inside(inner, 6)}"
            case Operation():
                return f"(1 if {self.condition(node)}, or else 0)"
            case Call(function, given):
                return self._called(key(function), given)
        return str(node)

    def condition(self, node: Node) -> str:
        match _plain(node):
            case Name(name) if key(name) in self.clauses:
                return self.phrases[key(name)]
            case Name(name) if key(name) in YES + NO and key(name) not in self.phrases:
                return "the rule is in use" + ("" if key(name) in YES else " (it is not)")
            case Operation("and" | "or" as joiner, parts):
                told = (
                    f"({self.condition(each)})" if _level(each) < _level(node) else self.condition(each)
                    for each in parts
                )
                return f" {joiner} ".join(told)
            case Operation("not", (inner,)):
                return (
                    f"it is not so that {self.condition(inner) if _level(inner) > 3 else f'({self.condition(inner)})'}"
                )
            case Operation("else", (then, condition, otherwise)):
                when, if_not = self.condition(condition), self.condition(otherwise)
                return f"{self.condition(then)} (where {when}), or else {if_not}"
            case Operation(comparison, (left, right)) if comparison in _COMPARED:
                return f"{self._side(left, right)} {_COMPARED[comparison]} {self._side(right, left)}"
        return f"{self._inside(node, 4)} is not 0"

    def _side(self, node: Node, other: Node) -> str:
        """In 'moment = turn', turn is a word of the moment."""
        if (
            isinstance(node, Name)
            and isinstance(other, Name)
            and word(node.text) in self.words.get(key(other.text), ())
        ):
            return value_words(word(node.text))
        return self._inside(node, 4)

    def _called(self, function: str, given: tuple[Node, ...]) -> str:
        if function in ("min", "max"):
            bounds, others = (
                [each for each in given if isinstance(each, Number) == is_bound] for is_bound in (True, False)
            )
            if len(bounds) == len(others) == 1:
                return f"{self._inside(others[0], 0)}, but at {'most' if function == 'min' else 'least'} {bounds[0]}"
            among = joined([self._inside(each, 6) for each in given], len(given))
            return f"the {'lower' if function == 'min' else 'higher'} of {among}"
        if way := ROUNDINGS.get(function.replace("_", "")):
            exact = FormulaText(self.phrases, self.clauses, self.words, keeps_fractions=True)
            return f"{exact._inside(given[0], 0)}, {_ROUNDED[way]}"
        pool, *rest = [self._inside(each, 6) for each in given] or ["1"]
        is_plain = not given or isinstance(given[0], Number)
        if DIE.fullmatch(function):
            return f"{pool}{function.upper()}" if is_plain else f"the total of as many {function.upper()} as {pool}"
        dice = f"{pool} dice" if is_plain else f"as many dice as {pool}"
        return f"the {function} of {dice}" + "".join(f", against a TN of {each}" for each in rest)

    def _inside(self, node: Node, level: int) -> str:
        """In brackets, if it binds no tighter than that or has a comma of its own."""
        text = self.value(node)
        is_loose = _level(node) <= level or (level and isinstance(_plain(node), Call) and " " in text)
        is_bracketed = 1 <= _level(node) <= 4  # A condition, as a number.
        return f"({text})" if is_loose and not is_bracketed else text


def _plain(node: Node) -> Node:
    """A spreadsheet's IF(), AND(), OR() and MOD() as the operators that they are."""
    match node:
        case Call(function, (condition, then, otherwise)) if key(function) == "if":
            return Operation("else", (then, condition, otherwise))
        case Call(function, given) if key(function) in ("and", "or", "mod"):
            return Operation(key(function), given)
    return node


def _level(node: Node) -> int:
    operator = getattr(_plain(node), "operator", "")
    return next((level for level, own in enumerate(_LOOSEST_FIRST) if operator in own), len(_LOOSEST_FIRST))
