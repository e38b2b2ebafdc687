"""The settings of an expedition: the team, and its plan of search for each kind of candidate."""

from typing import Annotated, Any

from simcore.both_eras import flags
from simcore.engine import NONE, Impossible, Unused, because, ruling, setting, stat
from simcore.modern.characters import derived
from simcore.modern.characters.decker import Decker
from simcore.modern.characters.settings import edge_setting
from simcore.modern.foundation.depths import (
    DEPTHS_TRIED,
    USUAL_DEPTH,
    Candidate,
    Node,
    depth_setting,
    refactor_pool_setting,
)
from simcore.modern.foundation.node_search import Pattern, SearchSettings, pattern_setting, usual_team
from simcore.modern.foundation.settings import WildRules, WildSettings
from simcore.modern.foundation.team import USUAL_PLAN, team_setting
from simcore.modern.rulings.node_search import SearchRules
from simcore.modern.rulings.rolls import Limits
from simcore.modern.vocabulary import DAY, DEEPEST, EDGE_ADVICE, MOST_TEAM, EdgeUse, titled
from simcore.support.notes import Notes, assumption

MOST_SEARCHES = 7
REFACTORING_ORDER = Node.PURE, Node.ARCHIVE, Node.PORTAL, Node.CONTROL  # Pure first, while there is Edge for it.
_PLANNED = "depth", "pattern"
_OWN = {(node, name): f"{node}_{name}" for node in Node for name in _PLANNED}


class BuildRules(SearchRules, WildRules):
    descent_hours: int = ruling("hours to go down or up one depth", 0, 240, assumed=True)
    strange_paradigm_dice: int = ruling("dice that searches lose in the GM's paradigm", 0, 10, assumed=True)
    prepare_once: bool = ruling("whether one preparation serves every search, and not only the next", assumed=True)
    sprites_defended: bool = ruling("whether a hacker fights what catches a sprite, or lets it go", assumed=True)
    team_fights: bool = ruling("whether the other hackers add teamwork to a caught one's Data Spikes", assumed=True)
    team_refactors: bool = ruling("whether the other hackers add teamwork to refactoring", assumed=True)
    nodes_carried_out: bool = ruling(
        "whether a hacker who flees without jacking out can guard the nodes outside while mending", assumed=True
    )
    refactor_hours: int = ruling("hours that one refactoring takes", 0, 240, assumed=True)
    edge_hours: int = ruling("hours in which a point of Edge comes back", 1, 10_000, assumed=True)
    light_box_hours: int = ruling("hours to mend a box of Stun or Matrix damage", 0, 240, assumed=True)
    physical_box_hours: int = ruling("hours to heal a box of Physical damage", 0, 240, assumed=True)
    host_nodes: Annotated[tuple[int, ...], Node] = stat("nodes of this kind in a host", 0, 20, better="lower")
    candidates: Annotated[tuple[Candidate, ...], Node] = stat("the kinds of Node Candidate")


def _own_depth(node: Node) -> Any:
    def usual(p: "HostBuild") -> int:
        """A ruleset may put a candidate below the usual depth, and the team then goes down for it."""
        least = p.rules.candidates[node].least_depth
        return least if least > max(USUAL_DEPTH, p.depth) else NONE

    return setting(
        f"the depth at which {titled(node)} candidates are sought, in place of depth",
        usual,
        1,
        DEEPEST,
        optional=True,
        chosen=True,
        among=lambda p: [each for each in DEPTHS_TRIED if p.rules.candidates[node].least_depth <= each != p.depth],
        advice=f"Seek {titled(node)} candidates at depth {{}}.",
        overrules="depth",
    )


def _own_pattern(node: Node) -> Any:
    return setting(
        f"the pattern in which {titled(node)} candidates are sought, in place of pattern",
        "none",
        optional=True,
        table="patterns",
        chosen=True,
        advice=f"Seek {titled(node)} candidates in the {{}} pattern.",
        overrules="pattern",
    )


