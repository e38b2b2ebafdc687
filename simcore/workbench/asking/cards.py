"""The cards of a view, each worked out roughly first and then in full, so that figures come at once and sharpen."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from simcore.analyses.calling import recorded
from simcore.engine.run.options import options
from simcore.engine.run.runner import BLOCK
from simcore.support.errors import BadInput
from simcore.workbench.address import Address
from simcore.workbench.situation import Situation

ROUGH_TRIALS = BLOCK, 16 * BLOCK, 256 * BLOCK
"""Each round quarters the error, and all of them add a fifteenth to the work."""
FEWEST_IN_ALL = 2_000
"""Fewer would come no sooner, and would only flicker."""


@dataclass(frozen=True)
class Card:
    name: str
    question: Address
    show: Callable[[Any], dict[str, Any]]
    cells: int = 1
    usual_trials: int | None = None
    """Those of its analysis, if they are not the usual ones of `odds`."""
    work: Callable[[Address], Any] | None = None
    """In place of the question's own analysis."""

    def rounds(self) -> list[Address]:
        """The last is the question as it was asked, and so gives what its command gives."""
        question = self.question
        if not question.analysis.sharpens or question.last("method") == "exact":
            return [question]
        full = options(trials=question.last("trials") or self.usual_trials).trials
        rough = [each for each in ROUGH_TRIALS if each * self.cells >= FEWEST_IN_ALL and 4 * each <= full]
        return [*(question.changed({"trials": each, "precision": None}) for each in rough), question]


def result_of(situation: Situation, question: Address) -> Any:
    return recorded(question.analysis, question.arguments(), question.running(), situation.folder.root)


def cells_in(situation: Situation) -> int:
    return len(situation.sweeps) * len(situation.sweep)


def played(situation: Situation, cards: list[Card]) -> Iterator[dict[str, Any]]:
    """Every card has its first figures before any has its second. A mistake in the first card is the view's."""
    done: set[str] = set()
    for turn in zip_longest(*(card.rounds() for card in cards)):
        for card, question in zip(cards, turn, strict=True):
            if question is None or card.name in done:
                continue
            try:
                result = card.work(question) if card.work else result_of(situation, question)
                with situation.wording.in_force():
                    told = card.show(result)
                is_final = question is card.question or getattr(result, "played", 1) == 0
            except BadInput as error:
                if card is cards[0]:
                    raise
                told, is_final = {"error": situation.wording.prose(str(error))}, True
            done |= {card.name} if is_final else set()
            asked = {"question": str(card.question), "command": card.question.command()}
            yield told | asked | {"name": card.name, "is_final": is_final}
