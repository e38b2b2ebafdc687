"""Collecting leads."""

import math
from enum import auto

from simcore.dice import MOST_POOL, Dice
from simcore.engine import NONE, Choice, Impossible, Outcome, Unused, because, metric, ruling, scenario, setting, stat
from simcore.modern.actions.legwork import Legwork, shortened
from simcore.modern.rolls.tests import hits_with_edge
from simcore.modern.rulings.legwork import MOST_MINUTES, LegworkRules
from simcore.modern.vocabulary import EdgeUse
from simcore.support.notes import Notes


class FirstLead(Choice):
    FREE = auto()
    PAID = auto()


class LeadsRules(LegworkRules):
    first_lead: FirstLead = ruling("whether meeting the difficulty gives a fact, before any spare hit buys one")
    leads_minutes: int = stat("minutes that collecting leads takes", 1, MOST_MINUTES, better="lower")
    leads_step: int = stat("minutes that a hit spent on time saves", 1, MOST_MINUTES, better="higher")


class Leads(Legwork):
    difficulty: int = setting(
        "the obscurity declared: 1 is public, 5 a secret of the shadows", 3, 1, 5, chosen=True, among=()
    )
    deadline: int = setting("minutes after which the leads are no use", NONE, 1, MOST_MINUTES, better="higher")
    hits_on_time: int = setting(
        "the most spare hits spent on time; by default, what the deadline takes",
        lambda p: p.hits_to_deadline,
        0,
        MOST_POOL,
        chosen=True,
        among=(0, 1, 2, 4, 8),
        advice="Spend up to {} spare hit{s} on time.",
    )
    edge_below: int = setting(
        "Edge after the roll is spent on fewer hits than this; by default, those that success takes",
        lambda p: p.difficulty + p.hits_to_deadline,
        1,
        MOST_POOL,
        chosen=True,
        among=lambda p: [min(p.difficulty + p.hits_to_deadline + more, MOST_POOL) for more in (0, 1, 2, 4, 8)],
        advice="Spend Edge on a roll of fewer than {} hit{s}.",
    )
    rules: LeadsRules

    @property
    def minutes(self) -> int:
        return self.sped_up(self.rules.leads_minutes)

    @property
    def least_minutes(self) -> int:
        return shortened(self.rules, self.minutes, self.rules.leads_step, MOST_MINUTES)

    @property
    def hits_to_deadline(self) -> int:
        return 0 if self.deadline == NONE else self.hits_to_reach(self.deadline)

    @property
    def most_on_time(self) -> int:
        """No hit is spent on time once it would save nothing."""
        return min(self.hits_on_time, self.hits_to_reach(self.least_minutes))

    def hits_to_reach(self, minutes: int) -> int:
        return max(math.ceil((self.minutes - minutes) / self.rules.leads_step), 0)

    def notes(self) -> Notes:
        yield from super().notes()
        yield "Not modelled: red herrings. Only true facts are counted, and the topic never runs out of them."

    def check(self) -> None:
        super().check()
        if self.deadline != NONE and self.deadline < self.least_minutes:
            raise Impossible(
                f"Collecting leads takes {self.least_minutes} minutes at the least. "
                f"Use deadline={self.least_minutes} or more, not {self.deadline}."
            )

    def unused(self) -> Unused:
        yield from super().unused()
        if self.edge_use in (EdgeUse.NONE, EdgeUse.PUSH):
            yield "edge_below", "it is for edge_use=push-after or second-chance"
        if self.hits_on_time == 0 and self.deadline == NONE:
            yield from because("no hit is spent on time", "rules.least_time", "rules.leads_step")


class LeadsResult(Outcome):
    success: bool = metric("the search meets its difficulty, and any deadline", better="higher")
    facts: int = metric("true facts gained in time", better="higher", if_any="a true fact is gained in time")
    obscurity: int = metric("the obscurity reached, or 0", better="higher")
    minutes: int = metric("minutes", better="lower")
    edge_spent: bool = metric("a point of Edge is spent", better="lower")


@scenario(rules="modern")
def leads(p: Leads, dice: Dice, out: LeadsResult) -> None:
    """Collect leads of a declared obscurity, and split the spare hits between more facts and less time.

    From Matrix Search.
    """
    hits, out.edge_spent = hits_with_edge(
        dice, p.pool, p.limit, p.edge_below, p.edge, p.edge_use, label="Matrix Search"
    )
    spare = hits - p.difficulty
    on_time = min(max(spare, 0), p.most_on_time)
    out.minutes = shortened(p.rules, p.minutes, p.rules.leads_step, on_time)
    out.success = spare >= 0 and (p.deadline == NONE or out.minutes <= p.deadline)
    if out.success:
        out.obscurity = p.difficulty
        out.facts = spare - on_time + (1 if p.rules.first_lead == FirstLead.FREE else 0)
        dice.say(f"  Hits: {p.difficulty} for the difficulty, {on_time} for time, {spare - on_time} for more facts.")
    else:
        dice.say(f"  Short of difficulty {p.difficulty}." if spare < 0 else "  The leads come after the deadline.")
