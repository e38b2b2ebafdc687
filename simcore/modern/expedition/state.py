"""How an expedition stands, and what it reports."""

from enum import auto
from typing import Annotated

from simcore.both_eras.endings import preferring
from simcore.engine import Choice, Outcome, State, metric
from simcore.modern.expedition.settings import MOST_SEARCHES, HostBuild
from simcore.modern.foundation.depths import Node
from simcore.modern.rolls.tests import Extended
from simcore.modern.vocabulary import DAY, MOST_TEAM

FIRST_PARTY = 0
"""It guards the nodes, and is the whole team whenever that is not split."""


class BuildEnding(Choice):
    BUILT = auto()
    OUT_OF_TIME = auto()
    TEAM_LOST = auto()


_ENDINGS = {
    BuildEnding.BUILT: "the host is built",
    BuildEnding.OUT_OF_TIME: "the team runs out of time",
    BuildEnding.TEAM_LOST: "too few are left to search",
}
_BOTTLENECKS = {node: f"{node.name.title()} nodes take the most time" for node in Node}


class BuildResult(Outcome):
    usual_aim = "success - deaths - 0.002 * days"
    steady = "success, deaths"
    key_metrics = "success, days, encounters, casualties, deaths"

    success: bool = metric("the host is linked within the budget", better="higher")
    outcome: BuildEnding = metric(
        "outcome", sought=preferring(BuildEnding.BUILT, instead_of=list(BuildEnding)[1:]), phrases=_ENDINGS
    )
    days: int = metric("days spent", better="lower")
    candidates: int = metric("candidates found", better="lower")
    nodes: int = metric("nodes in hand at the end", better="higher")
    encounters: int = metric("encounters", better="lower", if_any="the team has an encounter")
    casualties: int = metric(
        "times that a hacker is dumped, knocked out or killed",
        better="lower",
        if_any="a hacker is dumped, knocked out or killed",
    )
    deaths: int = metric("hackers killed", better="lower", if_any="a hacker is killed")
    abandoned: int = metric(
        "candidates and nodes lost for want of a guard", better="lower", if_any="a candidate or a node is abandoned"
    )
    bottleneck: Node = metric("the kind of node that takes the most time", phrases=_BOTTLENECKS)
    own_paradigm: bool = metric("the team works in its own paradigm", better="higher")
    timed_out: bool = metric("an encounter is stopped at the turn cap, and counts as a retreat", warning=True)


class Party(State):
    """Those who search together. Parties work side by side, so each has its own clock."""

    searchers: int  # the set of its living
    size: int
    present: int  # the hackers among them who have not been driven out since its last roll
    walked_out: bool  # Since then, someone has left without being dumped or jacking out.
    hours: int  # when the roll under way ends, or else when it is free
    depth: int  # 0 outside the Wild Foundation
    own_paradigm: bool
    prepared: bool
    node: int  # the kind that it seeks, or NONE
    leaders: Annotated[list[int], Node]  # who would lead each search, or NONE where it could make none
    plan: int  # of that search
    leader: int
    pool: int  # the leader's dice for its first roll
    needed: int
    search: Extended
    held: Annotated[list[int], Node]


class Expedition(State):
    hours: int
    living: int  # the set of them
    programmer: int  # the hacker who will refactor
    edge_clock: int  # the hour up to which Edge has come back
    edge_spent: Annotated[list[int], MOST_TEAM]
    nojack: Annotated[list[int], MOST_TEAM]  # the dice of a link-lock that the hacker still carries
    wanted: Annotated[list[int], Node]  # candidates that nobody holds or seeks
    nodes: Annotated[list[int], Node]
    hours_on: Annotated[list[int], Node]
    party_count: int
    parties: Annotated[list[Party], MOST_SEARCHES]


def goes_on(out: BuildResult) -> bool:
    return out.outcome == BuildEnding.BUILT


def wait_until(whole: HostBuild, trip: Expedition, out: BuildResult, hour: int) -> bool:
    """Let time pass, and say whether the budget allows it. Assumed."""
    if goes_on(out):
        trip.hours = min(max(trip.hours, hour), whole.budget_hours)
        if hour > whole.budget_hours:
            out.outcome = BuildEnding.OUT_OF_TIME
    return goes_on(out)


def spend_on(whole: HostBuild, trip: Expedition, party: Party, node: int, hours: int) -> None:
    """Hours beyond the budget are never worked."""
    trip.hours_on[node] += max(min(hours, whole.budget_hours - party.hours), 0)
    party.hours += hours


def day_of(trip: Expedition) -> int:
    return (trip.hours + DAY - 1) // DAY


def regain_edge(whole: HostBuild, trip: Expedition) -> None:
    """Assumed."""
    if trip.hours < trip.edge_clock + whole.rules.edge_hours:
        return
    regained = (trip.hours - trip.edge_clock) // whole.rules.edge_hours
    trip.edge_clock += regained * whole.rules.edge_hours
    for hacker in range(whole.hackers):
        trip.edge_spent[hacker] = max(trip.edge_spent[hacker] - regained, 0)
