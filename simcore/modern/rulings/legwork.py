"""Matrix searches outside any host."""

from enum import auto

from simcore.engine import Choice, ruling, stat
from simcore.modern.rulings.sheet import DeckerRules

MOST_MINUTES = 10_000


class Speedups(Choice):
    ADD = auto()
    MULTIPLY = auto()


class LeastTime(Choice):
    ONE_STEP = auto()
    ZERO = auto()


class LegworkRules(DeckerRules):
    speedups: Speedups = ruling("whether Browse and Analytical Mind together leave a third of the time or a quarter")
    least_time: LeastTime = ruling("the least time that hits can leave: what one hit saves, or none")


class InquiryRules(LegworkRules):
    quick_inquiries: bool = ruling("whether Browse and Analytical Mind shorten questions and dossiers as they do leads")
    question_delay: int = stat("minutes added by each hit below the difficulty", 0, MOST_MINUTES, better="lower")
