"""Varied cells of any scenario, made from its declarations alone."""

from collections import defaultdict
from fnmatch import fnmatch
from functools import cache, cached_property

from simcore import BadInput
from simcore.classic.host import HostRatings, Sheaf
from simcore.classic.ic_programs import KINDS, IcProgram, Menace
from simcore.classic.job.tasks import Editable
from simcore.classic.rulings.dice import Die
from simcore.classic.vocabulary import Color
from simcore.engine import Variant
from simcore.engine.declare.binding import assemble, bind, children, plain, resolved
from simcore.engine.declare.fields import NONE, Choice
from simcore.engine.declare.records import is_a, is_series, series
from simcore.engine.declare.ruleset import Lookup, built_in_names
from simcore.engine.declare.sweep import Sweep, unused_in
from simcore.engine.run.options import options
from simcore.engine.run.runner import Runner
from simcore.house_rules.rulesets import load_ruleset

_TIED = "rules.ic_tables.*.dice"  # It must match the rows, so a change to it alone is always refused.


def a_program(random):
    kind = random.choice([each for each in KINDS.under(Variant()).values() if each.title != "Construct"])
    target = f" ({random.choice(list(kind.targets))})" if kind.targets and random.random() < 0.3 else ""
    return kind.title + ("" if kind.menace == Menace.DECKER else f"-{random.randint(4, 12)}") + target


def some_ic(random):
    forms = ["{}", "{}", "{}", "{} + {}", "{} with trap {}", "Construct-6 ({}, {})", "Party IC ({}, {})"]
    return random.choice(forms).format(a_program(random), a_program(random))


def a_sheaf(random, ruleset):
    """Either the steps of a sheaf or, for a duel, only its IC: the one that does not fit is refused."""
    alerts = ["", " + Passive Alert", " + Active Alert", " + Shutdown"][: random.randint(1, 4)]
    steps = "; ".join(f"{3 * step} {some_ic(random)}{alert}" for step, alert in enumerate(alerts))
    return random.choice([steps, steps, some_ic(random), some_ic(random), "rolled", "none"])


# Settings that are written as free text, by their type.
TEXTS = {
    Sheaf: a_sheaf,
    IcProgram: lambda random, ruleset: random.choice([a_program(random), "killer", "security decker"]),
    HostRatings: lambda random, ruleset: f"{random.choice(list(Color))}-{random.randint(2, 12)}/9/12/9/9/9",
    Die: lambda random, ruleset: random.choice(["d4", "d8", "0/1/2/3/4/5", "2/3/3/4/6/6"]),
    Editable: lambda random, ruleset: random.choice(list(ruleset.values["editable_operations"])),
}


@cache
def _sweep(scenario, rules):
    return Sweep(scenario, load_ruleset(rules), {})


@cache
def _bound(sweep, path, changes):
    field, (_, _, rule) = sweep.fields[path], path.partition("rules.")
    return bind(field, path, sweep.ruleset.values.get(rule, field.default), dict(changes), Lookup(sweep.ruleset))


def _cell(sweep, changes):
    """As `Sweep.cell`, but without reading all the rules again for each change to one of them."""
    inside = defaultdict(tuple)
    for path, value in changes.items():
        inside[".".join(path.split(".")[: 1 + path.startswith("rules.")])] += ((path, value),)
    kind, values = sweep.scenario.settings, {}
    for name, field in kind.fields.items():
        if name == "rules":
            own = [path for path in inside if path.startswith("rules.")]
            parts = {path.removeprefix("rules."): _bound(sweep, path, inside[path]) for path in own}
            values[name] = _usual_rules(sweep).changed(**parts)
        elif name in changes or not callable(field.default):
            values[name] = _bound(sweep, name, inside[name])
    cell = assemble(kind, values)
    cell.check()
    return cell


@cache
def _usual_rules(sweep):
    return sweep.cells[0].rules


def rulesets_for(scenario):
    return [name for name in built_in_names() if load_ruleset(name).era == scenario.era]


