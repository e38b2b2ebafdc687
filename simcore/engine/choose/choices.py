"""What a scenario leaves to its player, and the values of each that are worth a try."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from simcore.engine.declare.binding import children, resolved, unset_word
from simcore.engine.declare.fields import Choice, Field
from simcore.engine.declare.records import Settings, is_a, is_series
from simcore.engine.declare.ruleset import Ruleset
from simcore.engine.declare.sweep import Sweep, reason_under
from simcore.support.errors import BadInput

RUNGS = 9
"""A number with more values than this is tried on a ladder, and then around the best so far."""


class Choices(dict[str, Any]):
    """Settings by dotted name, as a user would give them. It is never changed, so a table can hold it."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __str__(self) -> str:
        return " ".join(
            f"{path}={str(value).lower() if type(value) is bool else value}" for path, value in self.items()
        )

    def plus(self, others: Mapping[str, Any]) -> "Choices":
        return Choices({**self, **others})

    def without(self, paths: Collection[str]) -> "Choices":
        return Choices({path: value for path, value in self.items() if path not in paths})

    def change_to(self, other: "Choices") -> "Choices":
        """What the other does differently, with None for a choice that it leaves at its default."""
        return Choices({path: other.get(path) for path in {**self, **other} if other.get(path) != self.get(path)})

    def changed(self, change: "Choices") -> "Choices":
        return self.plus(change).without([path for path, value in change.items() if value is None])

    def has(self, change: "Choices") -> bool:
        return self.changed(change) == self


def unset_value(field: Field) -> list[str]:
    """The word that leaves it unset, if it is optional."""
    return [unset_word(field)] if field.optional else []


def named_values(field: Field, ruleset: Ruleset | None = None) -> list[Any]:
    """No and yes, a Choice's words, or the rows of its table in a `ruleset`. A number, a list or free text has none."""
    if ruleset and field.table and not is_series(field.type):
        return [*unset_value(field), *ruleset.values[field.table]]
    if field.type is bool:
        return [False, True]
    return list(map(str, field.type)) if is_a(field.type, Choice) else []


def is_settled(sweep: Sweep, path: str, given: Collection[str]) -> bool:
    """Whether the user has made this choice: by name, by a part of it, or by naming a row such as tactics=cautious.

    One that only overrules another is made with it, so depth=7 holds for every kind of candidate.
    """
    if (usual := sweep.fields[path].overrules) and is_settled(sweep, usual, given):
        return True
    return any(
        each == path or each.startswith(f"{path}.") or (path.startswith(f"{each}.") and sweep.fields[each].chosen)
        for each in given
    )


class Menu:
    """The choices that are open in one situation: a sweep's fixed settings, and `situation` on top."""

    def __init__(self, sweep: Sweep, situation: Mapping[str, Any]) -> None:
        self._sweep, self.situation = sweep, situation
        given, cell = {*sweep.fixed, *situation}, sweep.cell(situation)
        chosen = {
            path: field
            for path, field in sweep.fields.items()
            if field.chosen and field.among != () and path.partition(".")[0] not in ("rules", *cell.other_side())
        }
        rows = {path for path, field in chosen.items() if any(part.chosen for part in children(field).values())}
        self.open = {
            path: own for path, own in chosen.items() if path not in rows and not is_settled(sweep, path, given)
        }
        self.defaults = self._values(cell)
        self.styles = {
            path: [own for row in sweep.ruleset.values[chosen[path].table] if (own := self._style(path, row))]
            for path in chosen
            if path in rows and path not in given and chosen[path].table
        }
        """For a setting such as `tactics`, each other preset as the choices that it makes differently."""

    def _style(self, path: str, row: str) -> Choices:
        cell = self._sweep.changed({**self.situation, path: row})
        values = self._values(cell) if cell else {}
        inside = {name: own for name, own in values.items() if name.startswith(f"{path}.")}
        return Choices({name: own for name, own in inside.items() if own != self.defaults.get(name)})

    def _values(self, cell: Settings) -> dict[str, Any]:
        tops = dict.fromkeys(path.partition(".")[0] for path in self.open)
        every = (pair for top in tops for pair in resolved(cell.fields[top], top, getattr(cell, top)))
        return {path: value for path, value in every if path in self.open}

    def cell(self, choices: Choices) -> Settings | None:
        return self._sweep.changed({**self.situation, **choices})

    def allowed(self, play: Choices) -> Choices:
        """As much as is open here of a play that was found elsewhere. Other rules may not even know its words."""
        kept = play.without([path for path in play if path not in self.open])
        with suppress(BadInput):
            self._sweep.cell({**self.situation, **kept})
            return self.in_effect(kept)
        return Choices()

    def in_effect(self, choices: Choices) -> Choices:
        """Without those that cannot matter, which a user could not give."""
        cell = self.cell(choices)
        unused = dict(cell.unused()) if cell else {}
        kept = Choices(
            {path: choices[path] for path in self.open if path in choices and not reason_under(path, unused)}
        )
        usual = {path: kept.get(own.overrules, self.defaults.get(own.overrules)) for path, own in self.open.items()}
        kept = kept.without([path for path in kept if self.open[path].overrules and kept[path] == usual[path]])
        return kept if self.cell(kept) else choices

    def alternatives(self, choices: Choices) -> dict[str, list[Choices]]:
        """For each open setting, the choices with that one made otherwise."""
        cell = self._sweep.cell({**self.situation, **choices})
        unused, found = dict(cell.unused()), {}
        for path, now in self._values(cell).items():
            if not reason_under(path, unused):
                others = [each for each in self._options(self.open[path], cell, now) if each != now]
                found[path] = [choices.without([path])] if path in choices else []
                # A default may follow from other choices, so going back to it is not always the same as its value.
                others = [each for each in others if path not in choices or each != self.defaults.get(path)]
                found[path] += [choices.plus({path: each}) for each in others]
        return found

    def _options(self, field: Field, cell: Settings, now: Any) -> Iterable[Any]:
        if field.among is not None:
            listed = field.among(cell) if callable(field.among) else field.among
            return [str(each) if isinstance(each, Choice) else each for each in listed]
        if field.type is int:
            return [*unset_value(field), *dict.fromkeys(_numbers(field, now))]
        return named_values(field, self._sweep.ruleset)


def _numbers(field: Field, now: Any) -> Iterator[int]:
    span = field.high - field.low
    if span <= RUNGS:
        yield from range(field.low, field.high + 1)
        return
    rungs = np.linspace(0, span, RUNGS) if span <= 100 else np.geomspace(1, span + 1, RUNGS) - 1
    yield from (field.low + round(each) for each in rungs.tolist())
    if type(now) is int:
        steps = {1, 2, max(min(abs(now), span // RUNGS) // 2, 1), max(abs(now) // 2, 1)}
        yield from (
            each for step in sorted(steps) for each in (now - step, now + step) if field.low <= each <= field.high
        )
