"""The cards of a view, each worked out roughly first and then in full, so that figures come at once and sharpen."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from simcore.analyses.calling import recorded
from simcore.engine.run.options import options
from simcore.engine.run.runner import BLOCK
from simcore.support.errors import BadInput
from simcore.support.progress import observer_in_force
from simcore.workbench.address import Address
from simcore.workbench.folder import Folder
from simcore.workbench.situation import Situation

ROUGH_TRIALS = BLOCK, 16 * BLOCK, 256 * BLOCK
"""Each round quarters the error, and all of them add a fifteenth to the work."""
FEWEST_IN_ALL = 2_000
"""Fewer would come no sooner, and would only flicker."""

_latest: dict[tuple[Path, str], dict[Hashable, Any]] = {}
"""What the searches of the latest question have found so far, by its folder and its address."""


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


def result_of(folder: Folder, question: Address) -> Any:
    return recorded(question.analysis, question.arguments(), question.running(), folder.root)


def cells_in(situation: Situation) -> int:
    return len(situation.sweeps) * len(situation.sweep)


def played(situation: Situation, cards: list[Card]) -> Iterator[dict[str, Any]]:
    """Every card has its first figures before any has its second. A mistake in the first card is the view's."""
    done: set[str] = set()
    _latest.clear()
    _latest[situation.folder.root, str(situation.address)] = observer_in_force().bests
    for turn in zip_longest(*(card.rounds() for card in cards)):
        for card, question in zip(cards, turn, strict=True):
            if question is None or card.name in done:
                continue
            try:
                result = card.work(question) if card.work else result_of(situation.folder, question)
                with situation.wording.in_force():
                    told = card.show(result)
                is_final = question is card.question or getattr(result, "played", 1) == 0
            except BadInput as error:
                if card is cards[0]:
                    raise
                told, is_final = {"error": situation.wording.prose(str(error))}, True
            done |= {card.name} if is_final else set()
            yield told | _heading(card, is_final)


def wound_up(situation: Situation, card: Card) -> Iterator[dict[str, Any]]:
    """With what its search had found when the page cancelled it, unless Python has had to start again since."""
    if bests := _latest.get((situation.folder.root, str(situation.address))):
        observer = observer_in_force()
        observer.bests.update(bests)
        observer.stop()
        result = result_of(situation.folder, card.question)
        with situation.wording.in_force():
            told = card.show(result)
        yield told | _heading(card, is_final=True)


def _heading(card: Card, is_final: bool) -> dict[str, Any]:
    question = card.question
    return {"question": str(question), "command": question.command(), "name": card.name, "is_final": is_final}
