"""Matrix searches outside any host: collecting leads and answering a question."""

import math
from enum import auto

from simcore.dice import MOST_POOL, Dice
from simcore.engine import NONE, Choice, Impossible, Outcome, Unused, because, metric, ruling, scenario, setting, stat
from simcore.modern import pools
from simcore.modern.decker import DeckerRules, Program
from simcore.modern.filling import EdgeTest, FromDecker, limit_setting, pool_setting
from simcore.modern.rolls import EdgeUse, edged

MOST_MINUTES = 10_000


class Speedups(Choice):
    ADD = auto()
    MULTIPLY = auto()


class LeastTime(Choice):
    ONE_STEP = auto()
    ZERO = auto()


class FirstLead(Choice):
    FREE = auto()
    PAID = auto()


class LegworkRules(DeckerRules):
    speedups: Speedups = ruling("whether Browse and Analytical Mind together leave a third of the time or a quarter")
    least_time: LeastTime = ruling("the least time that hits can leave: what one hit saves, or none")


class InquiryRules(LegworkRules):
    quick_inquiries: bool = ruling("whether Browse and Analytical Mind shorten questions and dossiers as they do leads")


class Legwork(EdgeTest):
    browse: bool = setting(
        "the searcher runs Browse", FromDecker(lambda p: pools.runs(p, Program.BROWSE), False), better="higher"
    )
    analytical_mind: bool = setting(
        "the searcher has Analytical Mind; its dice are part of the pool",
        FromDecker(lambda p: p.decker.analytical_mind, False),
        better="higher",
    )
    pool: int = pool_setting(
        "the searcher's dice: Intuition + Computer and any bonuses",
        lambda p: pools.search_pool(p, p.analytical_mind),
        14,
    )
    limit: int = limit_setting()
    rules: LegworkRules

    def sped_up(self, minutes: int) -> int:
        speedups = self.browse + self.analytical_mind
        return math.ceil(minutes / (1 + speedups if self.rules.speedups == Speedups.ADD else 2**speedups))

    def idle(self) -> Unused:
        yield from super().idle()
        if not (self.browse and self.analytical_mind):
            yield "rules.speedups", "it takes both browse and analytical_mind"


class Inquiry(Legwork):
    """A search for one answer."""

    rules: InquiryRules

    def sped_up(self, minutes: int) -> int:
        return super().sped_up(minutes) if self.rules.quick_inquiries else minutes

    def idle(self) -> Unused:
        yield from super().idle()
        if not (self.browse or self.analytical_mind):
            yield "rules.quick_inquiries", "it takes browse or analytical_mind"
        if not self.rules.quick_inquiries:
            yield from because("only leads are sped up (see rules.quick_inquiries)", "browse", "rules.speedups")
            if self.decker is None:
                yield "analytical_mind", "only leads are sped up, and its dice are part of the pool"


def shortened(rules: LegworkRules, minutes: int, step: int, hits: int) -> int:
    """The time left when each hit takes off a step."""
    least = min(step, minutes) if rules.least_time == LeastTime.ONE_STEP else 0
    return max(minutes - hits * step, least)


class LeadsRules(LegworkRules):
    first_lead: FirstLead = ruling("whether meeting the difficulty gives a fact, before any spare hit buys one")
    leads_minutes: int = stat("minutes that collecting leads takes", 1, MOST_MINUTES, better="lower")
    leads_step: int = stat("minutes that a hit spent on time saves", 1, MOST_MINUTES, better="higher")


