"""Rulesets as a designer might write them, sound or not, made from the scenarios' declarations alone."""

import json
from contextlib import suppress
from dataclasses import replace
from random import Random

from extremes import CAPS

import simcore
from simcore.engine.declare.binding import declared
from simcore.engine.declare.fields import Choice
from simcore.engine.declare.records import Settings, is_a, is_series, series
from simcore.engine.declare.ruleset import built_in_names
from simcore.house_rules.rulesets import load_ruleset
from simcore.request.question import check_question
from simcore.support.files import merged

# These only make a trial longer. Long enough to get deep into a sheaf, and short enough to replay.
LONGEST = {"turn_cap": 25, "roll_cap": 40}


def posed(case):
    """A case is a scenario's name, its settings, and a ruleset file."""
    return check_question(*case, None).sweeps[0]


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(name)} = {toml(each)}" for name, each in value.items()) + "}"
    return f"[{', '.join(map(toml, value))}]" if isinstance(value, list) else json.dumps(value)


def words_in(value):
    if isinstance(value, dict | list):
        return [word for each in (value.values() if isinstance(value, dict) else value) for word in words_in(each)]
    return value.split("+") if isinstance(value, str) else []


class Designer:
    """Makes one change after another to a built-in ruleset, and keeps those that the scenario accepts."""

    def __init__(self, scenario, seed, folder):
        self.scenario, self.random = scenario, Random(f"{scenario.name} {seed}")
        self.path = folder / f"{scenario.era}-{scenario.name}-{seed}.toml"
        bases = [name for name in built_in_names() if load_ruleset(name).era == scenario.era]
        self.base = load_ruleset(self.random.choice(bases))
        self.words = sorted({*words_in(self.base.values)})
        fields = dict(declared(scenario.settings.fields))
        self.rules = {name: fields[f"rules.{name}"] for name in self.base.values if f"rules.{name}" in fields}
        self.presets = {path: field for path, field in fields.items() if field.table and "." not in path}
        self.changes = {name: most for name, most in LONGEST.items() if name in self.rules}
        self.settings = {name: most for name, most in CAPS.items() if name in fields and "." not in name}
        self.choices = {name: field for name, field in fields.items() if "." not in name and is_a(field.type, Choice)}
        self.refused = 0

    def case(self, steps):
        for _ in range(steps * bool(self.rules or self.presets)):
            changes, settings = self.proposal()
            self.refused += 1
            with suppress(simcore.BadInput):
                posed(self.written(changes, settings))
                self.changes, self.settings, self.refused = changes, settings, self.refused - 1
        return self.written(self.changes, self.settings)

    def written(self, changes, settings):
        lines = [f"{name} = {toml(value)}" for name, value in {"base": self.base.name, **changes}.items()]
        self.path.write_text("\n".join(lines), encoding="utf-8")
        return self.scenario.name, settings, str(self.path)

    def proposal(self):
        settings = dict(self.settings)
        if self.choices and self.random.random() < 0.2:
            name = self.random.choice(list(self.choices))
            settings[name] = self.changed(self.choices[name], None)
        if self.presets and (not self.rules or self.random.random() < 0.35):
            name, value = self.preset_row(settings)
        else:
            # Tables are few among the numbers, and have more ways to go wrong.
            tables = [name for name, field in self.rules.items() if is_series(field.type)]
            name = self.random.choice(self.random.choice([tables or list(self.rules), list(self.rules)]))
            value = self.changed(self.rules[name], self.base.values[name])
            value = min(value, LONGEST[name]) if name in LONGEST else value
        return merged(self.changes, {name: value}), settings

    def preset_row(self, settings):
        """A changed or new row of a table such as [hosts], which the settings then name."""
        path = self.random.choice(list(self.presets))
        field = self.presets[path]
        rows, is_list = self.base.values[field.table], is_series(field.type)
        name = self.random.choice(list(rows))
        row = self.changed(item_of(field) if is_list else field, rows[name])
        if self.random.random() < 0.3:
            name, row = f"new-{name}", rows[name] | row
        listed = [each for each in str(settings.get(path, field.default)).split("+") if is_list and each != "none"]
        listed.insert(min(len(listed), 1), name)
        settings[path] = "+".join(listed)
        return field.table, {name: row}

    def changed(self, field, value):
        """Another value for a field. For a table, only the parts that differ."""
        random = self.random
        if is_series(field.type):
            return self.changed_series(field, value)
        if is_a(field.type, Settings):
            if not isinstance(value, dict):
                return random.choice(["none", random.choice(self.words)])
            parts = {name: part for name, part in field.type.fields.items() if part.type is not str}
            names = [random.choice([name for name in random.choice([value, parts]) if name in parts]) for _ in range(2)]
            return {name: self.changed(parts[name], value.get(name)) for name in names[: random.randint(1, 2)]}
        if field.type is bool:
            return random.random() < 0.5
        if is_a(field.type, Choice):
            return str(random.choice(list(field.type)))
        near = value + random.randint(-3, 3) if isinstance(value, int) else field.low + 1
        return random.choice([field.low, field.low, field.high, random.randint(field.low, field.high), near, near, 0])

    def changed_series(self, field, value):
        random, item = self.random, item_of(field)
        _, capacity, index = series(field.type)
        if index and isinstance(value, dict):
            row, other = random.choice(list(value)), random.choice(list(value))
            return random.choice([{row: self.changed(item, value[row])}, {row: value[other], other: value[row]}])
        rows = value if isinstance(value, list) else words_in(value)
        if not isinstance(value, list) and (field.reader or not rows):  # Such as 1/3/6/10.
            rows = [self.changed(item, None) for _ in range(capacity)]
        one = random.choice([random.choice(rows), self.changed(item, random.choice(rows))])
        at = random.randrange(len(rows))
        return random.choice(
            [
                [],
                rows[:at],
                random.choices(rows, k=capacity),
                [*rows, one],
                [one] * len(rows),
                random.sample(rows, len(rows)),
                [*rows[:at], one, *rows[at + 1 :]],
            ]
        )


def item_of(field):
    return replace(field, type=series(field.type)[0], reader=field.each)
