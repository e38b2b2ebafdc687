"""From text to a tree, by the grammar beside this file."""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import cache, lru_cache, reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simcore.language.tree import MIRRORED, Bound, Call, Figure, Name, Node, Number, Operation, nodes
from simcore.support.errors import BadInput, ambiguous
from simcore.support.files import DASHES, key, word
from simcore.support.shell import split_words

if TYPE_CHECKING:
    from lark import Lark

LONGEST = 500
MOST_BRACKETS = 40
_SPELLINGS = str.maketrans({"≥": ">=", "≤": "<=", "≠": "!=", "×": "*", "÷": "/"} | dict.fromkeys(DASHES, "-"))
_BRACES = re.compile(r"(\{[^{}]*\})")
_COMMA_IN_A_NUMBER = re.compile(r"(?<![\w.])([0-9]+),([0-9]+)")
_OPERATORS = {"==": "=", "<>": "!=", "//": "/", "%": "mod"}
_LEAST = ("lowest", "least", "fewest")


class Misplaced(BadInput):
    def __init__(self, message: str, at: int | None = None) -> None:
        super().__init__(message)
        self.at = at


def tidied(text: str) -> str:
    """With plain signs and single spaces. What stands in braces may name a file, and is left alone."""
    parts = _BRACES.split(" ".join(text.split()))
    return "".join(part if at % 2 else part.translate(_SPELLINGS) for at, part in enumerate(parts))


def expression(text: str, names: Iterable[str] = ()) -> Node:
    """A dash or a space is part of any of the `names` that has one, as in knocked-out. Any other dash is a minus."""
    tree = _parsed(_checked(text, names), "expression")
    for node in nodes(tree):
        if isinstance(node, Call) or (isinstance(node, Operation) and node.operator in ("else", "mod")):
            raise BadInput(f"'{node[0]}' is out of place. Only a house rule's formula has it.")
    return tree


def formula(text: str, names: Iterable[str]) -> Node:
    """A house rule's, `tidied`. Each part of the tree, and any error, has its place in that text."""
    plain = re.sub(r"(?i)^=|\brules\.", lambda match: " " if match[0] == "=" else "rules_", text)
    return _parsed(_with_names_joined(_limited(plain), names), "expression")


def aim(text: str, names: Iterable[str]) -> tuple[int, str]:
    """Which way it says to go, if it does: 1, -1 or 0. And the rest of it."""
    extreme, _ = _parsed(_checked(text, names), "aim")
    if extreme is None:
        return 0, text
    return -1 if extreme.lower() in _LEAST else 1, tidied(text)[extreme.end_pos :]


def figure(text: str) -> Figure:
    """What stands between a pair of braces."""
    text = " ".join(text.split())
    try:
        end, setting, pick, column, section, metric, comparison, bound, *filters = _parsed(text, "figure")
        pairs = [split_words(each)[0].partition("=") for each in filters]
        comparison = _OPERATORS.get(comparison, comparison)
        if comparison == "!=" or not all(name and value for name, _, value in pairs):
            raise BadInput
        wanted = Bound(comparison, number(bound)) if bound else None
    except BadInput:
        raise BadInput(
            f"{{{text}}} is not a figure. Write one such as {{success decker=pro host=average}}, "
            "or double the braces to print them."
        ) from None
    if bool(end) != bool(bound) or (setting and bool(end) == bool(pick)):
        raise BadInput(
            f"{{{text}}} is not a figure. To name a setting's value, write one such as "
            "{pool with highest success} or {first pool with success >= 50%}."
        )
    given = {key(name): value for name, _, value in pairs}
    setting = setting and key(setting.removesuffix(" with"))
    return Figure(text, word((section or ":")[:-1]), metric.strip('"'), given, column, pick, setting, end, wanted)


def number(text: str) -> Number:
    if not isinstance(found := expression(text), Number):
        raise BadInput(f"'{text}' is not a number. Write one such as 12, 0.5 or 70%.")
    return found


def listed(text: str) -> list[str]:
    """Several, with commas between them."""
    if match := _COMMA_IN_A_NUMBER.search(text):
        ways = f"{_ways(match)} For two, put a space after the comma."
        raise ambiguous(f"In '{text}', {match[0]}", ways, text, text.replace(",", ", "))
    return text.split(",")


def joined_by_and(text: str) -> list[str]:
    """Its parts, if 'and' stands between them outside any brackets."""
    parts = [""]
    for piece in re.split(r"(?i)(\band\b)", text):
        if piece.lower() == "and" and parts[-1].count("(") == parts[-1].count(")"):
            parts.append("")
        else:
            parts[-1] += piece
    return parts


def last_bound(text: str) -> tuple[str, Bound] | None:
    """'tally>=8 <= 10%' as 'tally>=8' and its bound. None unless it ends with a comparison and a number."""
    match = re.fullmatch(r"(.*[^<>=!])([<>=]=?)([^<>=]+)", tidied(text))
    return _bounded(match[1], match[2], match[3]) if match else None