class HostBuild(SearchSettings, WildSettings):
    decker: Decker = team_setting("pro")
    depth: int = depth_setting(chosen=True)
    pattern: Pattern = pattern_setting("expanding-square")
    team: int = setting(
        "searchers, the leader and any sprites included; the last sheet serves for every hacker who has none",
        lambda p: usual_team(p, 3),
        1,
        MOST_TEAM,
        chosen=True,
        among=(),
    )
    searches: int = setting(
        "the most parties into which the team splits, each to seek a candidate of its own",
        1,
        1,
        MOST_SEARCHES,
        chosen=True,
        among=lambda p: range(1, p.most_parties() + 1),
        advice={"1": "Keep the team together.", "{}": "Split the team into {} search parties."},
    )
    control_depth: int = _own_depth(Node.CONTROL)
    portal_depth: int = _own_depth(Node.PORTAL)
    archive_depth: int = _own_depth(Node.ARCHIVE)
    pure_depth: int = _own_depth(Node.PURE)
    control_pattern: Pattern = _own_pattern(Node.CONTROL)
    portal_pattern: Pattern = _own_pattern(Node.PORTAL)
    archive_pattern: Pattern = _own_pattern(Node.ARCHIVE)
    pure_pattern: Pattern = _own_pattern(Node.PURE)
    refactor_pool: int = refactor_pool_setting(derived.foundation_dice)
    edge_use: EdgeUse = setting(
        "how Edge is spent on refactoring",
        EdgeUse.SECOND_CHANCE,
        chosen=True,
        advice={use: f"When refactoring: {text}" for use, text in EDGE_ADVICE.items()},
    )
    edge: int = edge_setting()
    budget_days: int = setting("days after which the expedition is called off", 90, 1, 10_000, better="higher")
    rules: BuildRules

    @property
    def edge_points(self) -> int:
        return self.edge if self.tactics.edge_in_fights else 0

    @property
    def budget_hours(self) -> int:
        return self.budget_days * DAY

    @property
    def sprite_places(self) -> int:
        return flags.of(range(self.hackers, self.team))

    @property
    def can_refactor(self) -> bool:
        return not self.is_filled("refactor_pool") or derived.can_roll(self, "software")

    @property
    def refactoring_help(self) -> int:
        """The most teamwork dice."""
        return self.decker.software if self.rules.team_refactors and self.hackers > 1 else 0

    def has_limited_teamwork(self) -> bool:
        in_fights = self.hackers > 1 and self.rules.team_fights and self.rules.limits == Limits.ON
        return in_fights or super().has_limited_teamwork()

    @property
    def paradigm_pool(self) -> int:
        return derived.device_rating(self)

    def kinds(self) -> list[Node]:
        """Those that the host takes."""
        return [node for node in Node if self.rules.host_nodes[node]]

    def setting_for(self, node: Node, name: str) -> str:
        """The setting that gives a kind of candidate its depth, or its pattern."""
        return name if getattr(self, own := _OWN[node, name]) in (NONE, None) else own

    def plan_for(self, node: Node) -> dict[str, Any]:
        own = ((name, getattr(self, _OWN[node, name])) for name in _PLANNED)
        return {name: value for name, value in own if value not in (NONE, None) and value != getattr(self, name)}

    def plans(self) -> list[dict[str, Any]]:
        every = [{}, *map(self.plan_for, self.kinds())]
        return [plan for place, plan in enumerate(every) if plan not in every[:place]]

    @property
    def plan_of(self) -> Annotated[tuple[int, ...], Node]:
        plans, kinds = self.plans(), self.kinds()
        return tuple(plans.index(self.plan_for(node)) if node in kinds else USUAL_PLAN for node in Node)

    def plans_in_use(self) -> list[int]:
        plan_of = self.plan_of
        return sorted({plan_of[node] for node in self.kinds()})

    def patterns(self) -> list[Pattern]:
        return [getattr(self, self.setting_for(node, "pattern")) for node in self.kinds()] or [self.pattern]

    @property
    def search_order(self) -> Annotated[tuple[int, ...], range(len(Node))]:
        """The shallowest first, so that the team works its way down."""
        return tuple(sorted(Node, key=lambda node: getattr(self, self.setting_for(node, "depth"))))

    def most_parties(self) -> int:
        people = min(each.people for each in self.patterns())
        return min(self.hackers, self.team // people, sum(self.rules.host_nodes), MOST_SEARCHES)

    def notes(self) -> Notes:
        yield from self.notes_of_each_member() if self.stage_count() > 1 else super().notes()
        if self.is_member():
            return
        yield assumption(
            "Assumed: the team waits in safety until everyone is whole, and its best programmer refactors."
        )
        if min(self.searches, self.most_parties()) > 1:
            yield assumption("Assumed: parties do not help each other, and one with nothing to seek waits in safety.")
        if self.searches > self.most_parties() > 1:
            yield f"This team has the hackers and the work for {self.most_parties()} parties, not {self.searches}."
        yield "Not modelled: finding a guide, the theft of guarded nodes, and growing the host beyond Rating 1."

    def check_team(self) -> None:
        if not self.kinds():
            raise Impossible("A host takes at least one node, and rules.host_nodes has none.")
        for node in (each for each in REFACTORING_ORDER if each in self.kinds()):
            path = self.setting_for(node, "depth")
            self.rules.candidates[node].check_depth(str(node), getattr(self, path), path)
        super().check_team()
        if not any(own.can_refactor for own in self.under(USUAL_PLAN)):
            raise derived.no_defaulting("software")
        for plan in self.plans_in_use():
            if max(own.leader_pool for own in self.under(plan)) <= self.rules.strange_paradigm_dice:
                raise Impossible("rules.strange_paradigm_dice would leave the leader no dice to search with. Lower it.")

    def check(self) -> None:
        if not self.is_member():
            self.check_team()
        if self.stage_count() > 1:
            self.check_each_member()
        else:
            super().check()

    def unused(self) -> Unused:
        if not self.is_member():
            yield from self._unused_by_plans()
        if self.stage_count() > 1:
            yield from self.unused_by_every_member()
            return
        yield from super().unused()
        yield "rules.roll_cap", "budget_days ends the searching"
        if self.hackers == 1:
            yield from because("the team has one hacker", "rules.team_fights", "rules.team_refactors")
        if self.edge_use == EdgeUse.NONE and not self.tactics.edge_in_fights:
            yield from because("no Edge is spent with edge_use=none", "edge", "rules.edge_hours")
        if not self.edge:
            yield "tactics.edge_in_fights", "there is no Edge to spend"
        if self.prep_days == 0:
            yield "rules.prepare_once", "there are no prep_days"
        if self.sprites == 0:
            yield "rules.sprites_defended", "the team has no sprites"

    def _unused_by_plans(self) -> Unused:
        for node in Node:
            if node not in self.kinds():
                own = f"rules.candidates.{node}", f"{node}_depth", f"{node}_pattern"
                yield from because("the host has no such node", *own)
            elif not self.rules.pattern_times:
                yield f"{node}_pattern.time", "with rules.pattern_times=false all patterns take as long"
        for name in _PLANNED:
            if all(self.setting_for(node, name) != name for node in self.kinds()):
                yield name, "each kind of candidate has its own"
        if self.most_parties() == 1:
            yield "searches", "each party takes a hacker, the people for its pattern, and a candidate to seek"
