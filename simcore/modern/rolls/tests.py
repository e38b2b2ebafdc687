"""What all modern tests share: limits, glitches, Edge, teamwork and the rolls of an extended test."""

from simcore.both_eras.table_time import Purpose, RollKind, other_side
from simcore.dice import Dice
from simcore.engine import NONE, State
from simcore.modern import replaceable
from simcore.modern.rulings.rolls import ExtendedGlitches, ExtendedPool, ExtendedRules, Glitch, GlitchRules
from simcore.modern.vocabulary import EdgeUse
from simcore.support.plurals import counted

MOST_MARGIN = 10


def capped(dice: Dice, hits: int, limit: int) -> int:
    """SR5: a limit caps the hits that count."""
    if limit == NONE:
        return hits
    kept = replaceable.limit(hits, limit)
    dice.say(f"  The limit keeps {kept} of {counted(hits, 'hit')}." if kept != hits else "")
    return kept


def opposed(dice: Dice, pool: int, limit: int, opposing: int, by_decker: bool = True, *, label: str) -> int:
    """Net hits, never below 0. The defence has no limit. A decker's roll against no dice is no contest. From SR5."""
    if limit != NONE or replaceable.who_wins.reads_extras:
        hits = capped(dice, dice.hits(pool, label=label), limit)
        return net_of(hits, defends(dice, opposing), by_decker) if opposing > 0 or not by_decker else hits
    if not replaceable.who_wins.is_replaced:
        return dice.net_hits(pool, opposing, label=label)  # It has fewer results for exact odds to go through.
    margin = dice.margin(pool, opposing, label=label)
    return max(replaceable.who_wins(margin, by_decker) if opposing > 0 or not by_decker else margin, 0)


def defends(dice: Dice, pool: int) -> int:
    """The hits of the other side than that of the last roll."""
    dice.purpose = other_side(dice.purpose)
    return dice.hits(pool, label="Defence") if pool > 0 else 0


def who_wins(hits: int, against: int, by_decker: bool) -> int:
    return replaceable.who_wins(hits - against, by_decker, hits, against)


def net_of(hits: int, against: int, by_decker: bool) -> int:
    return max(who_wins(hits, against, by_decker), 0)


def looks_for(dice: Dice, pool: int, limit: int, sneak_pool: int, *, label: str) -> int:
    """The net hits of a host, its Patrol or the Foundation, against somebody who would rather not be seen."""
    dice.purpose = Purpose.GM_WATCH
    if not replaceable.ic_roll.is_replaced:
        return opposed(dice, pool, limit, sneak_pool, False, label=label)
    hits = capped(dice, replaceable.ic_roll(dice, RollKind.WATCH, pool, label=label), limit)
    return net_of(hits, defends(dice, sneak_pool), False)


def winning_margin(by_decker: bool, known: int) -> int:
    """The least by which the side that acts must beat the other, whose hits or its own are `known` to the player.

    Players know it, and spend Edge by it.
    """
    if not replaceable.who_wins.is_replaced:
        return 1
    for margin in range(-MOST_MARGIN, MOST_MARGIN):
        hits, against = (known + margin, known) if by_decker else (known, known - margin)
        if replaceable.who_wins(margin, by_decker, max(hits, 0), max(against, 0)) > 0:
            return margin
    return MOST_MARGIN


def ones_to_glitch(rules: GlitchRules, pool: int) -> int:
    """From SR5 p.45."""
    if rules.glitch_ones != NONE:
        return rules.glitch_ones
    share = pool * rules.glitch_percent
    return share // 100 + 1 if rules.glitch == Glitch.OVER_HALF else (share + 99) // 100


def glitches(rules: GlitchRules, dice: Dice, pool: int, hits: int) -> bool:
    """Whether the roll just made, of `pool` dice with `hits` hits, is a glitch."""
    ones = ones_to_glitch(rules, pool)
    glitch = pool > 0 and pool - hits >= ones and dice.ones_among(pool - hits, ones)
    dice.say("  Glitch!" if glitch else "")
    return glitch


def with_edge(dice: Dice, pool: int, hits: int, limit: int, edge: int, use: int) -> int:
    """The hits that count, after any Edge is spent on the roll just made. From SR5 p.56."""
    if use == EdgeUse.PUSH:
        again = dice.sixes_among(hits)
        return hits + dice.exploding_hits(
            edge + again, label=f"Push the Limit: Edge {edge}, sixes rolled again {again}"
        )
    if use == EdgeUse.PUSH_AFTER:
        return hits + dice.exploding_hits(edge, label="Push the Limit, after the roll")
    if use == EdgeUse.SECOND_CHANCE:
        hits += dice.hits(pool - hits, label="Second Chance")
    return capped(dice, hits, limit)


