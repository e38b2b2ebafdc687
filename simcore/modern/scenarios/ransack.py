"""A ransack by itself, in a race with the Overwatch Score."""

from enum import auto

from simcore.dice import Dice
from simcore.engine import NONE, Choice, Impossible, Outcome, State, Unused, because, metric, scenario, setting
from simcore.modern import replaceable
from simcore.modern.actions.cleaner import Cleaning, dares_to_clean, thread_cleaner
from simcore.modern.characters import derived
from simcore.modern.characters.settings import FromDecker, edge_setting, limit_setting, pool_setting
from simcore.modern.host import Host, host_setting
from simcore.modern.moments import MOMENTS, Now, When
from simcore.modern.ransack import (
    PatrolSpots,
    RansackRules,
    device_defense,
    finds_item,
    host_defense,
    opposing_dice,
    overwatch_after,
    overwatch_dice,
    patrol_scan,
    ransack_hits,
    scan_limit,
)
from simcore.modern.replaceable import Cause
from simcore.modern.rolls.tests import capped, who_wins
from simcore.modern.rolls.wounds import Wounds
from simcore.modern.rulings.hosts import PatrolOverwatch
from simcore.modern.rulings.rolls import Limits
from simcore.modern.vocabulary import Action, Attribute, Program
from simcore.support.plurals import counted


class Target(Choice):
    HOST = auto()
    DEVICE = auto()


class Goal(Choice):
    EVERYTHING = auto()
    ITEM = auto()


def _search_pool(p: "Ransack") -> int:
    in_host = p.target == Target.HOST
    return derived.ransack_pool(p, in_host and p.patrol) + (derived.program_bonus(p, Program.SEARCH) if in_host else 0)


class Ransack(Cleaning):
    pool: int = pool_setting("the searcher's dice: Intuition + Computer and any bonuses", _search_pool, 14)
    limit: int = limit_setting()
    sneak_pool: int = pool_setting("dice against Patrol: Logic + Sleaze", derived.sneak_pool, 12)
    host: Host = host_setting()
    target: Target = setting(
        "a device has no Patrol and no Overwatch, and allows a test with every action", Target.HOST
    )
    goal: Goal = setting("all the data, or one piece of it", Goal.EVERYTHING)
    edge: int = edge_setting("the Edge attribute, rolled to find one item")
    patrol: bool = setting("the host runs Patrol IC", True, better="lower")
    overwatch: int = setting("the Overwatch Score at the start", 0, 0, 1000, better="lower")
    passes: int = setting(
        "Complex Actions in a Combat Turn", FromDecker(derived.average_passes, 2), 1, 5, better="higher"
    )
    marked: bool = setting("the searcher has the mark already, and need not hack for it", True, better="higher")
    hack_pool: int = pool_setting(
        "dice for Hack on the Fly: Logic + Hacking and any bonuses",
        lambda p: derived.hack_pool(p, p.target == Target.HOST, p.target == Target.HOST and p.patrol),
        12,
    )
    hack_limit: int = limit_setting(
        lambda p: derived.matrix_attribute(p, Attribute.SLEAZE) + derived.program_bonus(p, Program.EXPLOIT),
        "the most hits that Hack on the Fly can count",
    )
    rules: RansackRules

    @property
    def patrol_limit(self) -> int:
        own = self.host.data_processing
        return scan_limit(self.rules, self.host.rating + self.rules.host_data_processing if own == NONE else own)

    @property
    def firewall(self) -> int:
        if self.target == Target.DEVICE:
            return self.host.rating
        return self.host.rating + self.rules.host_firewall if self.host.firewall == NONE else self.host.firewall

    @property
    def defense_pool(self) -> int:
        rating = self.host.rating
        return device_defense(rating) if self.target == Target.DEVICE else host_defense(rating, self.firewall)

    @property
    def opposing_pool(self) -> int:
        return opposing_dice(self.rules, self.host.rating)

    def check(self) -> None:
        super().check()
        if self.overwatch >= self.rules.converges_at:
            raise Impossible(
                f"overwatch={self.overwatch} is convergence already. Start below {self.rules.convergence}."
            )
        if self.cleaner_level and (self.target == Target.DEVICE or self.passes == 1):
            raise Impossible(
                "Cleaner takes the actions that a ransack leaves spare, so it needs target=host and passes=2 or more."
            )

    def unused(self) -> Unused:
        yield from super().unused()
        yield from because("no IC attacks in a ransack, and no host is rolled", "host.attack", "host.sleaze")
        for name in ("data_processing", "firewall"):
            if getattr(self.host, name) != NONE:
                yield f"rules.host_{name}", "the host has its own"
        on_device = self.target == Target.DEVICE
        if self.rules.limits == Limits.OFF or on_device or not self.patrol:
            limits = "rules.host_data_processing", "host.data_processing"
            yield from because("it is Patrol's limit, which takes Patrol and rules.limits=on", *limits)
        if self.goal == Goal.EVERYTHING:
            yield from because("Edge is rolled only with goal=item", "edge", "rules.item_hits")
        if self.marked:
            hacking = "hack_pool", "hack_limit", "rules.retry_dice", "rules.host_firewall", "host.firewall"
            yield from because("the searcher has a mark already (see marked=false)", *hacking)
        if on_device or not self.patrol:
            against_patrol = "sneak_pool", "rules.patrol_overwatch", "rules.patrol_dice"
            yield from because("there is no Patrol", *against_patrol)
            if self.marked:
                yield "rules.patrol_spots", "there is no Patrol"
        if on_device:
            of_hosts = "patrol", "rules.ransack_overwatch", "rules.host_firewall", "host.firewall"
            yield from because("the target is a device", *of_hosts)
            if self.marked and not self.ruleset_variant.sets("overwatch"):
                yield "rules.convergence", "ransacking a device adds no Overwatch"
        elif self.marked and not self.cleaner_level:
            yield "passes", "a host allows one test in a Combat Turn"


