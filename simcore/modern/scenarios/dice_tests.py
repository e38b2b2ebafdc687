"""The plain tests of the modern rules."""

from typing import Any

from simcore.both_eras.in_a_row import check_tie, row_notes, row_setting
from simcore.dice import MOST_POOL, Dice
from simcore.engine import (
    NONE,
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
from simcore.modern import replaceable
from simcore.modern.characters import derived
from simcore.modern.characters.settings import EdgeTest, FromDecker, SheetSettings, limit_setting, pool_setting
from simcore.modern.rolls.tests import (
    Extended,
    can_go_on,
    capped,
    dice_left,
    extended_roll,
    glitches,
    push_the_limit,
    teamwork,
    who_wins,
    with_edge,
)
from simcore.modern.rulings.rolls import ExtendedTeamRules, GlitchRules, unused_extended
from simcore.modern.rulings.sheet import DeckerRules
from simcore.modern.vocabulary import EDGE_ADVICE, MOST_SKILL, MOST_TEAM, EdgeUse
from simcore.support.notes import Notes


class BuyingRules(Settings):
    dice_per_bought_hit: int = stat("the dice that buy one hit", 1, 20)


def buying_setting() -> Any:
    return setting("trade the whole pool for hits in place of rolling it, which cannot glitch", False)


def unused_buying(buy_hits: bool, *, others_roll: bool) -> Unused:
    if not buy_hits:
        yield "rules.dice_per_bought_hit", "no hits are bought without buy_hits=true"
    elif not others_roll:
        yield from because("with buy_hits=true no dice are rolled", "rules.hit_on", "rules.glitch")


def unused_teamwork(assistants: int) -> Unused:
    if assistants == 0:
        yield from because(
            "without assistants there is no teamwork", "assistant_pool", "skill", "rules.assistant_pools"
        )


def bought(rules: BuyingRules, dice: Dice, pool: int) -> int:
    """From SR5, Buying Hits."""
    hits = pool // rules.dice_per_bought_hit
    dice.say(f"  Hits bought with a pool of {pool}: {hits}")
    return hits


class HitRules(GlitchRules, DeckerRules, BuyingRules):
    glitch_counts_edge: bool = ruling(
        "the dice that Push the Limit adds count towards a glitch, like the pool's own", assumed=True
    )


class HitTest(EdgeTest):
    pool: int = pool_setting("dice rolled; a decker's are those of a Matrix Search", derived.search_pool, 12)
    opposing: int = setting("the defender's dice, in an opposed test", NONE, 0, MOST_POOL, better="lower")
    threshold: int = setting(
        "hits needed; in an opposed test, net hits, and 0 if a tie will do", 1, 0, MOST_POOL, better="lower"
    )
    limit: int = limit_setting()
    edge_use: EdgeUse = setting(
        "how a point of Edge is spent; it is spent whatever the dice show",
        EdgeUse.NONE,
        chosen=True,
        advice=EDGE_ADVICE,
    )
    assistants: int = setting("assistants in a teamwork test", 0, 0, MOST_TEAM, better="higher")
    assistant_pool: int = setting("each assistant's dice", 8, 0, MOST_POOL, better="higher")
    skill: int = setting(
        "the leader's skill, which caps teamwork dice",
        FromDecker(lambda p: p.decker.computer, 6),
        0,
        MOST_SKILL,
        better="higher",
    )
    buy_hits: bool = buying_setting()
    in_a_row: int = row_setting()
    rules: HitRules

    @property
    def pushes(self) -> bool:
        return self.edge_use in (EdgeUse.PUSH, EdgeUse.PUSH_AFTER)

    def check(self) -> None:
        super().check()
        check_tie("threshold", self.threshold, self.opposing)
        if self.buy_hits and self.edge_use != EdgeUse.NONE:
            raise Impossible(f"edge_use={self.edge_use} needs a roll, but with buy_hits=true there is none. Drop one.")

    def notes(self) -> Notes:
        yield from super().notes()
        yield from row_notes(self.in_a_row)
        if self.in_a_row > 1 and self.edge_use != EdgeUse.NONE:
            yield "The point of Edge is spent on the first test."

    def unused(self) -> Unused:
        yield from super().unused()
        yield from unused_buying(self.buy_hits, others_roll=self.opposing != NONE or self.assistants > 0)
        yield from unused_teamwork(self.assistants)
        if not self.pushes:
            yield "rules.glitch_counts_edge", "only edge_use=push and push-after add dice"


class HitResult(Outcome):
    success: bool = metric("the test succeeds", better="higher")
    hits: int = metric("hits", better="higher")
    net_hits: int = metric("net hits (against the defender, or else the threshold)", low=-MOST_POOL, better="higher")
    glitch: bool = metric("the roll glitches", better="lower")
    critical_glitch: bool = metric("the roll glitches with no hits", better="lower")


def net_against(dice: Dice, hits: int, opposing: int) -> int:
    """A roll against no dice is no contest."""
    return who_wins(hits, dice.hits(opposing, label="Defender"), True) if opposing > 0 else hits


def passes_again(p: HitTest, dice: Dice, number: int) -> bool:
    """A later test in a row, of which only the success counts."""
    help_dice, limit = teamwork(p.rules, dice, p.assistants, p.assistant_pool, p.skill, p.limit)
    pool, opposing = p.pool + help_dice, max(p.opposing, 0)
    by_the_book = not (replaceable.who_wins.is_replaced or replaceable.limit.is_replaced)
    if by_the_book and limit == NONE and not p.buy_hits:
        dice.enough(p.threshold + opposing)  # A margin is drawn from its worst result up.
        return dice.margin(pool, opposing, label=f"Test {number}") >= p.threshold
    if by_the_book and not p.buy_hits:
        dice.enough(p.threshold if opposing == 0 else limit)
    hits = bought(p.rules, dice, pool) if p.buy_hits else dice.hits(pool, label=f"Test {number}")
    return net_against(dice, capped(dice, hits, limit), opposing) >= p.threshold


@scenario(rules="modern", fast_when={"buy_hits": False, "in_a_row": NONE, "pushes": False})
def hit_test(p: HitTest, dice: Dice, out: HitResult) -> None:
    """A pool against a threshold or another pool, with limits, glitches, Edge, teamwork and bought hits.

    From SR5 pp.45, 49 and 56.
    """
    help_dice, limit = teamwork(p.rules, dice, p.assistants, p.assistant_pool, p.skill, p.limit)
    pool = p.pool + help_dice
    if p.pushes and p.rules.glitch_counts_edge:
        out.hits, out.glitch = push_the_limit(p.rules, dice, pool, p.edge, p.edge_use)
    else:
        hits = bought(p.rules, dice, pool) if p.buy_hits else dice.hits(pool, label="Test")
        out.glitch = not p.buy_hits and glitches(p.rules, dice, pool, hits)
        out.hits = with_edge(dice, pool, hits, limit, p.edge, p.edge_use)
    out.critical_glitch = out.glitch and out.hits == 0
    if p.opposing == NONE:
        out.net_hits = out.hits - p.threshold
        out.success = out.hits >= p.threshold
    else:
        out.net_hits = net_against(dice, out.hits, p.opposing)
        out.success = out.net_hits >= p.threshold
    for number in range(2, p.in_a_row + 1):
        out.success = out.success and passes_again(p, dice, number)


_TEAMWORK: dict[str, Any] = HitTest.fields


class ExtendedTestRules(ExtendedTeamRules, DeckerRules, BuyingRules):
    pass


class ExtendedTest(SheetSettings):
    pool: int = pool_setting("dice in the first roll; a decker's are those of a Matrix Search", derived.search_pool, 12)
    threshold: int = setting("hits needed in all", 18, 1, 5000, better="lower")
    limit: int = limit_setting()
    max_rolls: int = setting("the rolls that there is time for", NONE, 1, 1000, better="higher")
    assistants: int = _TEAMWORK["assistants"]
    assistant_pool: int = _TEAMWORK["assistant_pool"]
    skill: int = _TEAMWORK["skill"]
    buy_hits: bool = buying_setting()
    rules: ExtendedTestRules

    def unused(self) -> Unused:
        yield from super().unused()
        yield from unused_extended(self.rules, glitches_matter=self.assistants > 0 and self.limit != NONE)
        yield from unused_buying(self.buy_hits, others_roll=self.assistants > 0)
        yield from unused_teamwork(self.assistants)


class ExtendedResult(Outcome):
    success: bool = metric("the test succeeds", better="higher")
    rolls: int = metric("rolls", better="lower")
    hits: int = metric("hits in all", better="higher")
    timed_out: bool = metric("the trial is stopped at the roll cap", warning=True)


@scenario(rules="modern", fast_when={"assistants": 0})
def extended_test(p: ExtendedTest, dice: Dice, out: ExtendedResult) -> None:
    """Rolls that add up towards a threshold, each with any teamwork.

    From SR5 pp.48-49.
    """
    test = Extended()
    while can_go_on(p.rules, test, p.pool, p.threshold) and test.rolls != p.max_rolls:
        if test.rolls == p.rules.roll_cap:
            out.timed_out = True
            break
        assisting = dice_left(p.rules.assistant_pools, p.assistant_pool, test.rolls)
        help_dice, limit = teamwork(p.rules, dice, p.assistants, assisting, p.skill, p.limit)
        if p.buy_hits:
            hits = bought(p.rules, dice, dice_left(p.rules.extended_pool, p.pool + help_dice, test.rolls))
            test.hits, test.rolls = test.hits + capped(dice, hits, limit), test.rolls + 1
        else:
            extended_roll(p.rules, dice, test, p.pool + help_dice, limit, label=f"Roll {test.rolls + 1}")
    out.success = test.hits >= p.threshold
    out.rolls, out.hits = test.rolls, test.hits
