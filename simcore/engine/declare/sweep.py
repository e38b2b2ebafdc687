"""A request's settings, spread out into one cell for each combination of the swept values."""

import math
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import chain, islice, product
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np

from simcore.engine.declare.binding import assemble, bind, children, plain, resolved, whole_number
from simcore.engine.declare.cells import Assorted, Cells, Varying, distinct_of, most_stages
from simcore.engine.declare.fields import Field
from simcore.engine.declare.links import links_of
from simcore.engine.declare.names import Names
from simcore.engine.declare.records import Settings, Unused, because, is_a
from simcore.engine.declare.ruleset import Lookup, Ruleset, built_in
from simcore.engine.declare.scenario import Scenario
from simcore.support import numerals
from simcore.support.errors import BadInput, Impossible, about, ambiguous
from simcore.support.files import key
from simcore.support.notes import Note, as_notes

MOST_CELLS = 1_000_000
_RANGE = re.compile(r"\s*(-?[0-9]{1,9})\s*(?:\.\.\.?|…)\s*(-?[0-9]{1,9})\s*(?::\s*([0-9]{1,9})\s*)?")


class _Typed(list[Any]):
    """Values with the text that they came from, which only their setting's range can show to be ambiguous."""

    text = ""


class Sweep:
    """The cells of one scenario under one ruleset. The last swept setting varies fastest."""

    choices: Sequence[Mapping[str, Any]] = ()
    """Under best play, those of each cell."""
    searched = 0
    """The trials that it took to find them."""

    def __init__(
        self, scenario: Scenario, ruleset: Ruleset, settings: Mapping[str, Any], folder: Path | Lookup = Path()
    ) -> None:
        self.scenario, self.ruleset = scenario.under(ruleset.variant), ruleset
        self.fields = Names(self.scenario)
        self._lookup = folder if isinstance(folder, Lookup) else Lookup(ruleset, folder)
        self._check_era()
        self.fixed: dict[str, Any] = {}
        self.swept: dict[str, list[Any]] = {}
        for path, value in dotted(settings):
            with about(path):
                self._add(path, value)
        if (size := math.prod(map(len, self.swept.values()))) > MOST_CELLS:
            raise BadInput(f"This sweep has {size:,} cells. The limit is {MOST_CELLS:,}: sweep fewer values.")

        self._bound: dict[tuple[Any, ...], Any] = {}
        every = self._every_cell()
        refusals, of_cell = every.ask(lambda cell: cell.check())
        refused = np.array([refusal is not None for refusal in refusals])[of_cell]
        if refused.all():
            raise Impossible(str(refusals[0]))
        self.positions = np.flatnonzero(~refused)
        """Where each possible cell stands among all the combinations."""
        self.cells: Sequence[Settings] = every.only(self.positions) if refused.any() else every
        """The cells that the rules allow."""
        self.impossible = {at: str(refusals[of_cell[at]]) for at in np.flatnonzero(refused).tolist()}
        """Why each other combination is not applicable."""
        self.fields.list_too(self._longest_chain, (*self.fixed, *self.swept))
        self.without_effect: Callable[[Sweep], Iterable[str]] = lambda played: ()
        """Says what was given for nothing. That depends on the whole question, which therefore sets this."""

    def __len__(self) -> int:
        return len(self.cells) + len(self.impossible)

    @cached_property
    def axes(self) -> dict[str, list[Any]]:
        """The swept values, spelt the standard way."""
        return {path: [self._label(path, value) for value in values] for path, values in self.swept.items()}

    @cached_property
    def values(self) -> dict[str, Any]:
        """Every setting, ruling and number that the result depends on. One that varies is a list of its values."""
        seen: dict[str, dict[str, Any]] = {}
        for name, field in self.scenario.settings.fields.items():
            for value in dict.fromkeys(distinct_of(self.cells, attrgetter(name))):
                for path, each in resolved(field, name, value):
                    seen.setdefault(path, {})[repr(each)] = each
        used = {path: list(each.values()) for path, each in seen.items() if not self.why_unused(path)}
        given = {*self.fixed, *self.swept}
        for path in [path for path in used if path not in given]:
            # A default preset whose every part was replaced says nothing true.
            if (parts := {part for part in used if part.startswith(f"{path}.")}) and parts <= given:
                del used[path]
        return {path: each if len(each) > 1 else each[0] for path, each in used.items()}

    def under(self, ruleset: Ruleset) -> "Sweep":
        """The same settings, in ordinary play, under other values of the rules."""
        lookup, values = Lookup(ruleset, self._lookup.folder), self.ruleset.values
        changed = {name for name, value in ruleset.values.items() if value is not values.get(name)}
        # Names are looked up only in tables of rows, which are no part of the rules' own record.
        if (
            ruleset.variant is self.ruleset.variant
            and changed <= self.scenario.settings.fields["rules"].type.fields.keys()
        ):
            lookup = replace(lookup, readings=self._lookup.readings, parts=dict(self._lookup.parts))
        other = Sweep(self.scenario, ruleset, self.fixed | self.swept, lookup)
        other.without_effect = self.without_effect
        return other

    def changed(self, changes: Mapping[str, Any]) -> Settings | None:
        """The cell with the fixed settings and these on top, or None if the rules forbid it."""
        try:
            return self.cell(changes)
        except Impossible:
            return None

    def adapted(self, every: Sequence[Mapping[str, Any]]) -> list[Settings | None]:
        """The same for each of some changes, and for a player who may change how they play to suit."""
        return list(map(self.changed, every))

    def how_played(self) -> dict[str, Any]:
        """For a result's provenance."""
        return {}

    def held(self, changes: Mapping[str, Any]) -> Mapping[str, Any]:
        """The choices that `cell` adds to these changes."""
        return {}

    def cell(self, changes: Mapping[str, Any]) -> Settings:
        cell = assemble(self.scenario.settings, self._top_values(changes))
        cell.check()
        return cell

    def cells_with(self, every: Sequence[Mapping[str, Any]]) -> tuple[list[int], Sequence[Settings]]:
        """`cell` in bulk: the places of the changes that the rules allow, and their cells."""
        kind, rows = self.scenario.settings, [self._top_values(changes) for changes in every]
        if len({tuple(row) for row in rows}) > 1:  # A default that depends on the others is set in only some of them.
            cells = [self.changed(changes) for changes in every]
            return [at for at, cell in enumerate(cells) if cell], list(filter(None, cells))
        constant, varying = {}, {}
        for name in rows[0]:
            places: dict[int, int] = {}
            of_cell = np.array([places.setdefault(id(row[name]), len(places)) for row in rows])
            values = list({id(row[name]): row[name] for row in rows}.values())
            if len(values) > 1:
                varying[name] = Varying(values, of_cell)
            else:
                constant[name] = values[0]
        together = Cells(kind, constant, varying, len(rows))
        refusals, of_cell = together.ask(lambda cell: cell.check())
        allowed = np.flatnonzero(np.array([refusal is None for refusal in refusals])[of_cell])
        kept = together if len(allowed) == len(rows) else together.only(allowed)
        # Making a stage reads nearly every setting, so there is nothing to gain by grouping such cells.
        return allowed.tolist(), Assorted(kept) if len(kept) and most_stages(kept) > 1 else kept

    def _top_values(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """Each top-level setting, unless its default depends on the others. Cells that agree on one share its value."""
        given, values, inside = self.fixed | dict(changes), {}, defaultdict(list)
        for change in changes.items():
            inside[self.fields.top(change[0])].append(change)
        for name, field in self.scenario.settings.fields.items():
            if name in given or not callable(field.default):
                if (own := (name, frozenset(inside.get(name, ())))) not in self._bound:
                    self._bound[own] = bind(field, name, field.default, given, self._lookup)
                values[name] = self._bound[own]
        return values

    @cached_property
    def notes(self) -> list[Note]:
        parts = [name for name, field in self.scenario.settings.fields.items() if is_a(field.type, Settings)]
        own = [each for name in parts for each in distinct_of(self.cells, attrgetter(name)) if each is not None]
        notes = [
            *distinct_of(self.cells, lambda cell: list(cell.notes())),
            *(link.notes() for each in own for link in links_of(each)),
        ]
        return as_notes(chain((Note(text, "no effect") for text in self.without_effect(self)), *notes))

    def _longest_chain(self, name: str) -> int:
        return max(distinct_of(self.cells, lambda cell: len(links_of(getattr(cell, name)))))

    def _check_era(self) -> None:
        default = built_in(self.scenario.default_rules)
        if self.ruleset.era != default.era:
            raise BadInput(
                f"{self.scenario.name} is a {default.era} scenario, but {self.ruleset.name} is a {self.ruleset.era} "
                f"ruleset. Use a {default.era} one, such as {default.name}."
            )

    def _add(self, path: str, value: Any) -> None:
        if path not in self.fields:
            raise self.fields.refusal(path)
        if path in self.fixed or path in self.swept:
            raise BadInput(f"{path} is set twice. To try both values, write {path}=a,b.")
        if self.fields[path].type is int:
            value = self._one_reading(path, value)
        if (values := spread(path, value, self._lookup.folder)) is None:
            self.fixed[path] = value
        else:
            self.swept[path] = list(values)
        if self.fields.is_foreign(path):  # No cell holds it, but a slip in it is still told.
            for each in values or [value]:
                bind(self.fields[path], path, each, {}, self._lookup)

    def _one_reading(self, path: str, value: Any) -> Any:
        """1,200 is a number or a list, whichever the setting can take. If it can take both, the user has to say."""
        field, folder = self.fields[path], self._lookup.folder
        text = (value.text if isinstance(value, _Typed) else None) or value
        if not isinstance(text, str) or (joined := numerals.without_thousands(text)) == text:
            return value

        def fits(reading: str) -> bool:
            numbers = [whole_number(each) for each in spread(path, reading, folder) or [reading] if key(each) != "none"]
            return all(number is not None and field.low <= number <= field.high for number in numbers)

        if not fits(joined):
            return value
        if fits(text):
            apart = ", ".join(re.sub("^0+(?=[0-9])", "", part.strip()) for part in text.split(","))
            ways = f"If a comma marks thousands, write {path}={joined.replace(' ', '')}. For a list, write"
            raise ambiguous(f"{path}={text}", f'{ways} {path}="{apart}".', text, apart)
        return joined if isinstance(value, str) else spread(path, joined, folder) or [joined]

    def _label(self, path: str, value: Any) -> Any:
        field = self.fields[path]
        bound = bind(field, path, value, {}, self._lookup)
        return str(value).strip() if field.reader else plain(field, bound)

    def _every_cell(self) -> Cells:
        shape = {path: len(values) for path, values in self.swept.items()}
        size = math.prod(shape.values())
        indices = dict(zip(shape, np.indices(list(shape.values())).reshape(len(shape), size), strict=True))
        constant: dict[str, Any] = {}
        varying: dict[str, Varying] = {}
        for name, field in self.scenario.settings.fields.items():
            # A field is bound once for each combination of the swept settings inside it.
            if own := {path: values for path, values in self.swept.items() if self.fields.top(path) == name}:
                combinations = (self.fixed | dict(zip(own, values, strict=True)) for values in product(*own.values()))
                varying[name] = Varying(
                    [bind(field, name, field.default, given, self._lookup) for given in combinations],
                    np.ravel_multi_index([indices[path] for path in own], [shape[path] for path in own]),
                )
            elif name in self.fixed or not callable(field.default):
                constant[name] = bind(field, name, field.default, self.fixed, self._lookup)
        return Cells(self.scenario.settings, constant, varying, size)

    @cached_property
    def _unused(self) -> dict[str, str]:
        unused, *others = map(dict, dict.fromkeys(distinct_of(self.cells, lambda cell: tuple(unused_in(cell)))))
        for here in others:
            if not unused.keys() <= here.keys():
                unused = {
                    path: why
                    for path, why in (here | unused).items()
                    if reason_under(path, here) and reason_under(path, unused)
                }
        return unused

    def why_unused(self, path: str) -> str:
        """Why a setting matters in no cell, or nothing if it does matter."""
        if self.fields.is_foreign(path):
            return f"{self.scenario.name} does not depend on it"
        return reason_under(path, self._unused_in_first) and reason_under(path, self._unused)

    @cached_property
    def _unused_in_first(self) -> dict[str, str]:
        """What matters there matters, and the other cells need not be asked."""
        return dict(unused_in(self.cells[0]))


def unused_in(cell: Settings) -> Unused:
    """What it calls unused, and the parts of any preset that it goes without."""
    yield from cell.unused()
    for name, field in cell.fields.items():
        if field.optional and is_a(field.type, Settings) and getattr(cell, name) is None:
            yield from because(f"no {name} is named", *(f"{name}.{part}" for part in children(field)))


def used_values(cell: Settings) -> dict[str, Any]:
    """Every plain value that matters in one cell, by its dotted name."""
    unused = dict(cell.unused())
    every = (pair for name, field in cell.fields.items() for pair in _resolved(field, name, getattr(cell, name)))
    return {path: value for path, value in every if not reason_under(path, unused)}


@lru_cache(maxsize=256)
def _resolved(field: Field, name: str, value: Any) -> list[tuple[str, Any]]:
    """Cells share their hosts and rulings, which are slow to spell out."""
    return list(resolved(field, name, value))


def reason_under(path: str, reasons: Mapping[str, str]) -> str:
    """The reason given for a dotted name, or for anything that it is part of."""
    while path and path not in reasons:
        path = path.rpartition(".")[0]
    return reasons.get(path, "")


def values_at(axes: dict[str, list[Any]], number: int) -> dict[str, Any]:
    """One combination of some axes' values, the last varying fastest."""
    at = np.unravel_index(number, [len(values) for values in axes.values()]) if axes else ()
    return {path: values[index] for (path, values), index in zip(axes.items(), at, strict=True)}


def dotted(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Settings by dotted name, whether they came nested, as in TOML, or not."""
    for name, value in settings.items():
        if isinstance(value, Mapping):
            yield from dotted(value, f"{prefix}{key(name)}.")
        else:
            yield prefix + key(name), value


def spread(path: str, value: Any, folder: Path) -> list[Any] | None:
    """The values of a list or a range such as 8..20:2, or None for a single value."""
    if isinstance(value, str):
        # Text with steps of its own, or commas only inside brackets, is one value.
        parts = [value] if re.search("[;\n]", value) else re.split(r",(?![^()]*(?:\([^()]*\)[^()]*)*\))", value)
        if not (len(parts) > 1 or _RANGE.fullmatch(value)) or os.path.isfile(folder / value):
            return None
        each: Iterable[Any] = (item for part in parts if part.strip() for item in _range(path, part))
    elif isinstance(value, Iterable):
        each = value
    else:
        return None
    values = list(islice(each, MOST_CELLS + 1))
    if not values:
        raise BadInput(f"{path} has no values to sweep. Give at least one.")
    if len(values) > MOST_CELLS:
        raise BadInput(f"{path} sweeps more than {MOST_CELLS:,} values, the limit.")
    distinct = _Typed({str(item).lower(): item for item in values}.values())
    distinct.text = value if isinstance(value, str) else ""
    return distinct


def _range(path: str, text: str) -> Sequence[Any]:
    match = _RANGE.fullmatch(text)
    if not match:
        return [text.strip()]
    first, last, step = int(match[1]), int(match[2]), int(match[3] or 1)
    if abs(last - first) > MOST_CELLS * step > 0:
        raise BadInput(f"{path}={text} sweeps more than {MOST_CELLS:,} values, the limit.")
    if step == 0:
        raise BadInput(f"{path}={text} has a step of 0. Use a step of 1 or more.")
    return range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