class RansackResult(Outcome):
    success: bool = metric("the ransack succeeds", better="higher")
    actions: int = metric("Ransack actions", better="lower")
    turns: int = metric("Combat Turns", better="lower")
    overwatch: int = metric("Overwatch Score", better="lower")
    spotted: bool = metric("the decker is spotted", better="lower")
    converged: bool = metric("Overwatch reaches convergence", better="lower")
    fading: int = metric("boxes of fading", better="lower", if_any="the technomancer suffers fading")
    timed_out: bool = metric("the trial is stopped at the roll cap", warning=True)


def is_stopped(rules: RansackRules, out: RansackResult) -> bool:
    return out.converged or (rules.patrol_spots == PatrolSpots.ENDS and out.spotted)


class Search(State):
    found: int  # hits so far
    needed: int
    marks: int
    inside: bool
    turn: int


def happens(
    p: Ransack, dice: Dice, search: Search, out: RansackResult, moment: When, action: Action = Action.WAIT, net: int = 0
) -> None:
    """Plays any house rules for it. Only a searcher who is inside finds anything, and what is found stays so."""
    if MOMENTS.has_rules_at(moment):
        now = Now()
        now.overwatch, now.progress, now.turn, now.host = out.overwatch, search.found, max(search.turn, 1), 1
        now.rating, now.spotted, now.inside = p.host.rating, out.spotted, search.inside
        now.action, now.net_hits = action, net
        MOMENTS(moment, dice, now)
        out.overwatch, search.found = now.overwatch, now.progress
        out.converged = out.converged or out.overwatch >= p.rules.converges_at
        out.success = out.success or (search.inside and search.found >= search.needed)


def goes_on_in_turn(p: Ransack, dice: Dice, search: Search, out: RansackResult, turn: int) -> bool:
    """Before each action. Only a house rule, as one turn ends or the next starts, can make it False."""
    if MOMENTS.has_rules:
        while search.turn < turn and not (out.success or is_stopped(p.rules, out)):
            if search.turn > 0:
                happens(p, dice, search, out, When.TURN_ENDS)
            if not (out.success or is_stopped(p.rules, out)):
                search.turn += 1
                happens(p, dice, search, out, When.TURN_STARTS)
    return not (MOMENTS.has_rules and (out.success or is_stopped(p.rules, out)))


