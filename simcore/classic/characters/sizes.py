"""How much memory a decker's utilities take."""

from typing import Protocol

from simcore.classic.characters.decker import Decker
from simcore.classic.vocabulary import Level, Utility
from simcore.support.files import key


class Sizes(Protocol):
    """Any rules that have the table [utility_sizes]."""

    utility_sizes: tuple[int, ...]


def program_size(program: Utility | str, rating: int, rules: Sizes, attack_level: Level = Level.M) -> int:
    """In Mp, of a utility such as 'read_write'. Attack's multiplier grows by one for each damage level.

    Source: SR3 p. 223, VR2.0 p. 101; the new operations text for Root, Slash and Burn.
    """
    utility = Utility[key(program).upper()] if isinstance(program, str) else program
    return rating * rating * (rules.utility_sizes[utility] + (attack_level if utility == Utility.ATTACK else 0))


def utility_sizes(rules: Sizes, decker: Decker) -> tuple[int, ...]:
    """Of each Utility, which is 0 for one that the decker lacks."""
    ratings = zip(Utility, decker.utilities, strict=True)
    return tuple(program_size(utility, rating, rules, decker.attack_level) for utility, rating in ratings)