class Leads(Legwork):
    difficulty: int = setting("the obscurity declared: 1 is public, 5 a secret of the shadows", 3, 1, 5, chosen=True)
    deadline: int = setting("minutes after which the leads are no use", NONE, 1, MOST_MINUTES, better="higher")
    hits_on_time: int = setting(
        "the most spare hits spent on time; by default, what the deadline takes",
        lambda p: p.hits_to_deadline,
        0,
        MOST_POOL,
        chosen=True,
    )
    edge_below: int = setting(
        "Edge after the roll is spent on fewer hits than this; by default, those that success takes",
        lambda p: p.difficulty + p.hits_to_deadline,
        1,
        MOST_POOL,
        chosen=True,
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

    def check(self) -> None:
        super().check()
        if self.deadline != NONE and self.deadline < self.least_minutes:
            raise Impossible(
                f"Collecting leads takes {self.least_minutes} minutes at the least. "
                f"Use deadline={self.least_minutes} or more, not {self.deadline}."
            )

    def idle(self) -> Unused:
        yield from super().idle()
        if self.edge_use in (EdgeUse.NONE, EdgeUse.PUSH):
            yield "edge_below", "it is for edge_use=push-after or second-chance"
        if self.hits_on_time == 0 and self.deadline == NONE:
            yield from because("no hit is spent on time", "rules.least_time", "rules.leads_step")


class LeadsResult(Outcome):
    success: bool = metric("the search meets its difficulty, and any deadline", better="higher")
    facts: int = metric("true facts gained in time", better="higher")
    obscurity: int = metric("the obscurity reached, or 0", better="higher")
    minutes: int = metric("minutes", better="lower")
    edge_spent: bool = metric("a point of Edge is spent", better="lower")


@scenario(rules="modern")
def leads(p: Leads, dice: Dice, out: LeadsResult) -> None:
    """Collect leads of a declared obscurity, and split the spare hits between more facts and less time."""
    hits, out.edge_spent = edged(dice, p.pool, p.limit, p.edge_below, p.edge, p.edge_use, label="Matrix Search")
    spare = hits - p.difficulty
    on_time = min(max(spare, 0), p.most_on_time)
    out.minutes = shortened(p.rules, p.minutes, p.rules.leads_step, on_time)
    out.success = spare >= 0 and (p.deadline == NONE or out.minutes <= p.deadline)
    if out.success:
        out.obscurity = p.difficulty
        out.facts = spare - on_time + (p.rules.first_lead == FirstLead.FREE)
        dice.say(f"  Hits: {p.difficulty} for the difficulty, {on_time} for time, {spare - on_time} for more facts.")
    else:
        dice.say(f"  Short of difficulty {p.difficulty}." if spare < 0 else "  The leads come after the deadline.")


class QuestionRules(InquiryRules):
    question_minutes: int = stat("minutes that a question takes", 1, MOST_MINUTES, better="lower")
    question_step: int = stat("minutes saved by each hit above the difficulty", 1, MOST_MINUTES, better="higher")
    question_delay: int = stat("minutes added by each hit below the difficulty", 0, MOST_MINUTES, better="lower")


class Question(Inquiry):
    difficulty: int = setting("the threshold: 1 is easy, 2 average, 4 hard, 6 very hard", 3, 0, 30, better="lower")
    deadline: int = setting("minutes after which the answer is no use", NONE, 1, MOST_MINUTES, better="higher")
    rules: QuestionRules

    @property
    def minutes(self) -> int:
        return self.sped_up(self.rules.question_minutes)


class QuestionResult(Outcome):
    minutes: int = metric("minutes", better="lower")
    success: bool = metric("the answer comes, and by any deadline", better="higher")
    edge_spent: bool = metric("a point of Edge is spent", better="lower")


@scenario(rules="modern")
def question(p: Question, dice: Dice, out: QuestionResult) -> None:
    """Answer one question. The search cannot fail: the roll decides how long it takes."""
    hits, out.edge_spent = edged(dice, p.pool, p.limit, p.difficulty, p.edge, p.edge_use, label="Matrix Search")
    if hits >= p.difficulty:
        out.minutes = shortened(p.rules, p.minutes, p.rules.question_step, hits - p.difficulty)
    else:
        out.minutes = p.minutes + (p.difficulty - hits) * p.rules.question_delay
    dice.say(f"  {hits} against difficulty {p.difficulty}: the answer takes {out.minutes} minutes.")
    out.success = p.deadline == NONE or out.minutes <= p.deadline