def hack_for_mark(p: Ransack, dice: Dice, search: Search, out: RansackResult) -> tuple[bool, int]:
    """Hack on the Fly until it gives a mark or the dice run out. Says whether it did, and the actions that it took.

    From SR5 p.240.
    """
    rules, marked, tries, pool = p.rules, False, 0, p.hack_pool
    while (
        not marked
        and not is_stopped(rules, out)
        and replaceable.decker_pool(Action.HACK, max(pool, 0), search.marks, 0) > 0
    ):
        if tries == rules.roll_cap:
            out.timed_out = True
            break
        if not goes_on_in_turn(p, dice, search, out, tries // p.passes + 1):
            break
        rolled = dice.hits(replaceable.decker_pool(Action.HACK, max(pool, 0), search.marks, 0), label="Hack on the Fly")
        hits = capped(dice, rolled, p.hack_limit)
        against = replaceable.defense(dice, Action.HACK, p.defense_pool, p.firewall)
        net, tries, was_spotted = who_wins(hits, against, True), tries + 1, out.spotted
        if net > 0:
            search.marks, pool = search.marks + 1, p.hack_pool
            marked = replaceable.enough_marks(dice, search.marks, net, False)
        else:
            out.spotted, pool = True, pool - rules.retry_dice
        out.overwatch = overwatch_after(dice, Cause.DEFENSE, against, out.overwatch)
        out.converged = out.overwatch >= rules.converges_at
        dice.say(f"  {'A mark' if net > 0 else 'No mark, and the decker is spotted'}. Overwatch {out.overwatch}")
        after_test(p, dice, search, out, Action.HACK, net, was_spotted)
    return marked and not out.converged, tries


def after_test(
    p: Ransack, dice: Dice, search: Search, out: RansackResult, action: Action, net: int, was_spotted: bool
) -> None:
    happens(p, dice, search, out, When.TEST_SUCCEEDS if net > 0 else When.TEST_FAILS, action, net)
    if net > 0 and action == Action.HACK:
        happens(p, dice, search, out, When.MARK_GAINED)
    if out.spotted and not was_spotted:
        happens(p, dice, search, out, When.SPOTTED)


USUAL_SETTINGS = {
    "marked": True,
    "cleaner_level": 0,
    "limit": NONE,
    "patrol_limit": NONE,
    "target": Target.HOST,
    "patrol": True,
    "rules.patrol_overwatch": PatrolOverwatch.NET_HITS,
    "rules.patrol_spots": PatrolSpots.COUNTED,
}


@scenario(rules="modern", enumerable=False, fast_when=USUAL_SETTINGS, fastest_when={"goal": Goal.EVERYTHING})
def ransack(p: Ransack, dice: Dice, out: RansackResult) -> None:
    """Search a host or a device for all its data or one item, before Overwatch converges.

    From Matrix Search.
    """
    rules, rating, search = p.rules, p.host.rating, Search()
    search.needed, search.marks = replaceable.ransack_needed(rules, rating), 1 if p.marked else 0
    out.overwatch = p.overwatch
    wounds, spent = Wounds(), 0
    if not p.marked:
        marked, spent = hack_for_mark(p, dice, search, out)
        if not marked:
            out.turns = (spent + p.passes - 1) // p.passes
            return
        if p.target == Target.HOST:
            spent += 1  # Entering is an action too.
    turns_before, search.inside = spent // p.passes if spent else 0, True
    if p.target == Target.HOST:
        happens(p, dice, search, out, When.ENTERS_HOST)
    while goes_on_in_turn(p, dice, search, out, turn_of(p, spent, turns_before, out.actions + 1)):
        out.actions += 1
        dice.say(f"Action {out.actions}")
        before, hurt, was_spotted = search.found, wounds.wound_penalty, out.spotted
        pool = replaceable.decker_pool(Action.RANSACK, max(p.pool - hurt, 0), search.marks, 0)
        hits = ransack_hits(dice, pool, p.limit, p.opposing_pool)
        search.found = found = replaceable.ransack_progress(dice, before, hits)
        out.success = found >= search.needed or (
            p.goal == Goal.ITEM and finds_item(rules, dice, rating, p.edge, before, found)
        )
        if p.target == Target.HOST:
            if p.patrol and replaceable.patrol_looks(dice, turns_before + out.actions, True, out.overwatch):
                spotted, noticed = patrol_scan(rules, dice, rating, p.patrol_limit, p.sneak_pool - hurt)
                dice.say("  Patrol spots the decker." if spotted and not out.spotted else "")
                out.spotted = out.spotted or spotted
                out.overwatch = overwatch_after(dice, Cause.PATROL, noticed, out.overwatch)
            out.overwatch = overwatch_after(dice, Cause.RANSACK, overwatch_dice(rules, dice), out.overwatch)
            out.converged = out.overwatch >= rules.converges_at
        dice.say(
            f"  {found} of {counted(search.needed, 'hit')}"
            + (f", Overwatch {out.overwatch}" if p.target == Target.HOST else "")
        )
        after_test(p, dice, search, out, Action.RANSACK, hits, was_spotted)
        if out.success or is_stopped(rules, out):
            break
        if out.actions == rules.roll_cap:
            out.timed_out = True
            break
        if p.cleaner_level > 0:
            for _ in range(p.passes - 1 - (spent % p.passes if out.actions == 1 else 0)):
                if dares_to_clean(p, wounds, out.overwatch):
                    out.overwatch = max(
                        out.overwatch
                        - thread_cleaner(
                            p.rules, dice, wounds, p.cleaner_level, p.cleaner_pool, p.fading_pool, p.resonance
                        ),
                        0,
                    )
                    dice.say(f"  Overwatch {out.overwatch}")
    out.fading = wounds.stun + wounds.physical
    out.turns = max(turn_of(p, spent, turns_before, out.actions), search.turn)


def turn_of(p: Ransack, spent: int, turns_before: int, action: int) -> int:
    """Of a Ransack action, after so many others have been `spent`. A host allows one in a turn."""
    return turns_before + action if p.target == Target.HOST else (spent + action + p.passes - 1) // p.passes
