"""Ransacking a host or a device for its data, under the eyes of Patrol IC and the Overwatch Score."""

from enum import auto

from simcore.dice import MOST_POOL, Dice
from simcore.engine import (
    NONE,
    Choice,
    Impossible,
    Outcome,
    Settings,
    Unused,
    because,
    metric,
    ruling,
    scenario,
    setting,
    stat,
)
from simcore.modern.host import Host, host_setting
from simcore.modern.rolls import (
    MOST_EDGE,
    CapRules,
    LimitRules,
    Limits,
    capped,
    limit_setting,
    opposed,
    unused_limits,
)


class Target(Choice):
    HOST = auto()
    DEVICE = auto()


class Goal(Choice):
    EVERYTHING = auto()
    ITEM = auto()


class Opposition(Choice):
    """Numbered by how many times its rating the host rolls."""

    NONE = auto()
    RATING = auto()
    TWICE_RATING = auto()


class PatrolOverwatch(Choice):
    NET_HITS = auto()
    ALL_HITS = auto()
    NONE = auto()


class PatrolSpots(Choice):
    COUNTED = auto()
    ENDS = auto()


class RansackRules(LimitRules, CapRules):
    ransack_opposition: Opposition = ruling("what the host or device rolls against a Ransack action")
    patrol_overwatch: PatrolOverwatch = ruling("which of Patrol's hits add to the Overwatch Score")
    patrol_spots: PatrolSpots = ruling("whether a ransack goes on once Patrol has spotted the decker")
    host_data_processing: int = ruling("a host's Data Processing, Patrol's limit, above its rating", 0, 3, assumed=True)
    ransack_hits: int = stat("hits that a full ransack takes, for each point of rating", 1, 20, better="lower")
    item_hits: int = stat("hits that earn a roll of Edge for one item", 1, 100, better="lower")
    ransack_overwatch: int = stat("D6 of Overwatch for each Ransack action on a host", 0, 10, better="lower")
    patrol_dice: int = stat("Patrol's dice for each point of Host Rating", 0, 5, better="lower")
    convergence: int = stat("the Overwatch Score that brings convergence", 1, 1000, better="higher")


class Ransack(Settings):
    pool: int = setting("the searcher's dice: Intuition + Computer and any bonuses", 14, 0, MOST_POOL, better="higher")
    limit: int = limit_setting()
    sneak_pool: int = setting("dice against Patrol: Logic + Sleaze", 12, 0, MOST_POOL, better="higher")
    host: Host = host_setting()
    target: Target = setting(
        "a device has no Patrol and no Overwatch, and allows a test with every action", Target.HOST
    )
    goal: Goal = setting("all the data, or one piece of it", Goal.EVERYTHING)
    edge: int = setting("the Edge attribute, rolled to find one item", 3, 0, MOST_EDGE, better="higher")
    patrol: bool = setting("the host runs Patrol IC", True, better="lower")
    overwatch: int = setting("the Overwatch Score at the start", 0, 0, 1000, better="lower")
    passes: int = setting("Complex Actions in a Combat Turn, on a device", 2, 1, 5, better="higher")
    rules: RansackRules

    @property
    def patrol_limit(self) -> int:
        return self.host.rating + self.rules.host_data_processing if self.rules.limits == Limits.ON else NONE

    def check(self) -> None:
        if self.overwatch >= self.rules.convergence:
            raise Impossible(
                f"overwatch={self.overwatch} is convergence already. Start below {self.rules.convergence}."
            )

    def unused(self) -> Unused:
        yield from unused_limits(self.rules)
        if self.rules.limits == Limits.OFF:
            yield "rules.host_data_processing", "limits are off (rules.limits=on turns them on)"
        if self.goal == Goal.EVERYTHING:
            yield from because("Edge is rolled only with goal=item", "edge", "rules.item_hits")
        against_patrol = "sneak_pool", "rules.patrol_overwatch", "rules.patrol_spots", "rules.patrol_dice"
        if self.target == Target.DEVICE:
            overwatch = "overwatch", "rules.ransack_overwatch", "rules.convergence"
            yield from because("a device has no Patrol and no Overwatch", "patrol", *against_patrol, *overwatch)
        else:
            yield "passes", "a host allows one test in a Combat Turn"
            if not self.patrol:
                yield from because("there is no Patrol", *against_patrol)


class RansackResult(Outcome):
    success: bool = metric("the ransack succeeds", better="higher")
    actions: int = metric("Ransack actions", better="lower")
    turns: int = metric("Combat Turns", better="lower")
    overwatch: int = metric("Overwatch Score", better="lower")
    spotted: bool = metric("Patrol spots the decker", better="lower")
    converged: bool = metric("Overwatch reaches convergence", better="lower")
    timed_out: bool = metric("the trial is stopped at the roll cap", warning=True)


def finds_item(rules: RansackRules, dice: Dice, edge: int, hits_before: int, hits_now: int) -> bool:
    """Every third hit of the running total earns a roll of Edge, and any hit on one finds the item."""
    for _ in range(hits_before // rules.item_hits, hits_now // rules.item_hits):
        if dice.hits(edge, label="Edge, for the item") > 0:
            return True
    return False


def patrol_scan(rules: RansackRules, dice: Dice, rating: int, limit: int, sneak_pool: int) -> tuple[bool, int]:
    """Whether Patrol spots the decker, and what its scan adds to the Overwatch Score."""
    pool = rating * rules.patrol_dice
    if rules.patrol_overwatch == PatrolOverwatch.ALL_HITS:
        hits = capped(dice, dice.hits(pool, label="Patrol"), limit)
        return hits > dice.hits(sneak_pool, label="Defence"), hits
    net = opposed(dice, pool, limit, sneak_pool, label="Patrol")
    return net > 0, net if rules.patrol_overwatch == PatrolOverwatch.NET_HITS else 0


USUAL = {
    "limit": NONE,
    "patrol_limit": NONE,
    "target": Target.HOST,
    "patrol": True,
    "rules.patrol_overwatch": PatrolOverwatch.NET_HITS,
    "rules.patrol_spots": PatrolSpots.COUNTED,
}


@scenario(rules="modern", enumerable=False, usual=USUAL)
def ransack(p: Ransack, dice: Dice, out: RansackResult) -> None:
    """Search a host or a device for all its data or one item, before Overwatch converges."""
    rules, rating = p.rules, p.host.rating
    found, needed = 0, rating * rules.ransack_hits
    out.overwatch = p.overwatch
    while True:
        out.actions += 1
        dice.say(f"Action {out.actions}")
        before = found
        found += opposed(dice, p.pool, p.limit, rating * rules.ransack_opposition, label="Ransack")
        out.success = found >= needed or (p.goal == Goal.ITEM and finds_item(rules, dice, p.edge, before, found))
        if p.target == Target.HOST:
            if p.patrol:
                spotted, noticed = patrol_scan(rules, dice, rating, p.patrol_limit, p.sneak_pool)
                dice.say("  Patrol spots the decker." if spotted and not out.spotted else "")
                out.spotted |= spotted
                out.overwatch += noticed
            out.overwatch += dice.d6(rules.ransack_overwatch, label="Overwatch")
            out.converged = out.overwatch >= rules.convergence
        dice.say(f"  {found} of {needed} hits" + (f", Overwatch {out.overwatch}" if p.target == Target.HOST else ""))
        if out.success or out.converged or (rules.patrol_spots == PatrolSpots.ENDS and out.spotted):
            break
        if out.actions == rules.roll_cap:
            out.timed_out = True
            break
    out.turns = out.actions if p.target == Target.HOST else (out.actions + p.passes - 1) // p.passes
