"""Settings whose defaults come from `decker=`, and the parts of the sheet that a scenario leaves unused."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

from simcore.dice import MOST_POOL
from simcore.engine import NONE, Impossible, Settings, Unused, because, setting
from simcore.engine.declare.reads import parts_read, twin
from simcore.modern.characters import derived
from simcore.modern.characters.decker import Decker
from simcore.modern.characters.sheet import decker_setting
from simcore.modern.rulings.rolls import LimitRules, Limits, unused_limits
from simcore.modern.rulings.sheet import DeckerRules, ExplorerRules, IntruderRules, Programs
from simcore.modern.vocabulary import EDGE_ADVICE, MOST_EDGE, EdgeUse
from simcore.support.notes import Notes

SheetFormula = Callable[[Any], Any]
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

    read: SheetFormula
    otherwise: Any

    def __call__(self, p: "SheetSettings") -> Any:
        if p.decker is None:
            return self.otherwise(p) if callable(self.otherwise) else self.otherwise
        vars(p).setdefault("_filled", []).append(self)
        return self.read(p)


class SheetSettings(Settings):
    """The settings of a scenario that a decker can fill."""

    decker: Decker = decker_setting()
    rules: DeckerRules

    def check(self) -> None:
        if self.decker is not None:
            self.decker.check()

    def notes(self) -> Notes:
        if self.decker is not None:
            yield from self.decker.notes()

    def is_filled(self, name: str) -> bool:
        """Whether a setting comes from the sheet, and was not given outright."""
        return self.fields[name].default in vars(self).get("_filled", [])

    def _filled_names(self) -> list[str]:
        return [name for name, each in self.fields.items() if type(each.default) is FromDecker and self.is_filled(name)]

    def with_sheet(self, decker: Decker, **changes: Any) -> Self:
        """These settings as another decker would have filled them. What was given outright stays."""
        other = twin(self, **changes, decker=decker, _filled=[])
        for name in self._filled_names():
            vars(other)[name] = self.fields[name].default(other)
        return other

    def sheet_formulas(self) -> Iterable[SheetFormula]:
        """What the rules take from the sheet directly, and not through a setting."""
        return ()

    def unused(self) -> Unused:
        yield from unused_limits(self.rules)
        if self.decker is None:
            yield from _NO_SHEET.items()
        elif "_apart_from_sheet" not in vars(self):
            yield "rules.usual_limit", "the decker has limits of their own"
            yield from self._unread()

    def _unread(self) -> Unused:
        """A stat that only fills unused settings is unused too, so this first asks the scenario which those are."""
        unused = dict(twin(self, _apart_from_sheet=True).unused())
        through = [self.fields[name].default.read for name in self._filled_names() if name not in unused]
        seen = parts_read(self, ("decker", "rules"), (*through, *self.sheet_formulas()))
        reason = "nothing that is rolled here comes from it, with this decker and what is given outright"
        yield from because(reason, *(path for path in _SHEET if path not in seen))


def pool_setting(help: str, read: SheetFormula, otherwise: int) -> Any:
    return setting(help, FromDecker(read, otherwise), 0, MOST_POOL, better="higher")


def limit_setting(
    read: SheetFormula = derived.search_limit, help: str = "the most hits that one roll can count"
) -> Any:
    def without_decker(p: SheetSettings) -> int:
        return p.rules.usual_limit if p.rules.limits == Limits.ON else NONE

    own = FromDecker(lambda p: read(p) if p.rules.limits == Limits.ON else NONE, without_decker)
    return setting(help, own, 1, MOST_POOL, optional=True, better="higher")


def edge_setting(help: str = "the Edge attribute") -> Any:
    return setting(help, FromDecker(lambda p: p.decker.edge, 3), 0, MOST_EDGE, better="higher")


class EdgeTest(SheetSettings):
    """A test on which a point of Edge may be spent."""

    edge_use: EdgeUse = setting(
        "how a point of Edge is spent; after the roll, only if the roll falls short",
        EdgeUse.NONE,
        chosen=True,
        advice=EDGE_ADVICE,
    )
    edge: int = edge_setting()

    def check(self) -> None:
        super().check()
        if self.edge_use != EdgeUse.NONE and self.edge == 0:
            raise Impossible(f"edge_use={self.edge_use} spends a point of Edge, but edge=0. Use edge=1 or more.")

    def unused(self) -> Unused:
        yield from super().unused()
        if self.edge_use == EdgeUse.NONE:
            yield "edge", "no Edge is spent without edge_use=push, push-after or second-chance"
