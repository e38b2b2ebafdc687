"""How much memory a decker's utilities take."""

from functools import lru_cache
from typing import NamedTuple, Protocol

from simcore.classic.characters.decker import Decker
from simcore.classic.vocabulary import Level, Utility
from simcore.support.files import key


class Sizes(Protocol):
    """Any rules that have the table [utility_sizes]."""

    @property
    def utility_sizes(self) -> tuple[int, ...]: ...


class _Table(NamedTuple):
    utility_sizes: tuple[int, ...]


def program_size(program: Utility | str, rating: int, rules: Sizes, attack_level: Level = Level.M) -> int:
    """In Mp, of a utility such as 'read_write'. Attack's multiplier grows by one for each damage level.

    Source: SR3 p. 223, VR2.0 p. 101; the new operations text for Root, Slash and Burn.
    """
    utility = Utility[key(program).upper()] if isinstance(program, str) else program
    return rating * rating * (rules.utility_sizes[utility] + (attack_level if utility == Utility.ATTACK else 0))


def utility_sizes(rules: Sizes, decker: Decker) -> tuple[int, ...]:
    """Of each Utility, which is 0 for one that the decker lacks."""
    return _sizes(_Table(rules.utility_sizes), decker.utilities, decker.attack_level)


@lru_cache(maxsize=256)  # The cells of a sweep share their rules, and mostly their decker.
def _sizes(rules: _Table, ratings: tuple[int, ...], attack_level: Level) -> tuple[int, ...]:
    return tuple(program_size(each, rating, rules, attack_level) for each, rating in zip(Utility, ratings, strict=True))
