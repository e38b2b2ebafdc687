"""Answering a question."""

from simcore.dice import Dice
from simcore.engine import NONE, Outcome, metric, scenario, setting, stat
from simcore.modern.actions.legwork import Inquiry, shortened
from simcore.modern.rolls.tests import hits_with_edge
from simcore.modern.rulings.legwork import MOST_MINUTES, InquiryRules
from simcore.support.plurals import counted


class QuestionRules(InquiryRules):
    question_minutes: int = stat("minutes that a question takes", 1, MOST_MINUTES, better="lower")
    question_step: int = stat("minutes saved by each hit above the difficulty", 1, MOST_MINUTES, better="higher")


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
    """Answer one question. The search cannot fail: the roll decides how long it takes.

    From Matrix Search.
    """
    hits, out.edge_spent = hits_with_edge(
        dice, p.pool, p.limit, p.difficulty, p.edge, p.edge_use, label="Matrix Search"
    )
    if hits >= p.difficulty:
        out.minutes = shortened(p.rules, p.minutes, p.rules.question_step, hits - p.difficulty)
    else:
        out.minutes = p.minutes + (p.difficulty - hits) * p.rules.question_delay
    dice.say(f"  {hits} against difficulty {p.difficulty}: the answer takes {counted(out.minutes, 'minute')}.")
    out.success = p.deadline == NONE or out.minutes <= p.deadline
