"""What a ruleset changes, as rule text for a designer's own document."""

import inspect
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from simcore.engine.declare.binding import NO, YES
from simcore.engine.declare.fields import Field
from simcore.engine.declare.moments import Moments
from simcore.engine.declare.names import rules_of
from simcore.engine.declare.replacements import TURN, HouseRule, Replacement
from simcore.engine.declare.ruleset import Ruleset, built_in
from simcore.engine.declare.seams import Seam
from simcore.engine.declare.sweep import dotted
from simcore.engine.formulas.names import arguments_of, words_of
from simcore.engine.formulas.written import USUAL, FormulaRule
from simcore.house_rules.loading import explained
from simcore.house_rules.places import text_of
from simcore.house_rules.rulesets import load_ruleset, trusted_by, trusting
from simcore.language.tree import Name, Node, Number, Operation
from simcore.reporting.blocks import Block, Lead, Prose, Transcript, as_data
from simcore.reporting.digits import capital, joined, typed
from simcore.reporting.formula_text import FormulaText
from simcore.reporting.name_text import setting_words, value_words
from simcore.reporting.setting_text import RulingText, reading_of, ruling_text, title_of
from simcore.request.arguments import RulesetName, Trust
from simcore.support.files import key
from simcore.support.plurals import counted


@dataclass(frozen=True)
class Change:
    title: str
    old: str
    new: str
    source: str
    """Of the old rule."""
    code: str = ""
    """For a rule in Python."""
    name: str = ""
    """Of the old rule, if there was one: a ruling or number as it is set, or a replaceable rule."""

    def lines(self) -> list[str]:
        parts = {"Old rule": self.old, "New rule": self.new, "Source of the old rule": self.source}
        return [self.title, *(f"{name}: {text}" for name, text in parts.items() if text)]


@dataclass(frozen=True, repr=False)
class RuleText:
    lead: str
    changes: list[Change]
    counts: str = ""
    """The end of the lead, on any counts that the ruleset keeps."""

    def blocks(self) -> list[Block]:
        told: list[Block] = [Lead(self.lead)]
        for each in self.changes:
            told += [*map(Prose, each.lines()), *([Transcript(each.code)] if each.code else [])]
        return told

    def as_data(self) -> dict[str, Any]:
        return {"blocks": as_data(self.blocks()), "changes": [vars(each) for each in self.changes]}

    def __repr__(self) -> str:
        """A line for each paragraph, so that it pastes into a document whole."""
        parts = (
            "\n".join([*each.lines(), *filter(None, [textwrap.indent(each.code, "    ")])]) for each in self.changes
        )
        return "\n\n".join([self.lead, *parts])


@explained()
def show_variant(rules: RulesetName, *, trust: Trust = None) -> RuleText:
    """What a ruleset changes in the built-in one that it starts from: each old rule, the new one, and its source."""
    with trusting(trusted_by(rules, trust)):
        return text_of_changes(load_ruleset(rules))


def starts_from(ruleset: Ruleset) -> Ruleset | None:
    """The built-in ruleset that its changes are told against."""
    return ruleset.base if ruleset is built_in(ruleset.root) else built_in(ruleset.root)


def text_of_changes(ruleset: Ruleset) -> RuleText:
    if (base := starts_from(ruleset)) is None:
        return RuleText(f"{ruleset.name} builds on no other ruleset. 'simcore describe' lists its rulings.", [])
    changes = [*_house_rules(ruleset), *_values(ruleset, base)]
    lead = f"{ruleset.name} makes {counted(len(changes), 'change') if changes else 'no change'} to {base.name}."
    if counters := ruleset.variant.program and ruleset.variant.program.counters:
        kept = joined([name.replace("_", " ") for name in counters], len(counters))
        counts = f"It keeps a count of {kept}, from 0 at the start of a run."
        return RuleText(f"{lead} {counts}", changes, counts)
    return RuleText(lead, changes)


def _house_rules(ruleset: Ruleset) -> Iterator[Change]:
    variant, earlier = ruleset.variant, dict[Any, str]()
    for name in variant.kinds.values():
        yield Change(f"New IC: {name}", "There is no such IC.", "It does what the rules for it say, below.", "")
    for each in variant.house_rules:
        rule = each.rule
        new, code = (_formula(each, ruleset), "") if isinstance(each, FormulaRule) else _python(each)
        if isinstance(rule, Seam):
            title, old = capital(rule.name.replace("-", " ")), text_of(rule).get("old", rule.about)
            source = "" if rule in earlier else rule.source
            yield Change(setting_words(title.lower()), earlier.get(rule, old), new, source, code, rule.name)
            earlier[rule] = new
        elif isinstance(rule, Moments):
            yield Change(f"Added: {value_words(each.kind)}", "There is none.", new, "", code)
        else:
            yield Change(
                f"{variant.kinds.get(each.kind, 'IC')}: {rule.name.lower().replace('_', ' ')}", "", new, "", code
            )


