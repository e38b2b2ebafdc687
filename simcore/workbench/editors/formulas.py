"""A ruleset's formulas as the page edits them: rules to replace, and "when, if, then" in parts that menus can hold."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from simcore.engine.declare.binding import whole_number
from simcore.engine.declare.moments import Moments
from simcore.engine.declare.ruleset import Ruleset
from simcore.engine.formulas.names import words_of
from simcore.house_rules.places import moments_of, seams_of, text_of
from simcore.reporting.digits import capital, typed
from simcore.reporting.name_text import setting_words
from simcore.request.arguments import listed
from simcore.request.scaffolds import as_it_stands, names_for
from simcore.support import toml_text
from simcore.support.files import key, word
from simcore.workbench.editors import toml_files

COMPARISONS = {"=": "is", "!=": "is not", ">=": "is at least", "<=": "is at most", ">": "is over", "<": "is under"}
WAYS = {"+": "rises by", "-": "falls by", "=": "becomes"}
FUNCTIONS = {
    "min(a, b)": "the smaller",
    "max(a, b)": "the larger",
    "a if c else b": "a where c holds, and otherwise b",
    "1d6": "the total of some dice",
    "successes(pool, tn)": "a classic test",
    "hits(pool)": "a modern test",
}
_CONDITION = re.compile(r"\s*(\w+)\s*(!=|>=|<=|[=<>])\s*([\w-]+)\s*")
_ONE_PIECE = re.compile(r"[\w.]+|\([^()]*\)")


def editor(base: Ruleset, written: Mapping[str, Any], text: str, faulty_line: int | None) -> dict[str, Any]:
    """`written` is what the file says."""
    own = {key(name): _value_of(each) for name, each in _table(written, "own").items()}
    counters = _counters(written)
    replaced = {word(name): typed(formula) for name, formula in _table(written, "replace").items()}
    whens = [{key(name): part for name, part in each.items()} for each in _whens(written)]
    starts = [toml_text.line_of(text, "", number, "when") or 0 for number in range(1, len(whens) + 1)]
    faulty = max((at for at, line in enumerate(starts) if faulty_line and line <= faulty_line), default=None)
    replaceable = [
        {
            "name": name,
            "title": setting_words(name.replace("-", " ")),
            "gives": text_of(seam).get("gives", seam.about),
            "old": text_of(seam).get("old", seam.about),
            "names": [_name(each, *told) for each, told in names_for(seam).items()],
            "formula": replaced.get(name),
            "at_first": as_it_stands(seam, base),
            "is_faulty": name in replaced and toml_text.line_of(text, key(name), 1, "replace") == faulty_line,
        }
        for name, seam in seams_of(base.era).items()
    ]
    is_elsewhere = any(each["is_faulty"] for each in replaceable)
    names = [_name(name, f"your number {name.replace('_', ' ')}") for name in own]
    names += [_name(name, f"the count of {name.replace('_', ' ')}") | {"settable": True} for name in counters]
    return {
        "replaceable": replaceable,
        "own": [{"name": name, "value": typed(value)} for name, value in own.items()],
        "counters": counters,
        "own_names": names,
        "moments": _moments(moments) if (moments := moments_of(base.era)) else [],
        "whens": [_in_parts(each) | {"is_faulty": at == faulty and not is_elsewhere} for at, each in enumerate(whens)],
        "comparisons": COMPARISONS,
        "ways": WAYS,
        "functions": FUNCTIONS,
    }


def _table(written: Mapping[str, Any], name: str) -> dict[str, Any]:
    return own if isinstance(own := written.get(name), dict) else {}


def _whens(written: Mapping[str, Any]) -> list[dict[str, Any]]:
    every = own if isinstance(own := written.get("when", []), list) else [own]
    return [each for each in every if isinstance(each, dict)]


def _counters(written: Mapping[str, Any]) -> list[str]:
    return [key(name) for each in listed(written.get("counters")) for name in str(each).split(",")]


def _value_of(own: Any) -> Any:
    return next((each for name, each in own.items() if key(name) == "value"), "") if isinstance(own, dict) else own


def _name(name: str, phrase: str, kind: Any = int) -> dict[str, Any]:
    words = ["yes", "no"] if kind is bool else list(map(str, words_of(kind) or ()))
    return {"name": name, "phrase": phrase or name.replace("_", " "), "words": words, "settable": False}


def _moments(moments: Moments) -> list[dict[str, Any]]:
    return [
        {
            "value": str(moment),
            "label": capital(phrase),
            "names": [
                _name(name, field.help, field.type) | {"settable": bool(moments.limits(name))}
                for name, field in moments.now.fields.items()
                if moments.has(name, moment)
            ],
        }
        for moment, phrase in moments.phrases.items()
    ]


def _in_parts(when: dict[str, Any]) -> dict[str, Any]:
    """A condition that menus cannot hold is one part with no name."""
    condition = typed(when.get("if", "")).strip()
    parts = [_CONDITION.fullmatch(each) for each in re.split(r"(?i)\band\b", condition)]
    conditions = [{"name": key(each[1]), "sign": each[2], "value": each[3]} for each in parts if each]
    return {
        "moment": word(when.get("moment", "")),
        "conditions": conditions if all(parts) else [{"name": "", "sign": "", "value": condition}] if condition else [],
        "changes": [_change(key(name), typed(formula)) for name, formula in _table(when, "set").items()],
        "say": str(when.get("say", "")),
    }


def _change(name: str, formula: str) -> dict[str, str]:
    step = re.fullmatch(rf"(?i)\s*{re.escape(name)}\s*([+-])\s*({_ONE_PIECE.pattern})\s*", formula)
    by = step and (step[2][1:-1] if step[2].startswith("(") else step[2])
    return {"name": name, "sign": step[1] if step else "=", "value": by or formula}


def _in_brackets(formula: str) -> str:
    return formula if _ONE_PIECE.fullmatch(formula) else f"({formula})"


def _from_parts(parts: Mapping[str, Any]) -> dict[str, Any]:
    def condition(name: str, sign: str, value: str) -> str:
        if name:
            return f"{name} {sign} {value if _CONDITION.fullmatch(f'a={value}') else _in_brackets(value)}"
        return _in_brackets(value) if len(parts["conditions"]) > 1 else value

    changes = {
        each["name"]: each["value"]
        if each["sign"] == "="
        else f"{each['name']} {each['sign']} {_in_brackets(each['value'])}"
        for each in parts["changes"]
    }
    conditions = " and ".join(condition(**each) for each in parts["conditions"])
    return {"moment": parts["moment"], "if": conditions or None, "set": changes or None, "say": parts["say"] or None}


def put(document: Any, place: Sequence[Any], value: Any) -> None:
    """None takes the entry out."""
    if place[0] == "when":
        _put_when(document, place[1], value)
    elif place[0] == "counters":
        old = _counters({key(name): each for name, each in document.unwrap().items()})
        new = [each for each in dict.fromkeys([*old, key(place[1])]) if value is not None or each != key(place[1])]
        toml_files.put(document, ["counters"], new or None)
    elif place[0] == "own":
        old = document.get(toml_files.spelt(document, "own"), {})
        has_parts = value is not None and isinstance(old.get(toml_files.spelt(old, place[1])), dict)
        number = {"true": True, "false": False}.get(word(value), whole_number(value))
        toml_files.put(
            document, ["own", key(place[1]), *(["value"] if has_parts else [])], value if number is None else number
        )
    else:
        toml_files.put(document, place, value)


def _put_when(document: Any, number: int, parts: Mapping[str, Any] | None) -> None:
    whens = toml_files.list_in(document, "when")
    if parts is None:
        del whens[number : number + 1]
        if not whens:
            toml_files.put(document, ["when"], None)
    elif number < len(whens):
        for name, value in _from_parts(parts).items():
            toml_files.put(whens[number], [name], value)
    else:
        whens.append(toml_files.table_of(_from_parts(parts)))