def first_bound(text: str) -> tuple[str, Bound] | None:
    """The same for one that starts with them, as '40% < success' does."""
    match = re.fullmatch(r"([^<>=!]+)([<>=]=?)(.+)", tidied(text))
    return _bounded(match[3], match[2].translate(MIRRORED), match[1]) if match else None


def _bounded(rest: str, comparison: str, end: str) -> tuple[str, Bound] | None:
    try:
        return rest.strip(), Bound(comparison.replace("==", "="), number(end))
    except BadInput:
        return None


def _ways(match: re.Match[str]) -> str:
    thousands = f"{match[1]}{match[2]} if the comma marks thousands, or " if len(match[2]) == 3 else ""
    return f"Write {thousands}{match[1]}.{match[2]} if {'it' if thousands else 'the comma'} is a decimal point."


def _limited(text: str) -> str:
    outside = _BRACES.sub("#", text)
    if len(outside) > LONGEST or outside.count("(") > MOST_BRACKETS:
        raise BadInput(f"It may have up to {LONGEST} characters and {MOST_BRACKETS} pairs of brackets.")
    return text


def _checked(text: str, names: Iterable[str]) -> str:
    text = _limited(tidied(text))
    if match := _COMMA_IN_A_NUMBER.search(_BRACES.sub("#", text)):
        raise BadInput(_ways(match))
    return _with_names_joined(text, names)


def _with_names_joined(text: str, names: Iterable[str]) -> str:
    long_names = sorted(
        (name for name in map(word, names) if "-" in name and name.partition("-")[0] in text.lower()),
        key=len,
        reverse=True,
    )
    pattern = "|".join(rf"\b{'[-_ ]'.join(map(re.escape, name.split('-')))}\b" for name in long_names)
    return re.sub(pattern, lambda match: re.sub("[- ]", "_", match[0]), text, flags=re.I) if pattern else text


@lru_cache(maxsize=1024)
def _parsed(text: str, start: str) -> Any:
    from lark import UnexpectedCharacters, UnexpectedToken

    try:
        return _parser().parse(text, start=start)
    except UnexpectedCharacters as error:
        raise Misplaced(f"'{error.char}' is out of place.", error.pos_in_stream) from None
    except UnexpectedToken as error:
        if error.token.type != "$END":
            at = error.token.start_pos
            raise Misplaced(f"'{text[at:].split()[0]}' is out of place.", at) from None
        is_open = text.count("(") > text.count(")")
        raise Misplaced("A bracket is not closed." if is_open else "It ends too soon.", len(text)) from None


@cache
def _parser() -> "Lark":
    from lark import Lark, Transformer, v_args

    @v_args(inline=True)
    class Nodes(Transformer[Any, Any]):
        def number(self, text: str) -> Number:
            return Number(Fraction(text.rstrip(" %")) / (100 if "%" in text else 1), "%" in text)

        def name(self, *words: Any) -> Name:
            return Name(" ".join(words), words[0].start_pos)

        def dice(self, text: Any) -> Call:
            count, _, sides = text.lower().partition("d")
            return Call(f"d{sides}", (self.number(count),), text.start_pos)

        def call(self, function: Any, *operands: Node | None) -> Node:
            given = tuple(each for each in operands if each is not None)
            if function.lower() == "abs" and len(given) == 1:
                return Operation("abs", given)
            return Call(str(function), given, function.start_pos)

        def branches(self, then: Node, _if: str, condition: Node, _else: str, otherwise: Node) -> Node:
            return Operation("else", (then, condition, otherwise))

        def quoted(self, text: str) -> Figure:
            return figure(text[1:-1])

        def unary(self, operator: str, operand: Node) -> Node:
            return Operation(operator.lower(), (operand,))

        def statistic(self, operand: Node, statistic: str) -> Node:
            return self.unary(statistic, operand)

        def signed_by(self, sign: str, operand: Node) -> Node:
            factor = Fraction(f"{sign}1")
            if isinstance(operand, Number):
                return operand._replace(value=factor * operand.value)
            return Operation("*", (Number(factor), operand))

        def binary(self, left: Node, operator: str, right: Node) -> Node:
            plain = _OPERATORS.get(operator, operator.lower())
            return Operation(plain, (left, right), getattr(operator, "start_pos", 0))

        def chain(self, *parts: Any) -> Node:
            """a < b < c is a < b and b < c."""
            links = (self.binary(*parts[at : at + 3]) for at in range(0, len(parts) - 1, 2))
            return reduce(lambda left, right: self.binary(left, "and", right), links)

        def aim(self, *parts: Any) -> tuple[Any, ...]:
            return parts

        figure = aim

    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, start=["expression", "aim", "figure"], parser="lalr", transformer=Nodes())