class Case:
    """One cell, and the changes to the defaults that give it."""

    def __init__(self, scenario, rules, changes):
        self.scenario, self.rules, self.changes = scenario, rules, changes
        self.sweep = _sweep(scenario, rules)
        self.cell = _cell(self.sweep, changes)

    def __str__(self):
        words = (f'"{path}={value}"' for path, value in self.changes.items())
        return f"{self.scenario.name} --rules {self.rules} {' '.join(words)}"

    def plus(self, changes):
        """With these changes too, or None if they are refused."""
        try:
            return Case(self.scenario, self.rules, self.changes | changes)
        except BadInput:
            return None

    def plus_most_of(self, changes, allowed):
        """With as many of these (path, value) pairs as go together."""
        if (case := self.plus(dict(changes))) and allowed(case):
            return case
        half = len(changes) // 2
        return self.plus_most_of(changes[:half], allowed).plus_most_of(changes[half:], allowed) if half else self

    @cached_property
    def values(self):
        fields = self.cell.fields.items()
        return dict(pair for name, field in fields for pair in resolved(field, name, getattr(self.cell, name)))

    def unused(self):
        named = tuple(f"{path}." for path, _ in unused_in(self.cell))
        return [path for path in self.sweep.fields if f"{path}.".startswith(named)]

    def play(self, trials):
        """Indexed [trial, metric], always on the same seed."""
        with Runner(self.scenario, [self.cell], options(workers=1)) as runner:
            return runner.outcomes(0, 0, trials, 11)

    def others(self, paths, random):
        """Another value for each of these paths that holds one of its own."""
        found = {}
        for path in (path for path in paths if path in self.values and not fnmatch(path, _TIED)):
            tries = (_value(self.sweep, path, self.values[path], random) for _ in range(20))
            found[path] = next((each for each in tries if each != self.values[path]), None)
        return {path: value for path, value in found.items() if value is not None}


def _value(sweep, path, current, random):
    field, ruleset = sweep.fields[path], sweep.ruleset
    if field.optional and random.random() < 0.2:
        return plain(field, NONE)
    if field.type is int and random.random() < 0.2:
        return field.low
    if field.type is int:
        # Near the usual value, where most of the rules come into play and no trial takes long.
        usual = 6 if isinstance(current, str) else current
        return random.randint(max(field.low, min(usual // 3, usual - 3)), min(field.high, max(2 * usual, usual + 9)))
    if not is_series(field.type):
        words = _words(field.type, field, ruleset)
        return random.choice(words) if words else TEXTS[field.type](random, ruleset) if field.type in TEXTS else None
    items, kind = [] if current == "none" else str(current).split("+"), series(field.type)[0]
    if len(set(items)) > 1 and random.random() < 0.3:
        return "+".join(random.sample(items, len(items)))
    words = _words(kind, field, ruleset) or (range(field.low, field.high + 1) if kind is int else items)
    full = len(items) == series(field.type)[1] or bool(items and path.startswith("rules."))
    for _ in range(random.randint(1, 3)):
        at = random.randint(0, len(items) - full)
        items[at : at + random.randint(full, 1)] = [str(random.choice(words))]
    return "+".join(items)


def _words(kind, field, ruleset):
    if kind is bool:
        return [False, True]
    return list(map(str, kind) if is_a(kind, Choice) else ruleset.values[field.table] if field.table else ())


def varied(start, random, allowed):
    """Other presets first, and then some of the words, switches, lists, texts and numbers."""
    fields = {path: field for path, field in start.sweep.fields.items() if path not in start.changes}
    presets = [path for path, field in fields.items() if field.table and children(field) and random.random() < 0.7]
    case = start.plus_most_of(list(start.others(presets, random).items()), allowed)
    boldness = random.choice([0.15, 0.4, 0.7])

    def chance(path, field):
        if path.startswith("rules.") and field.role != "ruling":
            return 0.02
        return 0.7 if field.reader or field.each else boldness / (2 if field.type is int and "." in path else 1)

    parts = [path for path, field in fields.items() if not children(field) and random.random() < chance(path, field)]
    return case.plus_most_of(list(case.others(parts, random).items()), allowed)
