"""The Wild Foundation's depths and Node Candidates. From Host Creation."""

from collections.abc import Callable
from enum import auto
from typing import Any

from simcore.engine import Choice, Impossible, Settings, setting, stat
from simcore.modern.characters import derived
from simcore.modern.characters.settings import pool_setting
from simcore.modern.vocabulary import DEEPEST

USUAL_DEPTH = 5
DEPTHS_TRIED = 3, 4, 5, 6, 7, 10


class Node(Choice):
    CONTROL = auto()
    PORTAL = auto()
    ARCHIVE = auto()
    PURE = auto()


NODE_KINDS = len(Node)


def a_candidate(node: int) -> str:
    return f"{'an' if node == Node.ARCHIVE else 'a'} {Node(node).name.title()} candidate"


def depth_setting(*, chosen: bool = False) -> Any:
    help = "depth in the Wild Foundation"
    if chosen:
        return setting(help, USUAL_DEPTH, 1, DEEPEST, chosen=True, among=DEPTHS_TRIED, advice="Work at depth {}.")
    return setting(help, USUAL_DEPTH, 1, DEEPEST, better="lower")


class Candidate(Settings):
    name: str = stat("its row in the table", default="")
    hits: int = stat("hits needed to find it", 1, 1000, better="lower")
    hits_per_depth: int = stat("hits fewer for each level of depth", 0, 100, better="higher")
    least_depth: int = stat("the shallowest depth that holds it", 1, DEEPEST)
    difficulty: int = stat("hits needed to refactor it", 1, 100, better="lower")

    def check_depth(self, name: str, depth: int, path: str = "depth") -> None:
        if depth < self.least_depth:
            raise Impossible(
                f"No {name.title()} candidate lies above depth {self.least_depth}. "
                f"Use {path}={self.least_depth} or more, not {depth}."
            )


def candidate_setting() -> Any:
    return setting("the kind of Node Candidate", "control", table="candidates")


def refactor_pool_setting(dice_of: Callable[[Any, str], int] = derived.foundation_pool) -> Any:
    return pool_setting("dice for refactoring: Logic + Software + hot sim", lambda p: dice_of(p, "software"), 12)
