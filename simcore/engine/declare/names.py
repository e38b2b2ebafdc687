"""Everything that can be set in a scenario, by its dotted name."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from simcore.engine.declare.binding import declared
from simcore.engine.declare.fields import Field
from simcore.engine.declare.links import extra_field, link_name
from simcore.engine.declare.scenario import Scenario, scenarios_of
from simcore.support.errors import BadInput, unknown


class Names(dict[str, Field]):
    """It also knows names that it does not list: those with a number in them, such as host2.step3.trigger, and the
    rules that only the era's other scenarios read.
    """

    def __init__(self, scenario: Scenario) -> None:
        kind: type = scenario.settings
        super().__init__(_declared_in(kind))
        fields = scenario.settings.fields
        self._scenario, self._own = scenario, frozenset(self)
        self._linked = {name: field for name, field in fields.items() if field.linking}
        self._owners = {
            link_name(name, place): name
            for name, field in fields.items()
            for place in range(field.linking.most if field.linking else 0)
        }

    def __contains__(self, path: object) -> bool:
        return super().__contains__(path) or self._unlisted(str(path)) is not None

    def __missing__(self, path: str) -> Field:
        if (field := self._unlisted(path)) is None:
            raise KeyError(path)
        return field

    def top(self, path: str) -> str:
        """The top-level setting that a name belongs to."""
        first = path.partition(".")[0]
        return self._owners.get(first, first)

    def list_too(self, length_of: Callable[[str], int], given: Iterable[str]) -> None:
        """Spell out the names of each chain's links, and those that are in use."""
        for name, field in self._linked.items():
            later = range(1, length_of(name))
            self.update(declared({link_name(name, place): replace(field, linking=None) for place in later}))
        self.update({path: self[path] for path in given})

    def refusal(self, path: str) -> BadInput:
        """For a name that is none of these."""
        scenario = self._scenario.name
        first, dot, rest = path.partition(".")
        name = first.rstrip("0123456789")
        if not (linking := name in self._linked and self._linked[name].linking):
            return unknown(f"{scenario} setting", path, self, f"'simcore describe {scenario}' lists them.")
        if first == f"{name}1":
            return BadInput(f"The first {name} has no number. Write {name}{dot}{rest} for {path}.")
        if first not in self._owners:
            return BadInput(f"{path} names no {name}. {linking.limit}")
        number = re.search("[0-9]+", rest)
        parts = [each.removeprefix(name) for each in self if each.startswith(f"{name}.")]
        parts += [f".{each.replace('N', number[0] if number else '1')}" for each in linking.extras]
        return unknown(f"{scenario} setting", path, (first + part for part in parts))

    def is_foreign(self, path: str) -> bool:
        """Whether it is a rule of the era that this scenario never reads."""
        return path.startswith("rules.") and path not in self._own and path in rules_of(self._scenario.era)

    def _unlisted(self, path: str) -> Field | None:
        if self.is_foreign(path):
            return rules_of(self._scenario.era)[path]
        first, _, rest = path.partition(".")
        if (name := self._owners.get(first)) is None:
            return None
        if not rest:
            return replace(self[name], linking=None)
        return self.get(f"{name}.{rest}") or extra_field(self[name], rest)


@lru_cache(maxsize=64)
def _declared_in(settings: Any) -> dict[str, Field]:
    return dict(declared(settings.fields))


@cache
def rules_of(era: str) -> dict[str, Field]:
    return {path: own for each in scenarios_of(era) for path, own in declared({"rules": each.settings.fields["rules"]})}