def _python(house_rule: HouseRule) -> tuple[str, str]:
    """A docstring that is the scaffold's says what the rule is about, and not what it has become."""
    assert isinstance(house_rule, Replacement)
    rule, about = house_rule.rule, " ".join((inspect.getdoc(house_rule.function) or "").split())
    about = "" if isinstance(rule, Seam) and about.startswith(rule.about) else about
    when = f"{capital(rule.phrases[house_rule.kind])}: " if isinstance(rule, Moments) else ""
    return f"{when}{about or 'As this Python says.'}", house_rule.body


def _formula(written: FormulaRule, ruleset: Ruleset) -> str:
    rule, text = written.rule, _teller(written, ruleset)
    if isinstance(rule, Moments):
        condition = f", if {text.condition(written.formula.tree)}" if written.formula else ""
        changes = [_change(text, name, formula.tree) for name, formula in written.changes]
        said = f' ("{written.say}")' if written.say else ""
        return (
            f"{capital(rule.phrases[written.kind])}{condition}: {'; then '.join(changes) or 'nothing changes'}.{said}"
        )
    assert isinstance(rule, Seam)
    assert written.formula
    gives, tree = text_of(rule).get("gives", f"{rule.about} It is"), written.formula.tree
    if rule.result is not bool:
        is_unrolled = rule.rolls and USUAL not in written.names and not written.rolls
        return f"{gives} {text.value(tree)}.{' No dice are rolled.' if is_unrolled else ''}"
    if (
        isinstance(tree, Name | Number)
        and (fixed := key(tree.text if isinstance(tree, Name) else str(tree))) in YES + NO
    ):
        return f"{gives}: {'always' if fixed in YES else 'never'}."
    return f"{gives} only if {text.condition(tree)}."


def _change(text: FormulaText, name: str, tree: Node) -> str:
    match tree:
        case Operation("+" | "-" as sign, (Name(same), by)) if key(same) == name:
            return f"{text.phrases[name]} {'rises' if sign == '+' else 'falls'} by {text.value(by)}"
    return f"{text.phrases[name]} becomes {text.value(tree)}"


def _teller(written: FormulaRule, ruleset: Ruleset) -> FormulaText:
    rule, declared = written.rule, written.declared
    kinds = {name: kind for name, (_, kind) in arguments_of(rule).items()}
    if isinstance(rule, Moments):
        arguments = {name: field.help for name, field in rule.now.fields.items()}
    else:
        known = {TURN: "the turn"} | text_of(rule)
        arguments = {name: known.get(name, name.replace("_", " ")) for name in kinds}
        kinds[USUAL] = getattr(rule, "result", int)
        arguments[USUAL] = "the old rule says so" if kinds[USUAL] is bool else "what the old rule gives"
    numbers = {
        name: _number(name, ruleset.values[name], field)
        for name, field in declared.numbers.items()
        if name in ruleset.values
    }
    phrases = numbers | arguments | {name: numbers[name] for name in declared.own}
    phrases |= {name: f"the count of {name.replace('_', ' ')}" for name in declared.counters}
    kinds = (
        {name: field.type for name, field in declared.numbers.items()} | kinds | dict.fromkeys(declared.counters, int)
    )
    phrases |= {f"rules_{name}": text for name, text in numbers.items()}
    kinds |= {f"rules_{name}": field.type for name, field in declared.numbers.items()}
    words = {name: frozenset(map(str, words_of(kind) or ())) for name, kind in kinds.items()}
    return FormulaText(
        phrases, frozenset(name for name, kind in kinds.items() if kind is bool and name in phrases), words
    )


def _number(name: str, value: Any, field: Field) -> str:
    words = setting_words(name)
    words = words if words[:2].isupper() else words[:1].lower() + words[1:]
    if field.type is bool:
        return f"the option '{words}' is in use (it is{'' if value else ' not'})"
    return f"{typed(value)} ({words})"


def _values(ruleset: Ruleset, base: Ruleset) -> Iterator[Change]:
    """A designer's own numbers are told with the rules that read them, unless those are Python."""
    old, fields = dict(dotted(base.values)), rules_of(ruleset.era)
    own = ruleset.variant.program.own if ruleset.variant.program else {}
    for name, value in dotted(ruleset.values):
        if name in own or (name in old and key(typed(old[name])) == key(typed(value))):
            continue
        field = fields.get(f"rules.{name}")
        path, era = f"rules.{name}", ruleset.era
        was = f"{_whole(era, path, old[name])}." if name in old else "There is none."
        source = _source(field, base, ruling_text(era, path)) if name in old else ""
        yield Change(title_of(era, path), was, f"{_whole(era, path, value)}.", source, name=path if name in old else "")


def _whole(era: str, path: str, value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(typed, value))
    return reading_of(era, path, value) if ruling_text(era, path) or isinstance(value, bool) else typed(value)


def _source(field: Field | None, base: Ruleset, text: RulingText | None) -> str:
    if text:
        return text.source
    if field and field.assumed:
        return f"an assumption in {base.name}, which no source backs."
    if field and field.role == "ruling":
        return f"how {base.name} reads a rule that its sources leave unclear."
    return f"the numbers and tables of {base.name}."