def push_the_limit(rules: GlitchRules, dice: Dice, pool: int, edge: int, use: int) -> tuple[int, bool]:
    """The hits of a test that is pushed, and whether the pool and the Edge dice glitch together. From SR5 p.56."""
    if use == EdgeUse.PUSH:
        plain, open_ended = 0, dice.hits(pool + edge, label=f"Test, with Push the Limit for Edge {edge}")
    else:
        plain = dice.hits(pool, label="Test")
        open_ended = dice.hits(edge, label="Push the Limit, after the roll")
    hits = plain + open_ended
    glitch = glitches(rules, dice, pool + edge, hits)
    sixes = dice.sixes_among(open_ended)
    if sixes > 0:
        hits += dice.exploding_hits(sixes, label="Sixes rolled again")
    return hits, glitch


def hits_with_edge(
    dice: Dice, pool: int, limit: int, wanted: int, edge: int, use: int, *, label: str
) -> tuple[int, bool]:
    """A test's hits, and whether it cost Edge. Edge that comes after the roll is kept if the roll is good enough.

    Assumed, as good play.
    """
    hits = dice.hits(pool, label=label)
    kept = hits if limit == NONE else replaceable.limit(hits, limit)
    if use != EdgeUse.PUSH and (kept >= wanted or (use == EdgeUse.SECOND_CHANCE and kept in (pool, limit))):
        use = EdgeUse.NONE
    return with_edge(dice, pool, hits, limit, edge, use), use != EdgeUse.NONE


class Help(State):
    """What the assistants have come to so far, on one teamwork test."""

    assistants: int
    hits: int
    raised: int
    spoilt: bool


def assist(rules: GlitchRules, dice: Dice, help: Help, pool: int, limit: int, is_sprite: bool = False) -> None:
    """One assistant's roll. One with a hit and no glitch raises the limit by 1. From SR5 p.49."""
    help.assistants += 1
    hits = dice.hits(pool, label=f"Assistant {help.assistants}" + (", a sprite" if is_sprite else ""))
    help.hits += hits
    if limit != NONE:
        if glitches(rules, dice, pool, hits):
            help.spoilt = help.spoilt or hits == 0
        elif hits > 0:
            help.raised += 1


def helped(dice: Dice, help: Help, skill: int, limit: int) -> tuple[int, int]:
    """The leader's extra dice, and the leader's limit.

    Each hit is a die, up to the leader's skill. Any assistant's critical glitch leaves the limit as it was.

    From SR5 p.49.
    """
    dice.say(f"  Teamwork dice: {min(help.hits, skill)}" if help.assistants else "")
    return min(help.hits, skill), limit if help.spoilt else limit + help.raised


def teamwork(rules: GlitchRules, dice: Dice, assistants: int, pool: int, skill: int, limit: int) -> tuple[int, int]:
    """The same, from assistants who all have one pool."""
    help = Help()
    for _ in range(assistants):
        assist(rules, dice, help, pool, limit)
    return helped(dice, help, skill, limit)


class Extended(State):
    """An extended test under way."""

    hits: int
    rolls: int
    failed: bool


def dice_left(rule: ExtendedPool, pool: int, rolls: int) -> int:
    """From SR5 p.48."""
    return pool - rolls if rule == ExtendedPool.SHRINKS else pool


def can_go_on(rules: ExtendedRules, test: Extended, pool: int, needed: int) -> bool:
    """From SR5 p.48."""
    return test.hits < needed and not test.failed and dice_left(rules.extended_pool, pool, test.rolls) > 0


def extended_roll(rules: ExtendedRules, dice: Dice, test: Extended, pool: int, limit: int, *, label: str) -> None:
    """One roll of an extended test. `pool` is what its first roll would have had. From SR5 p.48."""
    pool = dice_left(rules.extended_pool, pool, test.rolls)
    hits = dice.hits(pool, label=label)
    test.rolls += 1
    test.hits += capped(dice, hits, limit)
    if rules.extended_glitches == ExtendedGlitches.CORE and glitches(rules, dice, pool, hits):
        test.hits = max(test.hits - dice.d6(label="Hits lost"), 0) if hits > 0 else 0
        test.failed = test.hits == 0
    dice.say("  The test fails outright." if test.failed else f"  Hits so far: {test.hits}")
