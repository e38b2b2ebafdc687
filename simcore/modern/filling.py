"""How `decker=` fills a scenario's pools, limits and Edge, and which parts of the sheet that leaves unused."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from simcore.dice import MOST_POOL
from simcore.engine import NONE, Impossible, Settings, Unused, because, setting
from simcore.modern import pools
from simcore.modern.decker import Decker, DeckerRules, ExplorerRules, IntruderRules, Programs, decker_setting
from simcore.modern.rolls import MOST_EDGE, EdgeUse, LimitRules, Limits, unused_limits

Reading = Callable[[Any], Any]
"""Works something out from a scenario's `decker` and `rules`."""

_SHEET_RULES = [
    f"rules.{name}" for name in IntruderRules.fields | ExplorerRules.fields if name not in LimitRules.fields
]
_NO_SHEET = dict.fromkeys(_SHEET_RULES, "it applies to a character sheet, and there is no decker=")
_SHEET = [
    *(f"decker.{name}" for name in Decker.fields),
    *(f"rules.programs.{name}" for name in Programs.fields),
    *_SHEET_RULES,
]


@dataclass(frozen=True, eq=False)
class FromDecker:
    """A setting's default: read from the decker, or `otherwise` if there is none."""

    read: Reading
    otherwise: Any

    def __call__(self, p: "Filled") -> Any:
        if p.decker is None:
            return self.otherwise(p) if callable(self.otherwise) else self.otherwise
        vars(p).setdefault("_filled", []).append(self)
        return self.read(p)


class _Watched:
    """Stands in for some settings, and notes the dotted name of everything that is read from them."""

    def __init__(self, settings: Settings, prefix: str, seen: set[str]) -> None:
        self._settings, self._prefix, self._seen = settings, prefix, seen

    def __getattr__(self, name: str) -> Any:
        self._seen.add(self._prefix + name)
        value = getattr(self._settings, name)
        return _Watched(value, f"{self._prefix}{name}.", self._seen) if isinstance(value, Settings) else value


class Filled(Settings):
    """The settings of a scenario that a decker can fill."""

    decker: Decker = decker_setting()
    rules: DeckerRules

    def check(self) -> None:
        if self.decker is not None:
            self.decker.check()

    def idle(self) -> Unused:
        """What is unused, apart from the character sheet."""
        return iter(())

    def readings(self) -> Iterable[Reading]:
        """What the rules take from the sheet directly, and not through a setting."""
        return ()

    def unused(self) -> Unused:
        idle = dict(self.idle()) | dict(unused_limits(self.rules))
        return iter((idle | (_NO_SHEET if self.decker is None else dict(self._unread(idle)))).items())

    def _unread(self, idle: dict[str, str]) -> Unused:
        yield "rules.usual_limit", "the decker has limits of their own"
        filled = vars(self).get("_filled", [])
        through = [
            each.default.read for name, each in self.fields.items() if each.default in filled and name not in idle
        ]
        seen: set[str] = set()
        for read in (*through, *self.readings()):
            read(_Watched(self, "", seen))
        reason = "nothing that is rolled here comes from it, with this decker and what is given outright"
        yield from because(reason, *(path for path in _SHEET if path not in seen))


def pool_setting(help: str, read: Reading, otherwise: int) -> Any:
    return setting(help, FromDecker(read, otherwise), 0, MOST_POOL, better="higher")


def limit_setting(read: Reading = pools.search_limit, help: str = "the most hits that one roll can count") -> Any:
    def usual(p: Filled) -> int:
        return p.rules.usual_limit if p.rules.limits == Limits.ON else NONE

    own = FromDecker(lambda p: read(p) if p.rules.limits == Limits.ON else NONE, usual)
    return setting(help, own, 1, MOST_POOL, optional=True, better="higher")


def edge_setting(help: str = "the Edge attribute") -> Any:
    return setting(help, FromDecker(lambda p: p.decker.edge, 3), 0, MOST_EDGE, better="higher")


class EdgeTest(Filled):
    """A test on which a point of Edge may be spent."""

    edge_use: EdgeUse = setting(
        "how a point of Edge is spent; after the roll, only if the roll falls short", EdgeUse.NONE, chosen=True
    )
    edge: int = edge_setting()

    def check(self) -> None:
        super().check()
        if self.edge_use != EdgeUse.NONE and self.edge == 0:
            raise Impossible(f"edge_use={self.edge_use} spends a point of Edge, but edge=0. Use edge=1 or more.")

    def idle(self) -> Unused:
        if self.edge_use == EdgeUse.NONE:
            yield "edge", "no Edge is spent without edge_use=push, push-after or second-chance"
